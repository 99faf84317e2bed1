package reconnect_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/plazatest"
)

func TestAPlayerIsNotPutBackInADuelThatTheyAbandoned(t *testing.T) {
	for name, after := range map[string]func(*plazatest.Server, *plazatest.Player){
		"a second crash": func(server *plazatest.Server, _ *plazatest.Player) { server.StartAgain() },
		"a restart":      func(server *plazatest.Server, _ *plazatest.Player) { server.Restart() },
		"leaving":        func(_ *plazatest.Server, ann *plazatest.Player) { ann.MustCall("plaza_leave", nil, nil) },
	} {
		for _, first := range []string{"she", "her opponent"} {
			t.Run(name+", and "+first+" comes back first", func(t *testing.T) {
				story(t, func(t *testing.T, server *plazatest.Server) {
					ann, ben, seat := duellists(server)
					server.StartAgain()
					ann.Connect()
					ann.Enter("yard")
					ann.Play("tag")
					if after(server, ann); first == "she" {
						want(t, "she is put back", ann.Reconnect().Game != nil, false)
					}
					ben.Reconnect()
					want(t, "she is put back", ann.Reconnect().Game != nil, false)
					time.Sleep(10 * time.Second)
					result := server.DB.Objects("plaza_results")
					want(t, "results", len(result) == 1 && result[0].GetKey() == seat.GameID, true)
					want(t, "the outcomes", outcomes(t, result[0].GetValue(), ann.ID, ben.ID), "left won")
				})
			})
		}
	}
}

func outcomes(t *testing.T, stored string, userIDs ...string) string {
	var result model.Result
	want(t, "decoding", json.Unmarshal([]byte(stored), &result), nil)
	found := make([]string, len(userIDs))
	for _, standing := range result.Standings {
		found[slices.Index(userIDs, standing.UserID)] = standing.Outcome
	}
	return strings.Join(found, " ")
}

func TestAnOutageDoesNotRunOutTheHoldOfSomeoneWhoKeepsAsking(t *testing.T) {
	story(t, func(t *testing.T, server *plazatest.Server) {
		ann, _, _ := duellists(server)
		server.Restart()
		server.DB.Down()
		for ann.Connect(); len(server.Log.Lines("could not claim")) < 30; time.Sleep(10 * time.Second) {
			want(t, "in the outage", plazatest.Token(ann.Call("plaza_reconnect", nil, nil)), api.Unavailable)
		}
		server.DB.Up()
		time.Sleep(5 * time.Second)
		want(t, "her duel", ann.Reconnect().Game != nil, true)
	})
}

func TestAMissedResultIsGivenOrCalledUnavailableInAnOutage(t *testing.T) {
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			story(t, func(t *testing.T, server *plazatest.Server) {
				ann, ben, seat := duellists(server)
				cy := server.Player("cy")
				cy.Enter("yard")
				ann.Drop()
				ben.MustCall("plaza_leave", nil, nil)
				time.Sleep(5 * time.Second)
				lift := server.DB.Inject(outage)
				want[any](t, "a result of this run", ann.Reconnect().Result["game_id"], seat.GameID)
				var back plazatest.JSON
				cy.MustCall("plaza_reconnect", nil, &back)
				want(t, "someone whose avatar is here", back["space"] != nil && back["result_unknown"] == true, true)
				ann.Drop()

				lift()
				server.Restart()
				lift = server.DB.Inject(outage)
				ann.Connect()
				for range 2 {
					want(t, "a result of an earlier run", plazatest.Token(ann.Call("plaza_reconnect", nil, nil)), api.Unavailable)
				}
				lift()
				want[any](t, "after the outage", ann.Reconnect().Result["game_id"], seat.GameID)
				server.DB.Inject(outage)
				want[any](t, "in the next", server.Device(ann.User).Reconnect().Result["game_id"], seat.GameID)
			})
		})
	}
}
