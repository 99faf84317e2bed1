package seating_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// band is a party of Plaza's or of Nakama's.
type band struct {
	id          string
	join, leave func(*player)
}

func plazaParty(members ...*player) band {
	var reply struct {
		Party struct {
			ID   string `json:"party_id"`
			Code string
		}
	}
	members[0].MustCall("plaza_party_create", nil, &reply)
	b := band{
		id:    reply.Party.ID,
		join:  func(p *player) { p.MustCall("plaza_party_join", object{"code": reply.Party.Code}, nil) },
		leave: func(p *player) { p.MustCall("plaza_party_leave", nil, nil) },
	}
	for _, p := range members[1:] {
		b.join(p)
	}
	return b
}

func nakamaParty(members ...*player) band {
	id := partyOf(members...)
	return band{id, func(p *player) { p.Socket.JoinParty(id) }, func(p *player) { p.Socket.LeaveParty(id) }}
}

func (b band) anyQuiz() object { return object{"game": "quiz", "party_id": b.id} }
func (b band) ownQuiz() object { return object{"game": "quiz", "party_id": b.id, "private": true} }

// playWithParties plays a story once for each kind of party.
func playWithParties(t *testing.T, game minigame.Definition, story func(s scene, form func(...*player) band), settings ...string) {
	t.Helper()
	t.Run("Plaza's", func(t *testing.T) { play(t, game, func(s scene) { story(s, plazaParty) }, settings...) })
	t.Run("Nakama's", func(t *testing.T) { play(t, game, func(s scene) { story(s, nakamaParty) }, settings...) })
}

func (s scene) players(names ...string) (players []*player) {
	for _, name := range names {
		players = append(players, s.Player(name))
	}
	return players
}

const oneRound = "PLAZA_MAX_GAMES=1"

// fillTheOnlyRound returns what makes room again.
func (s scene) fillTheOnlyRound() (end func()) {
	_, seat := s.seated("w", "x", "y", "z")
	return func() { s.MustAdmin("plaza_admin_end_game", object{"game_id": seat.GameID}, nil) }
}

func justAfterPartiesAreRead() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1050 * time.Millisecond)))
}

func TestOneWhoLeavesAQueuedPartyIsFreeAtOnce(t *testing.T) {
	playWithParties(t, minigame.Definition{}, func(s scene, form func(...*player) band) {
		end := s.fillTheOnlyRound()
		ann, ben := s.Player("ann"), s.Player("ben")
		party := form(ann, ben)
		s.call(ann, "plaza_backfill", party.anyQuiz(), "")
		party.leave(ann) // The one who asked, too.
		s.call(ann, "plaza_play", atDesk, api.Full)
		awaitNotice(ann, api.NoticeTicketCancelled)
		s.wantHolding("ticket", ben)

		end()
		toldSeat(ben)
		s.wantHolding("nothing", ann)
	}, oneRound)
}

func TestOneWhoLeavesTheQueueBeforeHearingOfItIsNotToldThatTheyWait(t *testing.T) {
	playWithParties(t, minigame.Definition{}, func(s scene, form func(...*player) band) {
		ann, ben := s.Player("ann"), s.Player("ben")
		s.fillTheOnlyRound()
		party := form(ann, ben)
		// A socket that has just had a message waits a moment for its next.
		s.MustAdmin("plaza_admin_announce", object{"text": "hello"}, nil)
		ben.Await("the announcement", func(t *plazatest.Told) bool { return len(t.Notices) == 1 })
		s.call(ann, "plaza_backfill", party.anyQuiz(), "")
		s.call(ben, "plaza_leave", nil, "")
		time.Sleep(2 * time.Second)
		if notices := ben.Told().Notices; len(notices) != 1 {
			s.Fatal(notices)
		}
	}, oneRound)
}

