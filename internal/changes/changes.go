// Package changes lets one part tell another whom to look at again, with neither knowing the other.
package changes

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/guard"
)

// Queue is a set of user ids that wait to be looked at. It holds each once, so it is never larger than the crowd.
type Queue struct {
	wake guard.Wake

	mu      sync.Mutex
	waiting map[string]struct{}
}

// NewQueue returns an empty queue.
func NewQueue() *Queue { return &Queue{wake: guard.NewWake(), waiting: map[string]struct{}{}} }

// Add never waits.
func (q *Queue) Add(userID string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[userID] = struct{}{}
	q.wake.Signal()
}

// Serve calls look for each user who is added, until ctx ends. A queue has one such reader.
func (q *Queue) Serve(ctx context.Context, log guard.Logger, name string, look func(userID string)) {
	guard.Every(ctx, log, name, time.Hour, q.wake, func() {
		for _, userID := range q.take() {
			look(userID)
		}
	})
}

func (q *Queue) take() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer clear(q.waiting)
	return slices.Collect(maps.Keys(q.waiting))
}
