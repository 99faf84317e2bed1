package module

import (
	"context"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/shutdown"
)

const (
	// stopTimeout is how long a shutdown waits for a part that is stuck, since others have things to store.
	stopTimeout = 2 * time.Second
	finishPause = 100 * time.Millisecond
)

// partList has Plaza's parts in the order in which they were built.
type partList []part

type part struct {
	run    func(context.Context)
	finish func(context.Context) error
}

// add takes a part's Run, which returns once its context has ended and its goroutines have too.
func (l *partList) add(run func(context.Context)) {
	l.addFinishing(run, func(context.Context) error { return nil })
}

// addFinishing is add for a part with something to store at a shutdown, after its Run has returned. finish is called
// until it succeeds or the grace is over. A server that ends with no grace calls none, and so is like one that crashes.
func (l *partList) addFinishing(run func(context.Context), finish func(context.Context) error) {
	*l = append(*l, part{run, finish})
}

// addMatches gives the matches their place in the order: they close when the parts added after this have stopped.
func (l *partList) addMatches(stages *shutdown.Stages, awaitClosed func(context.Context)) {
	l.addFinishing(func(context.Context) {}, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, stopTimeout)
		defer cancel()
		stages.MatchesClose.Reach()
		awaitClosed(ctx)
		return nil
	})
}

// run runs all parts until ctx ends or a shutdown is asked for. It then stops them, the last first.
func (l partList) run(ctx context.Context, log guard.Logger, stages *shutdown.Stages, grace time.Duration) {
	defer stages.Done.Reach()
	defer stages.MatchesClose.Reach()
	var stops []func()
	for _, p := range l {
		stops = append(stops, start(ctx, p.run))
	}
	select {
	case <-ctx.Done():
		return
	case <-stages.Asked.Reached:
	}
	ctx, cancel := context.WithTimeout(ctx, grace-grace/20) // The rest is for saying what is lost.
	defer cancel()
	for i, p := range slices.Backward(l) {
		stops[i]()
		_ = guard.Run(log, "the shutdown", func() { // Run logs a panic.
			if err := shutdown.Insist(ctx, finishPause, func() error { return p.finish(ctx) }); err != nil {
				log.Error("plaza: not all was stored before the shutdown: %v", err)
			}
		})
	}
}

func start(ctx context.Context, run func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		run(ctx)
	}()
	return func() {
		cancel()
		select {
		case <-ended:
		case <-time.After(stopTimeout):
		}
	}
}
