package match

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// Kind is a kind of match.
type Kind interface {
	// Start starts a match for a handler, and returns its id. If that fails, it closes the handler.
	Start(ctx context.Context, handler Handler) (matchID string, err error)
	// Running returns the handler of a match of this kind, or nil.
	Running(matchID string) Handler
}

// Launch starts one match, however many callers ask for it at once. The zero value is ready.
type Launch struct {
	chosen sync.Once
	done   chan struct{}
	id     string
	err    error
}

// MatchID starts the match if nobody has, and returns its id.
func (l *Launch) MatchID(ctx context.Context, kind Kind, handler Handler) (string, error) {
	first := false
	if l.chosen.Do(func() { first, l.done = true, make(chan struct{}) }); first {
		defer close(l.done)
		// Others may wait for this match, so it does not depend on the first caller's staying.
		l.id, l.err = kind.Start(context.WithoutCancel(ctx), handler)
	} else {
		<-l.done
	}
	return l.id, l.err
}

// Epochs are short on the wire. They start at random, so that a restart is all but sure to change them.
const epochRange = 1<<28 - 1

var (
	firstEpoch = rand.Uint32N(epochRange)
	epochs     atomic.Uint32
)

// NewEpoch returns an epoch that no other space or game has. It is never 0.
func NewEpoch() uint32 { return (firstEpoch+epochs.Add(1))%epochRange + 1 }
