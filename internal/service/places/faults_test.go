package places_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

// wantPrompt fails unless something that a player does shows within some ticks of the fake clock.
func wantPrompt(t *testing.T, p *player, what string, act func(), shows func(*told) bool) {
	t.Helper()
	began := time.Now()
	act()
	if p.Await(what, shows); time.Since(began) > 500*time.Millisecond {
		t.Fatalf("%s took %v", what, time.Since(began))
	}
}

func TestASlowCheckMoveHarmsOnlyThoseItIsSlowFor(t *testing.T) {
	for _, delay := range []time.Duration{2 * time.Millisecond, 60 * time.Millisecond, 2 * time.Second} {
		var spared atomic.Value
		inVillage(t, withRules("yard", space.Rules{CheckMove: func(_ space.ID, userID string, _, to space.Vec) space.Vec {
			if userID != spared.Load() {
				time.Sleep(delay)
			}
			return to
		}}), func(t *testing.T, s *server) {
			defer time.Sleep(time.Minute) // The calls that were given up have yet to return.
			players := crowd(s, 70)
			ann := players[0]
			spared.Store(ann.ID)
			for _, p := range players[1:] {
				for i := range int32(10) {
					p.Move(vec{Y: i}, vec{Y: 100 + i})
				}
			}
			wantPrompt(t, ann, "her move", func() { ann.Move(vec{X: 30}, vec{}) }, func(t *told) bool { return t.Self().Motion.Position.X == 30 })
			time.Sleep(time.Second)
			for _, p := range players[1:] {
				p.Drop()
			}
			time.Sleep(50 * time.Millisecond)
			wantPrompt(t, ann, "her line", func() { ann.Say("hello") }, func(t *told) bool { return len(t.Near.Speech) == 1 })
			if len(s.Log.Lines("CheckMove of space yard")) == 0 {
				t.Fatalf("a CheckMove of %v is not named", delay)
			}
		})
	}
}

func TestCheckMoveIsAskedAboutAFormerPlace(t *testing.T) {
	var walled atomic.Bool
	inVillage(t, withRules("yard", space.Rules{CheckMove: func(_ space.ID, _ string, _, to space.Vec) space.Vec {
		if walled.Load() {
			to.Y = min(to.Y, 1)
		}
		return to
	}}), func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.WalkTo(0, 300)
		s.Restart()
		walled.Store(true)
		if ann.Reconnect(); ann.Told().Self().Motion.Position != (vec{}) {
			t.Fatalf("she is back at %v", ann.Told().Self().Motion.Position)
		}
	})
}

func TestASlowHearsHarmsOnlyThoseItIsSlowFor(t *testing.T) {
	var spared, deaf atomic.Value
	inVillage(t, module.Config{Hears: func(listenerID, _ string) bool {
		if listenerID != spared.Load() && listenerID != deaf.Load() {
			time.Sleep(time.Second)
		}
		return listenerID != deaf.Load()
	}}, func(t *testing.T, s *server) {
		defer time.Sleep(time.Minute) // The calls that were given up have yet to return.
		players := crowd(s, 30)
		ann, ben, cy := players[0], players[1], players[2]
		spared.Store(ann.ID)
		deaf.Store(cy.ID)
		wantPrompt(t, ann, "two lines", func() { ben.Say("one"); ben.Say("two") }, func(t *told) bool {
			return slices.Equal(t.Near.Speech, []string{"one", "two"})
		})
		if len(ben.Told().Near.Speech) != 2 || len(cy.Told().Near.Speech)+len(players[3].Told().Near.Speech) > 0 || len(s.Log.Lines("Config.Hears")) == 0 {
			t.Fatalf("the speaker heard %q, and the log has %q", ben.Told().Near.Speech, s.Log.Lines("Config.Hears"))
		}
	})
}

func TestAPlayersCallbacksNeverOverlapAfterATimeOut(t *testing.T) {
	var calls notes
	inVillage(t, withRules("*", space.Rules{
		Entered: func(_ context.Context, s space.Space, _ string) error {
			if _ = calls.add("entering " + s.ID().Name); s.ID().Name == "yard" {
				time.Sleep(5 * time.Second)
			}
			return calls.add("entered")
		},
		Message: func(context.Context, space.Space, string, space.Message) error { return calls.add("message") },
	}), func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.Socket.SendMatchData(ann.Told().SpaceMatch, api.OpStudio, nil)
		time.Sleep(time.Second)
		ann.Enter("garden")
		time.Sleep(10 * time.Second)
		calls.want(t, "entering yard", "entered", "message", "entering garden", "entered")
	})
}

// brittle panics instead of sending the next so many frames.
type brittle struct {
	runtime.NakamaModule
	panics atomic.Int32
}

func (b *brittle) StreamSendRaw(mode uint8, subject, subcontext, label string, message *rtapi.Envelope, to []runtime.Presence, reliable bool) error {
	if mode == api.StreamCell && b.panics.Load() > 0 {
		b.panics.Add(-1)
		panic("on purpose")
	}
	return b.NakamaModule.StreamSendRaw(mode, subject, subcontext, label, message, to, reliable)
}

func TestASpaceWhoseTickPanicsIsBuiltAnew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls notes
		config := withRules("yard", space.Rules{
			Open: func(_ context.Context, s space.Space) error {
				return s.Spawn("cat", space.Entity{Kind: "npc", TriggerRadius: 50})
			},
			Entered:        func(context.Context, space.Space, string) error { return calls.add("entered") },
			EnteredTrigger: func(context.Context, space.Space, string, space.Trigger) error { return calls.add("near") },
			LeftTrigger:    func(context.Context, space.Space, string, space.Trigger) error { return calls.add("far") },
			Left:           func(context.Context, space.Space, string) error { return calls.add("left") },
		})
		config.LayoutJSON = village
		nakama := &brittle{}
		s := plazatest.StartOn(t, nakamatest.NewDatabase(t), plazatest.Options{Plaza: config, Studio: func(s *nakamatest.Server) {
			nakama.NakamaModule, s.Nakama = s.Nakama, nakama
		}})
		ann := enter(s, "ann", "yard")
		ann.WalkTo(0, 300)
		s.Player("ben").Play("duel")
		ann.Await("the duel", func(t *told) bool { return t.Near.Status() != nil })
		epoch := ann.Told().Welcome.GetEpoch()

		nakama.panics.Store(1)
		must(t, yardOf(s).SetLook("cat", []byte("tabby")))
		awaitRemoval(ann, ann.Told().SpaceMatch, api.Unavailable)
		ann.Reconnect()
		if got := ann.Told(); got.Welcome.GetEpoch() == epoch || got.Self().Motion.Position != (vec{Y: 300}) || len(got.Near.Entities) != 4 || got.Near.Status() == nil {
			t.Fatalf("after the panic she has %v and %d entities", got.Welcome, len(got.Near.Entities))
		}
		ann.WalkTo(0, 0)
		calls.want(t, "entered", "near")

		t.Log("One that soon panics again is emptied, and its players are told.")
		nakama.panics.Store(1)
		must(t, yardOf(s).SetLook("cat", []byte("ginger")))
		awaitRemoval(ann, ann.Told().SpaceMatch, api.Internal)
		calls.want(t, "entered", "near", "far", "left")
		ann.Enter("yard")
		ann.WalkTo(0, 300)
	})
}
