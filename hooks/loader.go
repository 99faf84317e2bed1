package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/hooks/internal/presence"
	"github.com/nakama-plaza/plaza/hooks/internal/store"
)

const (
	loadBatch = 50
	saveBatch = 500
	// retryInterval is also how often the loader looks for users whose turn has come round.
	retryInterval   = time.Second
	saveInterval    = time.Second
	databaseTimeout = 10 * time.Second
	refreshTimeout  = 2 * time.Second
)

// loadAll loads batch after batch. Users who arrive while one is under way share the next.
func (f *friends) loadAll(ctx context.Context) {
	for {
		var userIDs []string
		f.with(func(core *presence.Core, now time.Duration) { userIDs = core.TakeLoads(now, loadBatch) })
		if len(userIDs) == 0 {
			return
		}
		if err := f.load(ctx, userIDs); err != nil {
			f.server.Log.Warn("plaza: could not load friends, and will try again: %v", err)
			select {
			case <-ctx.Done():
				return
			case <-time.After(retryInterval):
			}
		}
	}
}

func (f *friends) load(ctx context.Context, userIDs []string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	var profiles map[string]*store.Profile
	// Deferred, so that even a panic leaves nobody waiting for a load that never ends.
	defer f.with(func(core *presence.Core, now time.Duration) {
		close(f.loadEnded)
		if f.loadEnded = make(chan struct{}); err != nil || profiles == nil {
			core.LoadFailed(userIDs)
			return
		}
		for _, id := range userIDs {
			if core.Loaded(now, profiles[id].Profile) {
				f.blocks.Store(id, profiles[id].Blocked)
			}
		}
	})
	profiles, err = f.store.Profiles(ctx, userIDs)
	return err
}

func (f *friends) Refresh(ctx context.Context, userIDs ...string) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	waiting := make([]string, len(userIDs))
	f.with(func(core *presence.Core, _ time.Duration) {
		for i, id := range userIDs {
			waiting[i] = strings.ToLower(id)
			core.Reload(waiting[i])
		}
	})
	f.wakeLoader.Signal()
	for {
		var loadEnded <-chan struct{}
		f.with(func(core *presence.Core, _ time.Duration) {
			waiting, loadEnded = slices.DeleteFunc(waiting, core.Fresh), f.loadEnded
		})
		if len(waiting) == 0 {
			return nil
		}
		select {
		case <-loadEnded:
		case <-ctx.Done():
			return fmt.Errorf("plaza: the friends will be loaded when the database answers: %w", ctx.Err())
		}
	}
}

func (f *friends) saveAll(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	for more := true; more; {
		var times map[string]int64
		f.with(func(core *presence.Core, _ time.Duration) { times = core.Unsaved(saveBatch) })
		if len(times) == 0 {
			return
		}
		if err := f.store.SaveLastSeen(ctx, times); err != nil {
			f.server.Log.Warn("plaza: could not store last_seen, and will try again: %v", err)
			return
		}
		f.with(func(core *presence.Core, _ time.Duration) { core.Saved(times) })
		more = len(times) == saveBatch
	}
}
