package seating_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

func TestWalkingInNeedsThePlayerNearOrInNoSpace(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		ann, ben, cat := s.Player("ann"), s.Player("ben"), s.Player("cat")
		ann.Enter("hall")
		ben.Enter("hall")
		s.call(ann, "plaza_play", object{"station": "cellar"}, api.NotFound)
		s.call(ann, "plaza_play", object{"station": "attic"}, api.TooFar)
		s.call(ann, "plaza_play", object{"station": "sofa"}, api.TooFar)
		s.call(ann, "plaza_play", object{"match_id": "none"}, api.NotFound)
		first := ann.Play("desk")
		if again := s.call(ann, "plaza_play", atDesk, ""); again != first {
			s.Fatalf("got %+v, then %+v", first, again)
		}
		second, third := s.call(ben, "plaza_play", object{"match_id": first.MatchID}, ""), s.call(cat, "plaza_play", atDesk, "")
		if second.GameID != first.GameID || third.GameID != first.GameID {
			s.Fatalf("%+v and %+v are not with %+v", second, third, first)
		}
	})
}

func TestAPartySitsOnOneTeamAndItsMembersAreTold(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		ann, ben, cat := s.Player("ann"), s.Player("ben"), s.Player("cat")
		together := object{"game": "quiz", "party_id": partyOf(ann, ben)}
		s.call(cat, "plaza_backfill", together, api.Forbidden)
		s.call(ben, "plaza_backfill", object{"game": "quiz", "party_id": "ours"}, api.BadRequest)
		s.call(ben, "plaza_backfill", object{"game": "chess"}, api.NotFound)
		if his, hers := s.call(ben, "plaza_backfill", together, ""), toldSeat(ann); his.MatchID != hers.MatchID || his.Team != hers.Team {
			s.Fatalf("got %+v and %+v", his, hers)
		}
	})
}

func TestAtTheCapPlayersWaitForASeatOrForAFriend(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		players, round := s.seated("ann", "ben", "cat", "dan")
		eve, fay := s.queued("eve"), s.DB.AddUser("fay")
		s.DB.Befriend(fay.ID, players[0].ID)
		friend := s.Device(fay)
		s.call(friend, "plaza_backfill", object{"friend_id": players[0].ID}, api.Full)
		s.call(friend, "plaza_backfill", object{"friend_id": players[0].ID, "game": "chess"}, api.NotFound)
		s.call(friend, "plaza_backfill", object{"friend_id": players[0].ID, "wait": true}, "")

		for i, next := range []*player{eve, friend} {
			s.wantHolding("ticket", next)
			if s.call(players[i+1], "plaza_leave", nil, ""); toldSeat(next).GameID != round.GameID {
				s.Fatalf("%s got %+v", next.Name, toldSeat(next))
			}
		}
		gil := s.queued("gil")
		s.call(gil, "plaza_leave", nil, "")
		s.wantHolding("nothing", gil)
	}, "PLAZA_MAX_GAMES=1")
}

func TestAMatchThatCannotBeCreatedIsTriedAgain(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		s.Inject(nakamatest.Fault{Call: "MatchCreate", Times: 1, Err: errors.New("not now")})
		ann := s.queued("ann")
		awaitNotice(ann, api.NoticeRequeued)
		ann.Sit(toldSeat(ann))
	})
}

func TestRankChoosesTheRound(t *testing.T) {
	sameLevel := func(ticket minigame.Ticket, offer minigame.Offer) (float64, bool) {
		return 0, ticket.Attributes["level"] == offer.Players[0].Attributes["level"] && string(offer.Players[0].Data) == "loaded"
	}
	load := func(context.Context, string) ([]byte, error) { return []byte("loaded"), nil }
	play(t, minigame.Definition{Rank: sameLevel, LoadSeat: load}, func(s scene) {
		ask := func(name string, level int) string {
			return s.call(s.Player(name), "plaza_backfill", object{"game": "quiz", "attributes": object{"level": level}}, "").GameID
		}
		if low, high, next := ask("ann", 1), ask("ben", 9), ask("cat", 9); low == high || next != high {
			s.Fatalf("got %s, %s and %s", low, high, next)
		}
	})
}

