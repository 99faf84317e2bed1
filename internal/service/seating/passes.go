package seating

import (
	"context"
	"sync"

	"github.com/nakama-plaza/plaza/internal/guard"
)

// passes runs work at an interval, and whenever someone waits for it.
type passes struct {
	wake guard.Wake

	mu sync.Mutex
	// ended is closed at the end of the next pass to begin.
	ended chan struct{}
}

func startPasses(ctx context.Context, log guard.Logger, work func()) *passes {
	p := &passes{wake: guard.NewWake(), ended: make(chan struct{})}
	go guard.Every(ctx, log, "backfill", interval, p.wake, func() {
		p.mu.Lock()
		defer close(p.ended)
		p.ended = make(chan struct{})
		p.mu.Unlock()
		work()
	})
	return p
}

// next asks for a pass, and returns what is closed when that has ended.
func (p *passes) next() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wake.Signal()
	return p.ended
}