func TestOneWhoLeavesJustBeforeTheSeatsComeGetsNone(t *testing.T) {
	playWithParties(t, minigame.Definition{}, func(s scene, form func(...*player) band) {
		end := s.fillTheOnlyRound()
		ann, ben := s.Player("ann"), s.Player("ben")
		party := form(ann, ben)
		s.call(ann, "plaza_backfill", party.anyQuiz(), "")
		justAfterPartiesAreRead()
		party.leave(ben)
		end()
		toldSeat(ann)
		awaitNotice(ben, api.NoticeTicketCancelled)
		if s.wantHolding("nothing", ben); len(ben.Told().Seats) > 0 {
			s.Fatal(ben.Told().Seats)
		}
	}, oneRound)
}

func TestARoundThatAWholePartyHasJustLeftEndsAtOnce(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		end, ann := s.fillTheOnlyRound(), s.Player("ann")
		party := plazaParty(ann)
		s.call(ann, "plaza_backfill", party.ownQuiz(), "")
		justAfterPartiesAreRead()
		party.leave(ann)
		end()
		time.Sleep(time.Second)
		s.call(ann, "plaza_play", atDesk, "")
	}, oneRound)
}

func TestANewcomerToAQueuedPartyComesAlongOrTheLeaderIsTold(t *testing.T) {
	var banned string
	admit := func(_ context.Context, entrant minigame.Entrant) error {
		if entrant.UserID == banned {
			return api.Forbidden.Errorf("not you")
		}
		return nil
	}
	playWithParties(t, minigame.Definition{Admit: admit}, func(s scene, form func(...*player) band) {
		ann, ben, cat, dan, eve := s.Player("ann"), s.Player("ben"), s.Player("cat"), s.Player("dan"), s.Player("eve")
		banned = ben.ID
		end := s.fillTheOnlyRound()
		party := form(ann)
		leftOut := func(p *player) {
			party.join(p)
			ann.Await("word of "+p.Name, func(t *plazatest.Told) bool {
				return slices.Contains(t.Notices, plazatest.Notice{Type: api.NoticeLeftOut, Game: "quiz", Text: p.ID})
			})
		}
		s.call(ann, "plaza_backfill", party.anyQuiz(), "")
		leftOut(ben)
		party.join(cat)
		awaitNotice(cat, api.NoticeQueued)
		leftOut(dan) // A team has two seats.

		s.call(cat, "plaza_leave", nil, "")
		time.Sleep(2 * time.Second)
		s.wantHolding("nothing", ben, cat, dan)
		justAfterPartiesAreRead()
		party.join(eve)
		end()
		if first, late := toldSeat(ann), toldSeat(eve); first.GameID != late.GameID || first.Team != late.Team || len(ann.Told().Notices) != 2 {
			s.Fatal(first, late, ann.Told().Notices)
		}
	}, oneRound)
}

// sitTogether has the first player ask, and all sit down. It returns their teams.
func (s scene) sitTogether(id string, request object, players ...*player) (seat plazatest.Seat, teams []int) {
	s.Helper()
	seat = s.call(players[0], id, request, "")
	players[0].Sit(seat)
	for _, p := range players[1:] {
		p.Await("a seat", func(t *plazatest.Told) bool { return len(t.Seats) > 0 && t.Seats[len(t.Seats)-1].GameID == seat.GameID })
		p.Sit(toldSeat(p))
	}
	return seat, teamsOf(players)
}

func teamsOf(players []*player) (teams []int) {
	for _, p := range players {
		teams = append(teams, int(p.Told().Game.Snapshot.GetTeam()))
	}
	return teams
}

