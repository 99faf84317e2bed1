package operator_test

import (
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
)

func TestInAnOutageAnOperatorGetsTheTruthOrUnavailable(t *testing.T) {
	for name, outage := range map[string]nakamatest.Fault{"down": {Err: nakamatest.ErrDown}, "silent": {Hang: true}} {
		t.Run(name, func(t *testing.T) {
			inYard(t, func(y yard) {
				defer y.DB.Inject(outage)()
				for _, id := range []string{"plaza_admin_player", "plaza_admin_kick"} {
					y.wantRefusal(id, object{"username": "ann"}, api.Unavailable)
					y.wantRefusal(id, object{"user_id": "6ba7b810-9dad-11d1-80b4-00c04fd430c8"}, api.Unavailable)
				}
				y.wantRefusal("plaza_admin_mute", object{"user_id": y.ann.ID, "for": "1m"}, api.Unavailable)
				y.MustAdmin("plaza_admin_overview", nil, nil)
				y.MustAdmin("plaza_admin_game", object{"game_id": y.duel.GameID}, nil)
				y.MustAdmin("plaza_admin_announce", object{"text": "Soon"}, nil)
				y.MustAdmin("plaza_admin_drain", object{"draining": true}, nil)
				y.wantLost(object{"user_id": y.ben.ID}, "ticket")
				y.wantLost(object{"user_id": y.ben.ID})
				y.wantLost(object{"user_id": y.ann.ID}, "seat", "avatar")
			})
		})
	}
}

func TestAKickedPlayerIsToldOfATicketOrAReservation(t *testing.T) {
	inYard(t, func(y yard) {
		cat := y.Player("cat")
		cat.MustCall("plaza_play", object{"station": "duel"}, nil)
		y.wantLost(object{"username": "ben"}, "ticket")
		y.wantLost(object{"username": "cat"}, "seat")
		for p, want := range map[*plazatest.Player]plazatest.Notice{
			y.ben: {Type: api.NoticeTicketCancelled, Game: "tag"}, cat: {Type: api.NoticeSeatLost, Game: "duel"},
		} {
			p.Await(string(want.Type), func(t *plazatest.Told) bool { return slices.Contains(t.Notices, want) })
		}
	})
}

func TestAKickReachesASeatFromBeforeARestart(t *testing.T) {
	inYard(t, func(y yard) {
		y.Player("cat").Play("duel")
		y.ann.AwaitPhase(api.GameStatus_PLAYING)
		time.Sleep(time.Second)
		y.Restart()
		y.DB.Down()
		y.wantRefusal("plaza_admin_kick", object{"user_id": y.ann.ID}, api.Unavailable)
		y.DB.Up()
		y.wantLost(object{"user_id": y.ann.ID}, "seat")
		if back := y.ann.Reconnect(); back.Game != nil {
			y.Fatalf("came back to %+v", back.Game.Seat)
		}
	})
}
