package module

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/shutdown"
)

func TestPartsStopInReverseAndAStuckOneHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		steps, stages, log := make(chan string, 10), shutdown.New(), &nakamatest.Log{}
		var parts partList
		add := func(name string) {
			parts.addFinishing(func(ctx context.Context) { <-ctx.Done(); steps <- name + " stops" },
				func(context.Context) error { steps <- name + " finishes"; return nil })
		}
		closed := make(chan struct{})
		add("storage")
		parts.addMatches(stages, func(context.Context) { <-closed })
		parts.addFinishing(func(context.Context) { <-t.Context().Done() }, func(context.Context) error { panic("oops") })
		add("notes")
		go parts.run(t.Context(), log, stages, 10*time.Second)

		stages.Begin()
		steps <- "a match closes"
		close(closed)
		stages.End()
		close(steps)
		for _, wanted := range []string{"notes stops", "notes finishes", "a match closes", "storage stops", "storage finishes"} {
			if got := <-steps; got != wanted {
				t.Fatalf("got %q, want %q", got, wanted)
			}
		}
		if len(log.Lines("oops")) != 1 {
			t.Fatal("the panic is not logged")
		}
	})
}