// keepOut tries every way for a stranger into a private round at the desk. The stranger is the host's friend.
func (s scene) keepOut(stranger, host *player, seat plazatest.Seat) {
	s.Helper()
	s.call(stranger, "plaza_play", atDesk, api.Forbidden)
	s.call(stranger, "plaza_play", object{"match_id": seat.MatchID}, api.Forbidden)
	s.call(stranger, "plaza_backfill", object{"friend_id": host.ID}, api.Forbidden)
	s.call(stranger, "plaza_backfill", object{"friend_id": host.ID, "wait": true}, api.Forbidden)
	s.call(stranger, "plaza_watch", object{"match_id": seat.MatchID}, api.Forbidden)
	if err := s.Plaza.Invite(s.Server.Context(), seat.GameID, stranger.ID); err == nil || plazatest.Token(stranger.Join(seat.MatchID)) != api.NoSeat {
		s.Fatal("the stranger got in")
	}
	if other := s.call(stranger, "plaza_backfill", anyQuiz, ""); other.GameID == seat.GameID || other.GameID == "" {
		s.Fatalf("backfill gave %+v", other)
	}
	s.call(stranger, "plaza_leave", nil, "")
	stranger.Await("where the host is", func(t *plazatest.Told) bool { return t.Friends[host.ID].Game == "quiz" })
	if stranger.Told().Friends[host.ID].Joinable {
		s.Fatal("friends are told that they can join")
	}
}

func (s scene) befriend(a, b *player) {
	s.DB.Befriend(a.ID, b.ID)
	if err := s.Plaza.RefreshFriends(s.Server.Context(), a.ID, b.ID); err != nil {
		s.Fatal(err)
	}
}

func TestNoWayLeadsAStrangerIntoAPrivateRound(t *testing.T) {
	playWithParties(t, minigame.Definition{Rematch: true, BotsYield: true}, func(s scene, form func(...*player) band) {
		all, stranger := s.players("ann", "ben", "cat", "dan"), s.Player("stranger")
		ann, dan := all[0], all[3]
		s.befriend(ann, stranger)
		party := form(all...)
		s.call(ann, "plaza_backfill", party.anyQuiz(), api.PartyTooLarge)
		seat, teams := s.sitTogether("plaza_play", object{"station": "desk", "party_id": party.id, "private": true}, all...)
		if slices.Sort(teams); !slices.Equal(teams, []int{0, 0, 1, 1}) || s.call(ann, "plaza_backfill", party.ownQuiz(), "") != seat {
			s.Fatal(teams)
		}

		s.call(dan, "plaza_leave", nil, "")
		s.keepOut(stranger, ann, seat)
		s.call(stranger, "plaza_play", object{"station": "desk", "party_id": form(stranger).id, "private": true}, api.Full)
		for _, way := range []struct {
			id      string
			request object
		}{{"plaza_play", atDesk}, {"plaza_backfill", party.ownQuiz()}} {
			if back := s.call(dan, way.id, way.request, ""); back.GameID != seat.GameID {
				s.Fatalf("a member came back to %+v", back)
			}
			s.call(dan, "plaza_leave", nil, "")
		}

		party.leave(dan)
		party.leave(all[2]) // She keeps the seat that she has, and gets no other.
		s.call(dan, "plaza_play", atDesk, api.Forbidden)
		finish(ann)
		s.call(all[2], "plaza_rematch", nil, api.Forbidden)
		seat, _ = s.sitTogether("plaza_rematch", nil, all[:2]...)
		s.wantHolding("nothing", all[2:]...)
		s.keepOut(stranger, ann, seat)
	})
}

func TestPrivateNeedsAPartyThatFitsAndARoundOfItsOwn(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		all := s.players("ann", "ben", "cat", "dan", "eve")
		party := plazaParty(all...)
		_, public := s.seated("stranger")
		s.call(all[0], "plaza_backfill", object{"game": "quiz", "private": true}, api.BadRequest)
		s.call(all[0], "plaza_play", object{"match_id": public.MatchID, "party_id": party.id, "private": true}, api.BadRequest)
		s.call(all[0], "plaza_backfill", object{"friend_id": all[1].ID, "party_id": party.id, "private": true}, api.BadRequest)
		s.call(all[0], "plaza_backfill", party.ownQuiz(), api.PartyTooLarge)
		party.leave(all[4])
		s.call(all[4], "plaza_backfill", party.ownQuiz(), api.Forbidden)
		s.call(all[0], "plaza_play", object{"station": "desk", "party_id": party.id, "private": true}, api.Full)
		if seat := s.call(all[0], "plaza_backfill", party.ownQuiz(), ""); seat.GameID == public.GameID {
			s.Fatal("the party is in the stranger's round")
		}
	})
}

