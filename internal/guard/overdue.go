package guard

import (
	"context"
	"fmt"
	"sync"
)

// These bound the goroutines that a callback which never returns can hold. One player's retries must not use up everyone's.
const (
	maxOverdue          = 4096
	maxOverduePerPlayer = 16
)

type playerKey struct{}

// For says on which player's behalf the callbacks under a context are called.
func For(ctx context.Context, userID string) context.Context {
	return context.WithValue(ctx, playerKey{}, userID)
}

// overdue counts the calls that were given up and have yet to return.
type overdue struct {
	mu       sync.Mutex
	all      int
	byPlayer map[string]int
}

func (o *overdue) check(userID string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.all >= maxOverdue {
		return fmt.Errorf("%d calls to it have not returned", o.all)
	}
	if userID != "" && o.byPlayer[userID] >= maxOverduePerPlayer {
		return fmt.Errorf("%d calls to it for user %s have not returned", o.byPlayer[userID], userID)
	}
	return nil
}

func (o *overdue) add(userID string, calls int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byPlayer == nil {
		o.byPlayer = map[string]int{}
	}
	o.all += calls
	if o.byPlayer[userID] += calls; o.byPlayer[userID] == 0 {
		delete(o.byPlayer, userID)
	}
}
