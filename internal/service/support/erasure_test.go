package support_test

import (
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/module"
)

func (y yard) deleteAccount(userID string) {
	y.Helper()
	y.want("deleting", y.Nakama.AccountDeleteId(y.T.Context(), userID, false), nil)
}

func TestDeletingAnAccountTakesItsHistoryWordsAndNameAndLeavesTheOthersWhole(t *testing.T) {
	inYard(t, module.Config{}, func(y yard) {
		gone := y.newcomer("zebedee")
		say(gone, "his own line")
		say(y.ann, "her line")
		dash(gone)
		gameID := y.duel(y.ann, gone)
		of, by := y.report(y.ann, gone.ID, "zebedee is rude"), y.report(gone, y.ann.ID, "his own text")
		y.MustAdmin("plaza_admin_close_report", object{"report_id": of, "note": "muted zebedee"}, nil)
		time.Sleep(15 * time.Second)
		y.want("before", y.mentions("his own"), "[plaza_reports]")

		y.DB.Down()
		waiting := y.report(y.ben, gone.ID, "zebedee again")
		y.DB.Up()
		y.deleteAccount(gone.ID)
		for _, wait := range []time.Duration{15 * time.Second, 2 * time.Minute} {
			time.Sleep(wait)
			for _, text := range []string{gone.ID, "zebedee", "his own"} {
				y.want(text, y.mentions(text), "[]")
			}
		}
		y.want("ann's history", y.outline("ann"), []string{gameID + " won [(deleted) ann] no_callback"})
		y.want("the reports", len(y.reports(object{"all": true})), 3)
		y.want("the one that waited", y.reports(object{"report_id": waiting})[0].Reported.UserID, nobody)
		kept := y.reports(object{"report_id": by})[0]
		y.want("the one of ann", []any{kept.Reporter.Username, kept.Reported.Username, kept.Lines[0].Text}, "[(deleted) ann her line]")
	})
}

func TestAnErasedPlayerWhoStaysCannotBeQuoted(t *testing.T) {
	inYard(t, module.Config{}, func(y yard) {
		say(y.ben, "before")
		y.want("erasing", y.Plaza.Erase(y.T.Context(), y.ben.ID), nil)
		y.want("lines", y.quoted(y.ann, y.ben), "[]")
	})
}

func TestASweepFindsADeletedAccountThatIsOnlyInAReport(t *testing.T) {
	inYard(t, module.Config{}, func(y yard) {
		stranger := y.DB.AddUser("stranger")
		y.report(y.ann, stranger.ID, "")
		y.deleteAccount(stranger.ID)
		y.Restart()
		time.Sleep(time.Minute)
		y.want("rows", y.mentions(stranger.ID), "[]")
	})
}

// The worlds share a database and no NATS, so nothing tells one of the other's erasure.
func TestErasureReachesWhatAnotherWorldHasStored(t *testing.T) {
	for _, state := range []string{"stopped", "restarted", "playing on"} {
		t.Run(state, func(t *testing.T) {
			inYard(t, module.Config{World: "oak", RejoinGrace: 10 * time.Minute}, func(y yard) {
				gone := y.newcomer("zebedee")
				y.ann.Play("duel")
				y.ben.Play("duel")
				gameID := gone.Play("duel").GameID
				y.ann.AwaitPhase(api.GameStatus_PLAYING)
				if time.Sleep(3 * time.Second); state == "playing on" {
					gone.MustCall("plaza_leave", nil, nil)
					y.want("leaving", gone.Socket.LeaveMatch(gone.Told().SpaceMatch), nil)
					gone.Drop()
					// That pauses the duel for a minute. Two clashes of cards that are played for the idle could end it.
					y.ben.Drop()
					time.Sleep(80 * time.Second) // The world no longer follows the account.
				} else if y.Shutdown(); state == "restarted" {
					y.StartAgain()
					time.Sleep(20 * time.Second) // Its first sweep is over.
				}
				y.want("in a saved round", y.mentions(gone.ID)[0], "plaza_checkpoints")

				elm := plazatest.StartOn(y.T, y.DB, plazatest.Options{Plaza: module.Config{World: "elm"}, Nakama: nakamatest.Config{Name: "elm"}})
				y.want("deleting", elm.Nakama.AccountDeleteId(y.T.Context(), gone.ID, false), nil)
				time.Sleep(20 * time.Second)
				y.want("rows", append(y.mentions(gone.ID), y.mentions("zebedee")...), "[]")

				if state == "stopped" {
					y.StartAgain()
				}
				if state != "playing on" {
					y.want("the round goes on", y.ann.Reconnect().Game.GameID, gameID)
					y.ben.Reconnect()
				}
				time.Sleep(10 * time.Minute)
				y.want("ann's games", len(y.outline("ann")), 1)
				y.want("rows at the end", append(y.mentions(gone.ID), y.mentions("zebedee")...), "[]")
			})
		})
	}
}
