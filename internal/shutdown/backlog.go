package shutdown

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
)

// overdue is how long a write may take before a match is opened for it. A round shows its result for longer.
const overdue = 200 * time.Millisecond

// Backlog keeps a match open while writes are overdue. With no match, Nakama would leave at once, and say nothing.
type Backlog struct {
	overdue atomic.Int64
	open    atomic.Bool
	wake    guard.Wake
}

// NewBacklog returns an empty Backlog.
func NewBacklog() *Backlog { return &Backlog{wake: guard.NewWake()} }

// Hold counts a write from now until release is called, once.
func (b *Backlog) Hold() (release func()) {
	timer := time.AfterFunc(overdue, func() {
		b.overdue.Add(1)
		b.wake.Signal()
	})
	return func() {
		if !timer.Stop() {
			b.overdue.Add(-1)
		}
	}
}

// Run starts that match whenever it is needed, until ctx ends.
func (b *Backlog) Run(ctx context.Context, log guard.Logger, kind match.Kind) {
	guard.Every(ctx, log, "waiting for the database", time.Second, b.wake, func() {
		if b.overdue.Load() > 0 && !b.open.Swap(true) {
			_, _ = kind.Start(ctx, &waiter{backlog: b}) // A failure is logged, and closes the handler.
		}
	})
}

// waiter is the match of a Backlog. Nobody can join it.
type waiter struct {
	backlog *Backlog
	closing sync.Once
}

func (*waiter) Open(time.Duration, match.Match) (int, string) { return 1, model.PrivateLabel }
func (*waiter) Admit(time.Duration, model.Client) error {
	return api.NoSeat.Errorf("this match has no seats")
}
func (*waiter) Depart(time.Duration, model.Client, bool) {}
func (*waiter) Receive(time.Duration, match.Input) error { return nil }
func (w *waiter) Tick(time.Duration) bool                { return w.backlog.overdue.Load() > 0 }
func (*waiter) Wake(time.Duration)                       {}
func (*waiter) Freeze(time.Duration)                     {}
func (w *waiter) Close(*api.Error)                       { w.closing.Do(func() { w.backlog.open.Store(false) }) }
func (*waiter) String() string                           { return "open so that a shutdown waits for the database" }

// Insist calls work until it succeeds or ctx ends, with a pause between, and returns its last error.
func Insist(ctx context.Context, pause time.Duration, work func() error) error {
	for {
		err := work()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}