func TestAPrivateTicketWaitsForARoundOfItsOwnAndIsRequeuedAsOne(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		strangers, _ := s.seated("stranger")
		all := s.players("ann", "ben", "cat")
		s.call(all[0], "plaza_backfill", plazaParty(all...).ownQuiz(), "")
		time.Sleep(time.Second)
		s.wantHolding("ticket", all...)
		s.call(strangers[0], "plaza_leave", nil, "")
		for round := 1; round <= 2; round++ {
			for _, p := range all {
				p.Await("a seat", func(t *plazatest.Told) bool { return len(t.Seats) == round })
				p.Sit(toldSeat(p))
			}
			if all[0].AwaitPhase(api.GameStatus_PLAYING); !all[0].Told().Game.Status().GetPrivate() || toldSeat(all[1]).GameID != toldSeat(all[2]).GameID {
				s.Fatal(all[0].Told().Game.Status())
			}
			all[0].Input(abort, nil)
		}
	}, oneRound)
}

func leaderOf(p *player) string {
	for _, seat := range p.Told().Game.Status().GetSeats() {
		if seat.GetLeader() {
			return seat.GetUserId()
		}
	}
	return ""
}

func TestAPrivateLobbyHoldsThroughARestartACrashAndARematch(t *testing.T) {
	play(t, minigame.Definition{ReadyUp: true, Rematch: true}, func(s scene) {
		all, stranger := s.players("ann", "ben", "cat"), s.Player("stranger")
		ann, ben, cat := all[0], all[1], all[2]
		s.befriend(ann, stranger)
		party := plazaParty(cat, ann, ben)
		s.call(ann, "plaza_lobby", object{"ready": true}, api.NoSeat)
		seat, _ := s.sitTogether("plaza_backfill", party.ownQuiz(), all...)
		s.call(ann, "plaza_lobby", nil, api.BadRequest)
		s.call(ann, "plaza_lobby", object{"start": true}, api.Forbidden)
		if moved := s.call(ann, "plaza_lobby", object{"team": 1, "ready": true}, ""); moved.Team != 1 || teamsOf(all)[0] != 1 {
			s.Fatal(moved)
		}
		teams := teamsOf(all)

		for _, fault := range []func(){s.Restart, s.StartAgain} {
			time.Sleep(3 * time.Second)
			fault()
			stranger.Connect()
			for _, p := range all {
				seat = p.Reconnect().Game.Seat
			}
			status := cat.Told().Game.Status()
			if mine := status.GetSeats()[ann.Told().Game.Snapshot.GetSeat()]; status.GetPhase() != api.GameStatus_LOBBY || !mine.GetReady() ||
				!slices.Equal(teamsOf(all), teams) || leaderOf(cat) != cat.ID {
				s.Fatal(status)
			}
			s.keepOut(stranger, ann, seat)
		}

		cat.MustCall("plaza_party_promote", object{"user_id": ben.ID}, nil)
		ann.Await("the new leader", func(*plazatest.Told) bool { return leaderOf(ann) == ben.ID })
		s.call(ben, "plaza_lobby", object{"start": true}, "")
		finish(ann)
		if _, again := s.sitTogether("plaza_rematch", nil, all...); !slices.Equal(again, teams) || leaderOf(cat) != ben.ID {
			s.Fatal(again, teams)
		}
		if status := ann.Told().Game.Status(); status.GetPhase() != api.GameStatus_LOBBY || !status.GetPrivate() {
			s.Fatal(status)
		}
	})
}