func TestARematchBringsThoseWhoAreStillInTheParty(t *testing.T) {
	play(t, minigame.Definition{Rematch: true}, func(s scene) {
		ann, ben := s.Player("ann"), s.Player("ben")
		partyID := partyOf(ann, ben)
		first := s.call(ann, "plaza_backfill", object{"game": "quiz", "party_id": partyID}, "")
		ann.Sit(first)
		ben.Sit(toldSeat(ben))
		s.call(ann, "plaza_rematch", nil, api.NotFound)
		finish(ann)

		second := s.call(ann, "plaza_rematch", nil, "")
		ben.Await("the rematch", func(t *plazatest.Told) bool { return len(t.Seats) == 2 && t.Seats[1].GameID == second.GameID })
		ann.Sit(second)
		ben.Sit(toldSeat(ben))
		finish(ann)

		ben.Socket.LeaveParty(partyID)
		s.call(ann, "plaza_rematch", nil, "")
		s.wantHolding("nothing", ben)
	})
}

func tickets(players ...*player) (all []nakamatest.Ticket) {
	for _, p := range players {
		all = append(all, nakamatest.Ticket{Socket: p.Socket, Properties: object{"plaza_game": "quiz"}})
	}
	return all
}

func TestServerCodeStartsARoundAndInvitesToIt(t *testing.T) {
	play(t, minigame.Definition{NoWalkIn: true, NoBackfill: true}, func(s scene) {
		ann, ben := s.Player("ann"), s.Player("ben")
		ann.Enter("hall")
		ctx := s.Server.Context()
		gameID, err := s.Plaza.StartGame(ctx, minigame.Start{
			Game: "quiz", Players: []string{strings.ToUpper(ann.ID)}, Space: space.ID{Name: "hall"}, Position: &space.Vec{X: 1},
		})
		if err != nil || toldSeat(ann).GameID != gameID {
			s.Fatal(gameID, err)
		}
		s.call(ben, "plaza_play", object{"match_id": toldSeat(ann).MatchID}, api.Forbidden)
		s.call(ben, "plaza_play", atDesk, api.Forbidden)
		s.call(ben, "plaza_backfill", anyQuiz, api.Forbidden)
		if _, err := s.API.Match(tickets(ben)...); err == nil {
			s.Fatal("the matchmaker seated a player")
		}
		if s.Plaza.Invite(ctx, "none", ben.ID) == nil || s.Plaza.Invite(ctx, gameID, "ben") == nil {
			s.Fatal("an invitation with a mistake was taken")
		}
		if err := s.Plaza.Invite(ctx, gameID, ben.ID); err != nil || toldSeat(ben).GameID != gameID {
			s.Fatal(err)
		}
	})
}

func TestMistakesOfServerCodeAreNamed(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		ann, hall := []string{s.Player("ann").ID}, space.ID{Name: "hall"}
		for want, start := range map[string]minigame.Start{
			"there is no game":    {Game: "chess", Players: ann},
			"needs a player":      {Game: "quiz"},
			"given twice":         {Game: "quiz", Players: slices.Repeat(ann, 2)},
			"bytes of parameters": {Game: "quiz", Players: ann, Params: make([]byte, 64<<10+1)},
			"needs a position":    {Game: "quiz", Players: ann, Space: hall},
			"radius":              {Game: "quiz", Players: ann, Space: hall, Position: &space.Vec{}, Radius: -1},
			"ghost":               {Game: "quiz", Players: ann, Space: hall, Borrow: []string{"ghost"}},
		} {
			if _, err := s.Plaza.StartGame(s.Server.Context(), start); err == nil || !strings.Contains(err.Error(), want) {
				s.Errorf("got %v, want %q", err, want)
			}
		}
	})
}
