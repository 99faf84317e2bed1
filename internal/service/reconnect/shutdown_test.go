package reconnect_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
)

// ownMatch is a studio's match that keeps Nakama up through the whole grace.
type ownMatch struct{ runtime.Match }

func (ownMatch) MatchInit(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, map[string]any) (any, int, string) {
	return true, 1, ""
}

func (ownMatch) MatchLoop(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, []runtime.MatchData) any {
	return true
}

func (ownMatch) MatchTerminate(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, int) any {
	return true
}

// linger begins a shutdown that takes the whole grace, and returns what waits for its end.
func linger(t *testing.T, server *plazatest.Server) (await func()) {
	want(t, "registering", server.Initializer.RegisterMatch("own", func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) (runtime.Match, error) {
		return ownMatch{}, nil
	}), nil)
	_, err := server.Nakama.MatchCreate(t.Context(), "own", nil)
	want(t, "creating", err, nil)
	var exit sync.WaitGroup
	exit.Go(func() { server.Shutdown() })
	return exit.Wait
}

var outages = map[string]nakamatest.Fault{
	"refusing": {Err: nakamatest.ErrDown}, "silent": {Hang: true}, "losing its answers": {Err: nakamatest.ErrDown, AfterEffect: true},
}

func TestAShutdownWaitsOutAnOutage(t *testing.T) {
	for name, outage := range outages {
		for _, matches := range []string{"with matches", "with none"} {
			t.Run(name+" "+matches, func(t *testing.T) {
				story(t, func(t *testing.T, server *plazatest.Server) {
					ann, ben, seat := duellists(server)
					lift := server.DB.Inject(outage)
					ann.Drop()
					ben.MustCall("plaza_leave", nil, nil)
					if time.Sleep(time.Second); matches == "with none" {
						ben.Drop()
						time.Sleep(2 * time.Minute)
					}
					time.AfterFunc(2*time.Second, lift)
					if took := server.Shutdown(); took > 3*time.Second {
						t.Fatalf("the shutdown took %v", took)
					}
					want(t, "checkpoints", len(server.DB.Objects("plaza_checkpoints")), 0)
					server.StartAgain()
					want[any](t, "the result", ann.Reconnect().Result["game_id"], seat.GameID)
				})
			})
		}
	}
}

func TestAShutdownStoresGamesAndPlacesAfterAnOutage(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		server.DB.Down()
		ann, _, seat := duellists(server)
		cy := server.Player("cy")
		cy.Enter("garden")
		time.AfterFunc(8*time.Second, server.DB.Up)
		server.Restart()
		server.DB.Up()
		back := ann.Reconnect()
		want(t, "the duel", back.Game != nil && back.Game.GameID == seat.GameID, true)
		want(t, "the place", cy.Reconnect().Space.Space, "garden")
	})
}

func TestAShutdownSaysWhatItCouldNotStore(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		_, ben, _ := duellists(server)
		server.DB.Down()
		ben.MustCall("plaza_leave", nil, nil)
		time.Sleep(time.Second)
		server.Shutdown()
		want(t, "errors", len(server.Log.Lines("not all was stored before the shutdown: results that wait: 1")), 1)
	})
}

func TestNoMatchStaysOpenOnceAllIsStored(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann := server.Player("ann")
		server.DB.Down()
		ann.Enter("yard")
		ann.Drop()
		time.Sleep(2 * time.Minute)
		server.DB.Up()
		time.Sleep(5 * time.Second)
		listed, err := server.API.ListMatches(ann.User)
		want(t, "matches", fmt.Sprint(len(listed), err), "0 <nil>")
	})
}

func TestNothingSavedIsDeniedWhileTheProcessLingers(t *testing.T) {
	for _, name := range []string{"in play", "unclaimed, with no match", "unclaimed, beside a match"} {
		t.Run(name, func(t *testing.T) {
			story(t, func(t *testing.T, server *plazatest.Server) {
				ann, ben, seat := duellists(server)
				requests := map[string]any{"plaza_reconnect": nil, "plaza_leave": nil, "plaza_enter": plazatest.JSON{"space": "garden"}}
				if name == "in play" {
					requests["plaza_snapshot"], requests["plaza_watch"] = plazatest.JSON{"match_id": seat.MatchID}, plazatest.JSON{"match_id": seat.MatchID}
				} else if server.Restart(); name == "unclaimed, beside a match" {
					server.Player("cy").Enter("yard")
				}
				await := linger(t, server)
				time.Sleep(time.Second)
				for _, id := range slices.Sorted(maps.Keys(requests)) {
					for _, p := range []*plazatest.Player{ann, ben} {
						p.Connect()
						want(t, id, plazatest.Token(p.Call(id, requests[id], nil)), api.Unavailable)
					}
				}
				await()
				server.StartAgain()
				for _, p := range []*plazatest.Player{ann, ben} {
					back := p.Reconnect()
					want(t, "the duel and the place", back.Game != nil && back.Game.GameID == seat.GameID && back.Space != nil && back.Space.Space == "yard", true)
				}
			})
		})
	}
}

func TestAShutdownStoresLastSeenAfterAnOutage(t *testing.T) {
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			story(t, func(t *testing.T, server *plazatest.Server) {
				ann := server.Player("ann")
				time.Sleep(time.Minute)
				lift := server.DB.Inject(outage)
				leftAt := time.Now().Unix()
				ann.Drop()
				time.Sleep(time.Minute)
				time.AfterFunc(2*time.Second, lift)
				server.Shutdown()
				var seen struct{ At int64 }
				want(t, "reading", json.Unmarshal([]byte(server.DB.Objects("plaza_last_seen")[0].GetValue()), &seen), nil)
				want(t, "her leaving is stored", seen.At >= leftAt, true)
			})
		})
	}
}

func TestAShutdownWithNoGraceIsLikeACrash(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		server.Options.Nakama.Grace = -1
		server.StartAgain()
		ann, _, seat := duellists(server)
		server.Restart()
		want(t, "results", len(server.DB.Objects("plaza_results")), 0)
		back := ann.Reconnect()
		want(t, "the duel and the place", back.Game != nil && back.Game.GameID == seat.GameID && back.Space != nil, true)
	})
}