func TestASavedLobbyThatNeverStartsLeavesNoCheckpoint(t *testing.T) {
	play(t, minigame.Definition{ReadyUp: true}, func(s scene) {
		players, seat := s.seated("ann")
		time.Sleep(3 * time.Second)
		s.call(players[0], "plaza_leave", nil, "")
		time.Sleep(3 * time.Second)
		s.StartAgain()
		if back := players[0].Reconnect(); back.Game != nil {
			s.Fatalf("%s came back as %+v", seat.GameID, back.Game)
		}
	})
}

func TestARematchKeepsTheTeamsOfAPartyThatHasSplit(t *testing.T) {
	play(t, minigame.Definition{ReadyUp: true, Rematch: true}, func(s scene) {
		all := s.players("ann", "ben")
		s.sitTogether("plaza_backfill", plazaParty(all...).anyQuiz(), all...)
		s.call(all[0], "plaza_lobby", object{"team": 1}, "")
		s.call(all[0], "plaza_lobby", object{"start": true}, "")
		finish(all[0])
		if _, teams := s.sitTogether("plaza_rematch", nil, all...); !slices.Equal(teams, []int{1, 0}) {
			s.Fatal(teams)
		}
	})
}

func TestServerCodeNamesEachPlayersTeam(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		ann, ben, cat := s.Player("ann"), s.Player("ben"), s.Player("cat")
		start := func(teams map[string]int) error {
			_, err := s.Plaza.StartGame(s.Server.Context(), minigame.Start{Game: "quiz", Players: []string{ann.ID, ben.ID, cat.ID}, Teams: teams})
			return err
		}
		for _, wrong := range []map[string]int{{ann.ID: 2}, {ann.ID: -1}, {"nobody": 0}, {ann.ID: 1, ben.ID: 1, cat.ID: 1}} {
			if start(wrong) == nil {
				s.Fatalf("%v was taken", wrong)
			}
		}
		if err := start(map[string]int{ben.ID: 0, cat.ID: 0}); err != nil || toldSeat(ann).Team != 1 || toldSeat(ben).Team != 0 || toldSeat(cat).Team != 0 {
			s.Fatal(err, ann.Told().Seats, ben.Told().Seats, cat.Told().Seats)
		}
	})
}

func TestAPartysRequestTakesNoMemberOutOfASavedRound(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		seated, seat := s.seated("ann")
		ann, ben := seated[0], s.Player("ben")
		party := plazaParty(ann, ben)
		time.Sleep(3 * time.Second)
		s.StartAgain()
		ben.Connect()
		s.call(ben, "plaza_backfill", party.ownQuiz(), api.AlreadySeated)
		if back := ann.Reconnect(); back.Game == nil || back.Game.GameID != seat.GameID {
			s.Fatal(back.Game)
		}
	})
}

func TestTheStoredSampleOfALobbyOpensWhole(t *testing.T) {
	sample, err := os.ReadFile("../../../tools/e2e/testdata/checkpoint_lobby_v1.json")
	if err != nil {
		t.Fatal(err)
	}
	play(t, minigame.Definition{ReadyUp: true}, func(s scene) {
		all := s.players("ada", "ben", "cat")
		s.DB.Put("plaza_checkpoints", "sample-lobby", "", strings.NewReplacer("$ada", all[0].ID, "$ben", all[1].ID, "$cat", all[2].ID).Replace(string(sample)))
		s.StartAgain()
		all[0].Reconnect()
		var report struct {
			PrivateTo string `json:"private_to"`
		}
		s.MustAdmin("plaza_admin_game", object{"game_id": "sample-lobby"}, &report)
		status := all[0].Told().Game.Status()
		if ada := status.GetSeats()[0]; status.GetPhase() != api.GameStatus_LOBBY || !status.GetPrivate() || !ada.GetReady() ||
			ada.GetWantedTeam() != 1 || leaderOf(all[0]) != all[1].ID || report.PrivateTo != "6ba7b810-9dad-11d1-80b4-00c04fd430c8" {
			s.Fatal(status, report)
		}
	})
}
