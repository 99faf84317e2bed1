package reconnect_test

import (
	"bytes"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/module"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// story runs on the whole plugin. Each setting is NAME=value.
func story(t *testing.T, tell func(*testing.T, *plazatest.Server), settings ...string) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		tell(t, plazatest.Start(t, module.Config{LayoutJSON: plazatest.Yard}, settings...))
	})
}

// duellists are in a duel that has a checkpoint.
func duellists(server *plazatest.Server) (ann, ben *plazatest.Player, seat plazatest.Seat) {
	return rivals(server, "duel")
}

func rivals(server *plazatest.Server, station string) (ann, ben *plazatest.Player, seat plazatest.Seat) {
	ann, ben = server.Player("ann"), server.Player("ben")
	for _, p := range []*plazatest.Player{ben, ann} {
		p.Enter("yard")
		seat = p.Play(station)
	}
	ann.AwaitPhase(api.GameStatus_PLAYING)
	time.Sleep(3 * time.Second)
	return ann, ben, seat
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("%s: got %v, want %v", what, got, wanted)
	}
}

func TestANewcomerHasNothingToGoBackTo(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		want(t, "the reply", fmt.Sprint(server.Player("ann").Reconnect()), fmt.Sprint(plazatest.Return{}))
	})
}

func TestAShutdownStoresTheLastStep(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann := server.Player("ann")
		ann.Enter("garden")
		ann.WalkTo(300, -200)
		if took := server.Shutdown(); took > time.Second {
			t.Fatalf("a shutdown with nothing to wait for took %v", took)
		}
		server.StartAgain()
		want(t, "the space", ann.Reconnect().Space.Space, "garden")
		want(t, "the place", ann.Told().Self().Motion.Position, interest.Vec{X: 300, Y: -200})
	})
}

func TestAPlayerWhoseSpaceIsGoneGetsTheFirst(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann := server.Player("ann")
		ann.Enter("garden")
		server.Options.Plaza.LayoutJSON = bytes.ReplaceAll(plazatest.Yard, []byte("garden"), []byte("orchard"))
		server.Restart()
		want(t, "the space", ann.Reconnect().Space.Space, "yard")
	})
}

func TestARoundThatCannotBeClaimedYetIsNotDenied(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann, _, seat := duellists(server)
		server.Restart()
		server.DB.Down()
		ann.Connect()
		want(t, "in the outage", plazatest.Token(ann.Call("plaza_reconnect", nil, nil)), api.Unavailable)
		server.DB.Up()
		want(t, "after it", ann.Reconnect().Game.GameID, seat.GameID)
	})
}

func TestOnlyAGameHasSnapshots(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann, _, seat := duellists(server)
		want(t, "a space's", plazatest.Token(ann.Call("plaza_snapshot", plazatest.JSON{"match_id": ann.Told().SpaceMatch}, nil)), api.BadRequest)
		seen := ann.Told().Game.Snapshot
		ann.Await("an event", func(told *plazatest.Told) bool { return len(told.Game.SeatEvents) > 0 })
		var view model.View
		ann.MustCall("plaza_snapshot", plazatest.JSON{"match_id": seat.MatchID, "epoch": seen.GetEpoch(), "since": seen.GetLastEvent()}, &view)
		want(t, "events in place of a snapshot", view.Events != nil && view.Snapshot == nil, true)
	})
}

func TestAFullWorldStillGivesASeatBack(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann, _, seat := duellists(server)
		server.Restart()
		server.Player("cy").Enter("yard")
		server.Player("di").Enter("yard")
		back := ann.Reconnect()
		want(t, "her duel", back.Game.GameID, seat.GameID)
		want(t, "her place", back.Space, nil)
	}, "PLAZA_CAPACITY=2")
}
