package guard

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
)

const (
	// promptTimeout is the longest that a move or a line waits for one call.
	promptTimeout = 100 * time.Millisecond
	// A call that takes longer than slowCall runs up its player's debt, by restFactor times as long as it took. While
	// that is above maxDebt, the function is not called for the player.
	slowCall   = 2 * time.Millisecond
	restFactor = 50
	maxDebt    = 4 * time.Second
)

// Prompt runs a studio's function that must answer at once. Slow calls for one player can take about a fiftieth of
// the time at most.
type Prompt struct {
	callback Callback

	mu sync.Mutex
	// clearAt is when each player's debt is paid.
	clearAt map[string]time.Duration
}

// NewPrompt returns a Prompt that logs under a name.
func NewPrompt(log Logger, name string) *Prompt {
	return &Prompt{callback: Callback{Name: name, Timeout: promptTimeout, Log: log}, clearAt: map[string]time.Duration{}}
}

// Ask returns the result of work for a player, or the fallback if that panics or is slow.
func Ask[T any](p *Prompt, userID string, fallback T, work func() T) T {
	began := clock.Now()
	if p.debt(userID, began, 0) > maxDebt {
		return fallback
	}
	value, err := Call(For(context.Background(), userID), &p.callback, func(context.Context) (T, error) { return work(), nil })
	if now := clock.Now(); now-began > slowCall && p.debt(userID, now, (now-began)*restFactor) > maxDebt {
		p.callback.Log.Error("plaza: %s is too slow, and is not called for user %s for a while", p.callback.Name, userID)
	}
	if err != nil {
		return fallback
	}
	return value
}

// debt adds to a player's debt, and returns it.
func (p *Prompt) debt(userID string, now, more time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if more > 0 {
		maps.DeleteFunc(p.clearAt, func(_ string, at time.Duration) bool { return at <= now })
		p.clearAt[userID] = max(p.clearAt[userID], now) + more
	}
	return p.clearAt[userID] - now
}
