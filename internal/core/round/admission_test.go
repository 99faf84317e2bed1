package round_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/roundtest"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// alone returns a lobby of one whose admission has just ended, and whose game has chosen what to do.
func alone(t *testing.T, choose func(*probe)) (*roundtest.Table, *probe, *roundtest.Player) {
	game := &probe{}
	game.onAdmissionEnd = func() { choose(game) }
	d := definition(game)
	d.AdmissionPeriod = 10 * time.Second
	table := roundtest.New(t, d, 1)
	a := table.Seat("a")
	table.Pass(10300 * time.Millisecond)
	return table, game, a
}

func TestALobbyThatCanNoLongerFillIsAborted(t *testing.T) {
	table, game, _ := alone(t, func(*probe) {})
	if wantCalls(t, game, "New", "SeatChanged a joined", "AdmissionEnded"); table.Scene.Status.GetResult().GetAborted() != "too_few_players" {
		t.Fatal(table.Scene.Status)
	}
}

func TestAGameCanFillWithBots(t *testing.T) {
	table, game, a := alone(t, func(game *probe) { game.FillWithBots() })
	table.Pass(time.Second)
	wantPhase(t, table, api.GameStatus_PLAYING)
	if players := game.Players(); len(players) != 4 || players[0].Bot || !reflect.DeepEqual(players[3], minigame.Player{Seat: 3, Team: 1, Username: "Bot 4", Bot: true}) {
		t.Fatal(players)
	}
	for range 2000 { // Events for bots must not pile up.
		game.Emit(minigame.ToTeam(1), minigame.Message{})
	}
	game.Kick(1)
	table.Step()
	a.Leave()
	table.Step()
	standings := table.Scene.Status.GetResult().GetStandings()
	if len(standings) != 3 || !standings[0].GetBot() || !standings[1].GetBot() || standings[2].GetUserId() != "a" || table.Over() == nil {
		t.Fatalf("with only bots left: %v", standings)
	}
}

func TestAGameCanOpenAdmissionAgain(t *testing.T) {
	table, game, _ := alone(t, func(game *probe) { game.AdmitFor(5 * time.Second) })
	table.Seat("b")
	table.Pass(5 * time.Second)
	wantCalls(t, game, "New", "SeatChanged a joined", "AdmissionEnded", "SeatChanged b joined", "Start", "AdmissionEnded")
}

func TestAGameCanAbortAndRequeue(t *testing.T) {
	for _, requeue := range []bool{false, true} {
		table, _, a := alone(t, func(game *probe) { game.Abort(requeue) })
		if table.Pass(3 * time.Second); table.Over().Token != api.Aborted || a.Queued() != requeue {
			t.Fatalf("requeue %v: %v; queued: %v", requeue, table.Over(), a.Queued())
		}
	}
}

func TestAnIdlePlayerIsKicked(t *testing.T) {
	table, game, a, _ := started(t, func(d *minigame.Definition) { d.IdleLimit = 10 * time.Second })
	table.Pass(9 * time.Second)
	if err := a.Send(0, 0, "here"); err != nil {
		t.Fatal(err)
	}
	table.Pass(9 * time.Second)
	wantCalls(t, game, "Input here", "SeatChanged b left")
}

func TestSomeoneWhoLeavesInPlayComesBackToTheSameSeat(t *testing.T) {
	for _, restart := range []bool{false, true} {
		d := diaryGame()
		d.Teams = []minigame.Team{{Size: 2, Min: 1}, {Size: 2, Min: 1}}
		table := roundtest.New(t, d, 1)
		a, _, c, leaver := table.Seat("a"), table.Seat("b"), table.Seat("c"), table.Seat("d")
		table.Step()
		a.Leave()
		c.Leave()
		if leaver.Leave(); restart {
			table.Restart(d)
		}
		if back := table.Seat("d"); back.Seat != leaver.Seat {
			t.Errorf("restart %v: left seat %d, and got seat %d", restart, leaver.Seat, back.Seat)
		}
	}
}
