package games_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// counted gives a game a Work that counts its calls.
func counted(calls *atomic.Int32, work func() error) func(*minigame.Definition) {
	return func(d *minigame.Definition) {
		d.Work = func(context.Context, string, minigame.Message) (minigame.Message, error) {
			calls.Add(1)
			return minigame.Message{}, work()
		}
	}
}

func (r *rig) wantLogged(t *testing.T, text string) {
	t.Helper()
	if lines := r.server.Log.Lines(text); len(lines) != 1 {
		t.Fatalf("%d lines of the log have %q", len(lines), text)
	}
}

func TestAMethodThatHangsOrPanicsEndsOnlyItsRoundAndIsNamed(t *testing.T) {
	for _, method := range []string{"Input", "Tick", "View", "Save", "SeatChanged", "Answer"} {
		for cause, logged := range map[string]string{"unavailable": "is stuck in " + method, "internal": "panic in game echo " + method} {
			t.Run(method+" "+cause, func(t *testing.T) {
				var works, later atomic.Int32
				withRig(t, counted(&works, func() error { time.Sleep(time.Second); return nil }), func(t *testing.T, r *rig) {
					gameID, players := r.play("ada", "ben")
					ada := players[0]
					ada.input(1, "ask")
					pass(500 * time.Millisecond)
					saved := 0
					r.once(method, func(round minigame.Round) {
						saved = len(r.checkpoints())
						round.Ask(minigame.Message{})
						if cause == "internal" {
							panic("boom")
						}
						time.Sleep(9 * time.Second)
						r.locked(func() { r.before = func(string, minigame.Round) { later.Add(1) } })
					})
					ada.input(2, "go")
					players[1].Close()
					pass(15 * time.Second)
					want(t, ada.removals(), cause)
					want(t, r.aborted(), cause)
					if r.wantLogged(t, logged); works.Load() != 1 || later.Load() != 0 || len(r.checkpoints()) != saved {
						t.Fatalf("afterwards: %d calls of Work, %d of the Game, %d checkpoints", works.Load()-1, later.Load(), len(r.checkpoints())-saved)
					}
					_, err := r.Report(gameID)
					wantToken(t, err, api.NotFound)
				})
			})
		}
	}
}

func TestWorkThatHangsInOneRoundLeavesItToTheOthers(t *testing.T) {
	var calls atomic.Int32
	var hang atomic.Bool
	var release chan struct{}
	work := func() error {
		if hang.Load() {
			<-release
		}
		return nil
	}
	withRig(t, counted(&calls, work), func(t *testing.T, r *rig) {
		release = make(chan struct{})
		defer close(release)
		hang.Store(true)
		r.play("ada")
		for range 65 { // More in all than the guard lets one callback hold.
			r.once("Tick", func(played minigame.Round) {
				for range round.MaxRequests {
					played.Ask(minigame.Message{})
				}
			})
			pass(31 * time.Second)
		}
		hang.Store(false)
		_, players := r.play("ben")
		players[0].input(1, "ask")
		pass(time.Second)
		players[0].wantStory(t, 1, "view ", ", <nil>")
	})
}

func TestWorkThatPanicsIsAnErrorForItsGame(t *testing.T) {
	withRig(t, counted(new(atomic.Int32), func() error { panic("boom") }), func(t *testing.T, r *rig) {
		_, players := r.play("ada")
		players[0].input(1, "ask")
		pass(time.Second)
		players[0].wantStory(t, 1, "view ", ", Work of game echo: panic in Work of game echo: boom")
	})
}

func TestAReplyThatComesTooLateForItsGameIsLogged(t *testing.T) {
	for _, delay := range []time.Duration{time.Second, 20 * time.Second} { // while the result shows, and after
		withRig(t, counted(new(atomic.Int32), func() error { time.Sleep(delay); return errors.New("not paid") }), func(t *testing.T, r *rig) {
			_, players := r.play("ada")
			players[0].input(1, "ask")
			players[0].input(2, "end")
			pass(30 * time.Second)
			r.wantLogged(t, "not paid")
		})
	}
}

func TestWorkThatWasAskedForIsDoneThoughTheRoundIsEndedBeforeItsTick(t *testing.T) {
	var calls atomic.Int32
	withRig(t, counted(&calls, func() error { return nil }), func(t *testing.T, r *rig) {
		gameID, players := r.play("ada", "ben")
		r.once("SeatChanged", func(round minigame.Round) { round.Ask(minigame.Message{}) })
		pass(time.Millisecond)
		players[1].Close()
		pass(time.Millisecond)
		must(r.End(gameID, api.Aborted.Errorf("enough")))
		if pass(time.Second); calls.Load() != 1 {
			t.Fatalf("%d calls", calls.Load())
		}
	})
}

func TestAPlayerWhoIsKickedIsFirstSentWhatWaits(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		_, players := r.play("ada", "ben")
		r.once("Input", func(round minigame.Round) { round.Kick(0) })
		players[0].input(1, "cheat")
		pass(time.Second)
		players[0].wantStory(t, 1, "view ", "cheat")
		want(t, players[0].removals(), "kicked")
	})
}

func TestEachOfABurstOfRefusedInputsIsTold(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		_, players := r.play("ada")
		var refused []string
		for number := range uint64(50) {
			players[0].input(number+1, "refuse")
			refused = append(refused, fmt.Sprint(number+1, " illegal_move"))
		}
		players[0].input(51, "last")
		pass(time.Second)
		want(t, players[0].refusals(), refused...)
		players[0].wantStory(t, 51, "view ", "last")
	})
}

func TestEventsAndInputsThatWaitAreSentBeforeTheEnd(t *testing.T) {
	withRig(t, func(d *minigame.Definition) { d.ShowResult = time.Millisecond }, func(t *testing.T, r *rig) {
		_, players := r.play("ada")
		r.once("Input", func(round minigame.Round) {
			for range 30 {
				round.Emit(minigame.ToPlayers(), minigame.Message{Data: []byte(strings.Repeat(".", 8000))})
			}
		})
		for number := range uint64(50) {
			players[0].input(number+1, "end")
		}
		pass(5 * time.Second)
		if told, last := players[0].story(); len(told) != 31 || last != 50 || len(players[0].refusals()) != 49 {
			t.Fatalf("%d events, %d refusals, up to input %d", len(told)-1, len(players[0].refusals()), last)
		}
	})
}
