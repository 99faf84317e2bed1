package storage

import (
	"context"
	"sync"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"

	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	// At most maxCallsActive calls are under way, not counting those that have taken longer than slowCall.
	maxCallsActive = 16
	slowCall       = time.Second
	callTimeout    = 30 * time.Second
	longestRetry   = time.Minute
)

// Rewards passes each final result to the studio's OnResult, until that accepts it.
type Rewards struct {
	store    *Store
	unheard  *changes.Queue
	onResult func(context.Context, minigame.Record) error
	callback guard.Callback

	mu sync.Mutex
	// waits has the last wait of each game whose call has failed.
	waits map[string]time.Duration
}

// LoadRewards serves the queue of game ids that Results fills, and adds to it those that an earlier run left unheard.
func LoadRewards(ctx context.Context, store *Store, unheard *changes.Queue, onResult func(context.Context, minigame.Record) error) (*Rewards, error) {
	r := &Rewards{store: store, unheard: unheard, onResult: onResult, waits: map[string]time.Duration{}}
	r.callback = guard.Callback{Name: "Config.OnResult", Timeout: callTimeout, Log: store.log}
	return r, store.each(ctx, unheardCollection, func(object *nakama.StorageObject) {
		if h := (header{}); store.parse(object, &h) && h.World == store.header.World {
			unheard.Add(object.GetKey())
		}
	})
}

// Run makes the calls until ctx ends. One that is slow or fails holds up no other result.
func (r *Rewards) Run(ctx context.Context) {
	var calls sync.WaitGroup
	defer calls.Wait()
	active := make(chan struct{}, maxCallsActive)
	r.unheard.Serve(ctx, r.store.log, "calling Config.OnResult", func(gameID string) {
		select {
		case active <- struct{}{}:
			calls.Go(func() {
				giveWay := sync.OnceFunc(func() { <-active })
				defer giveWay()
				r.call(ctx, gameID, giveWay)
			})
		case <-ctx.Done():
		}
	})
}

func (r *Rewards) call(ctx context.Context, gameID string, giveWay func()) {
	err := r.hand(ctx, gameID, giveWay)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil || ctx.Err() != nil {
		delete(r.waits, gameID)
		return
	}
	r.waits[gameID] = min(max(2*r.waits[gameID], retryInterval), longestRetry)
	r.store.log.Warn("plaza: Config.OnResult failed for game %s, and is called again in %v: %v", gameID, r.waits[gameID], err)
	time.AfterFunc(r.waits[gameID], func() { r.unheard.Add(gameID) })
}

// hand passes the studio the record as it is stored.
func (r *Rewards) hand(ctx context.Context, gameID string, giveWay func()) error {
	reading, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	result, err := readResult(reading, r.store, gameID)
	if result == nil {
		return err // With no error, the record is gone or unreadable. Its marker stays for a later version.
	}
	defer time.AfterFunc(slowCall, giveWay).Stop()
	if err := r.callback.DoInTurn(ctx, gameID, func(ctx context.Context) error { return r.onResult(ctx, recordOf(result)) }); err != nil {
		return err
	}
	ctx, cancel = context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return r.store.remove(ctx, unheardCollection, gameID, "")
}
