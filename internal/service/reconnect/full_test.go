package reconnect_test

import (
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/plazatest"
)

// shutsOut are the ways in which a world has no place for someone whose place is from before a restart.
var shutsOut = map[api.Token]func(*plazatest.Server){
	api.Full: func(server *plazatest.Server) {
		server.Player("cy").Enter("yard")
		server.Player("di").Enter("yard")
	},
	api.Draining: func(server *plazatest.Server) {
		server.MustAdmin("plaza_admin_drain", plazatest.JSON{"draining": true}, nil)
	},
}

func TestAWorldWithNoPlaceStillGivesAResultAndATicket(t *testing.T) {
	for token, shutOut := range shutsOut {
		t.Run(string(token), func(t *testing.T) {
			story(t, func(t *testing.T, server *plazatest.Server) {
				ann, ben, seat := duellists(server)
				ann.Drop()
				ben.MustCall("plaza_leave", nil, nil)
				time.Sleep(time.Second)
				server.Restart()
				ann.Connect()
				ben.Connect()
				server.Player("ed").Play("tag")
				ben.MustCall("plaza_backfill", plazatest.JSON{"game": "duel"}, nil)
				shutOut(server)

				var anns, bens model.Return
				ann.MustCall("plaza_reconnect", nil, &anns)
				want(t, "her result", anns.Result.GameID, seat.GameID)
				want(t, "her place", anns.Space, nil)
				ben.MustCall("plaza_reconnect", nil, &bens)
				want(t, "his ticket", bens.Ticket.Game, "duel")
				ben.MustCall("plaza_leave", nil, nil)
				want(t, "his answer with nothing but a place", plazatest.Token(ben.Call("plaza_reconnect", nil, nil)), token)
			}, "PLAZA_CAPACITY=2", "PLAZA_MAX_GAMES=1")
		})
	}
}
