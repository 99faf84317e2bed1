package seating

import (
	"context"
	"sync"

	"github.com/nakama-plaza/plaza/internal/guard"
)

// passes lets callers wait for work that is done again and again.
type passes struct {
	work func(context.Context)
	wake guard.Wake

	mu sync.Mutex
	// ended is closed at the end of the next pass to begin.
	ended chan struct{}
}

func newPasses(work func(context.Context)) *passes {
	return &passes{work: work, wake: guard.NewWake(), ended: make(chan struct{})}
}

func (p *passes) run(ctx context.Context) {
	p.mu.Lock()
	defer close(p.ended)
	p.ended = make(chan struct{})
	p.mu.Unlock()
	p.work(ctx)
}

// next asks for a pass, and returns what is closed when that has ended.
func (p *passes) next() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wake.Signal()
	return p.ended
}
