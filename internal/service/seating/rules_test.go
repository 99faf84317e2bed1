package seating_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

func admitAfter(wait time.Duration) func(context.Context, minigame.Entrant) error {
	return func(context.Context, minigame.Entrant) error {
		time.Sleep(wait)
		return nil
	}
}

// rush has players come by every path at once, and returns when all have their answers.
func (s scene) rush(meanwhile func()) (census model.Census) {
	var running sync.WaitGroup
	for i := range 40 {
		p := s.Player(fmt.Sprint("player", i))
		running.Go([]func(){
			func() { _ = p.Call("plaza_backfill", anyQuiz, nil) },
			func() { _ = p.Call("plaza_play", atDesk, nil) },
			func() { _ = p.Call("plaza_play", object{"station": "attic"}, nil) },
			func() { _, _ = s.API.Match(tickets(p)...) },
			func() {
				_, _ = s.Plaza.StartGame(s.Server.Context(), minigame.Start{Game: "quiz", Players: []string{p.ID}})
			},
		}[i%5])
	}
	time.Sleep(500 * time.Millisecond)
	meanwhile()
	running.Wait()
	s.MustAdmin("plaza_admin_overview", nil, &census)
	return census
}

func TestTheCapHoldsInARushByEveryPath(t *testing.T) {
	play(t, minigame.Definition{Admit: admitAfter(time.Second)}, func(s scene) {
		if census := s.rush(func() {}); census.Games["quiz"].Rounds != 3 {
			s.Fatalf("got %+v", census)
		}
	}, "PLAZA_MAX_GAMES=3")
}

func TestDrainingHoldsForThoseWhoAreBeingAdmitted(t *testing.T) {
	play(t, minigame.Definition{Admit: admitAfter(time.Second)}, func(s scene) {
		if census := s.rush(func() { s.MustAdmin("plaza_admin_drain", object{"draining": true}, nil) }); census.Games["quiz"] != (model.GameCount{}) {
			s.Fatalf("got %+v", census)
		}
	})
}

func TestDrainingHoldsForATicketThatIsBeingRanked(t *testing.T) {
	rank := func(minigame.Ticket, minigame.Offer) (float64, bool) {
		time.Sleep(500 * time.Millisecond)
		return 0, true
	}
	play(t, minigame.Definition{Rank: rank}, func(s scene) {
		s.seated("ann")
		time.AfterFunc(100*time.Millisecond, func() { _ = s.Admin("plaza_admin_drain", object{"draining": true}, nil) })
		ben := s.queued("ben")
		s.MustAdmin("plaza_admin_drain", object{"draining": false}, nil)
		ben.Sit(toldSeat(ben))
	})
}

// visit has players enter one house.
func (s scene) visit(names ...string) (players []*player, house space.Space) {
	for _, name := range names {
		p := s.Player(name)
		var entry plazatest.Entry
		p.MustCall("plaza_enter", object{"space": "house", "instance": "ours"}, &entry)
		p.Arrive(entry)
		players = append(players, p)
	}
	house, _ = s.Plaza.Space(space.ID{Name: "house", Instance: "ours"})
	return players, house
}

func TestAPrivateRoundTakesNobodyWhoIsOutsideByThen(t *testing.T) {
	play(t, minigame.Definition{Admit: admitAfter(time.Second)}, func(s scene) {
		players, house := s.visit("ann", "ben", "cat", "dan", "eve", "fay")
		ann, eve, fay := players[0], players[4], players[5]
		seat := ann.Play("sofa")
		s.call(s.Player("gil"), "plaza_play", object{"match_id": seat.MatchID}, api.NotFound)

		time.AfterFunc(500*time.Millisecond, func() { house.Expel(fay.ID) })
		s.call(fay, "plaza_play", object{"station": "sofa"}, api.TooFar)

		for _, p := range players[1:4] {
			p.Play("sofa")
		}
		s.DB.Befriend(ann.ID, eve.ID)
		time.Sleep(time.Minute) // Friends are read again.
		s.call(eve, "plaza_backfill", object{"friend_id": ann.ID, "wait": true}, "")
		house.Expel(eve.ID)
		s.call(players[1], "plaza_leave", nil, "")
		awaitNotice(eve, api.NoticeTicketFailed)
		s.wantHolding("nothing", eve, fay)
	}, "PLAZA_ADMISSION_PERIOD=10m")
}

func TestAnAbortPutsNobodyInARoundThatIsByInvitation(t *testing.T) {
	play(t, minigame.Definition{NoWalkIn: true, NoBackfill: true}, func(s scene) {
		ann, ben := s.Player("ann"), s.Player("ben")
		for _, p := range []*player{ann, ben} {
			if _, err := s.Plaza.StartGame(s.Server.Context(), minigame.Start{Game: "quiz", Players: []string{p.ID}}); err != nil {
				s.Fatal(err)
			}
			p.Sit(toldSeat(p))
		}
		ben.AwaitPhase(api.GameStatus_PLAYING)
		ben.Input(abort, nil)
		time.Sleep(time.Second)
		if s.wantHolding("nothing", ben); ben.Told().Game.Result.GetAborted() != string(api.Aborted) {
			s.Fatalf("got %v", ben.Told().Game.Result)
		}
	})
}

func TestLeavingAndAskingAgainGivesTheSameSeat(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		players, seat := s.seated("ann", "ben", "cat", "dan")
		dan := players[3]
		dan.AwaitPhase(api.GameStatus_PLAYING)
		s.call(players[0], "plaza_leave", nil, "")
		for id, request := range map[string]any{"plaza_backfill": anyQuiz, "plaza_play": atDesk} {
			s.call(dan, "plaza_leave", nil, "")
			if again := s.call(dan, id, request, ""); again != seat {
				s.Fatalf("%s: left %+v, and got %+v", id, seat, again)
			}
			dan.Sit(seat)
		}
	})
}

func TestAPartysCallbacksRunSideBySide(t *testing.T) {
	var calls atomic.Int32
	load := func(context.Context, string) ([]byte, error) {
		calls.Add(1)
		time.Sleep(2 * time.Second)
		return nil, nil
	}
	play(t, minigame.Definition{Admit: admitAfter(2 * time.Second), LoadSeat: load}, func(s scene) {
		ann, ben := s.Player("ann"), s.Player("ben")
		s.call(ann, "plaza_backfill", object{"game": "quiz", "party_id": partyOf(ann, ben)}, "")
		if _, err := s.API.Match(tickets(s.Player("cat"), s.Player("dan"), s.Player("eve"))...); err != nil {
			s.Fatal(err)
		}
		crowd := []*player{s.Player("fay"), s.Player("gil"), s.Player("hal")}
		if s.call(crowd[0], "plaza_backfill", object{"game": "quiz", "party_id": partyOf(crowd...)}, api.PartyTooLarge); calls.Load() != 5 {
			s.Fatalf("LoadSeat was called %d times for the 5 who could play", calls.Load())
		}
	})
}

// faults are the ways in which a callback can go wrong, with what its caller is told.
var faults = map[api.Token]func(){
	api.Internal:    func() { panic("on purpose") },
	api.Unavailable: func() { time.Sleep(20 * time.Second) },
}

func TestABadAdmitOrLoadSeatHarmsOnlyItsPlayer(t *testing.T) {
	for want, fault := range faults {
		var badID string
		check := func(userID string) {
			if userID == badID {
				fault()
			}
		}
		for name, game := range map[string]minigame.Definition{
			"Admit":    {Admit: func(_ context.Context, e minigame.Entrant) error { check(e.UserID); return nil }},
			"LoadSeat": {LoadSeat: func(_ context.Context, userID string) ([]byte, error) { check(userID); return nil, nil }},
		} {
			play(t, game, func(s scene) {
				ann, ben, cat := s.Player("ann"), s.Player("ben"), s.Player("cat")
				badID = ben.ID
				s.call(ben, "plaza_backfill", anyQuiz, want)
				if _, err := s.API.Match(tickets(ann, ben, cat)...); err != nil {
					s.Fatalf("%s: %v", name, err)
				}
				s.wantHolding("seat", ann, cat)
				if s.wantHolding("nothing", ben); len(s.Server.Log.Lines(name+" of game quiz")) < 2 {
					s.Fatalf("the log does not name %s", name)
				}
				time.Sleep(time.Minute)
			})
		}
	}
}

func TestABadRankFailsOnlyItsTicket(t *testing.T) {
	for _, fault := range faults {
		rank := func(ticket minigame.Ticket, _ minigame.Offer) (float64, bool) {
			if ticket.Attributes["bad"] != nil {
				fault()
			}
			return 0, true
		}
		play(t, minigame.Definition{Rank: rank}, func(s scene) {
			s.seated("ann")
			var running sync.WaitGroup
			var bad []*player
			for i := range 8 {
				p := s.Player(fmt.Sprint("bad", i))
				bad = append(bad, p)
				running.Go(func() { _ = p.Call("plaza_backfill", object{"game": "quiz", "attributes": object{"bad": true}}, nil) })
			}
			time.Sleep(10 * time.Millisecond)
			ben := s.Player("ben")
			seat := s.call(ben, "plaza_backfill", anyQuiz, "")
			if seat.GameID == "" {
				seat = toldSeat(ben)
			}
			ben.Sit(seat)
			running.Wait()
			for _, p := range bad {
				awaitNotice(p, api.NoticeTicketFailed)
			}
			time.Sleep(time.Minute)
		})
	}
}
