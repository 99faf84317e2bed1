package presence

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/userid"
)

const (
	loadBatch = 50
	// retryInterval is also how often the loader looks for users whose turn has come round.
	retryInterval  = time.Second
	refreshTimeout = 2 * time.Second
)

// Loader reads the name, friends, blocks and status of those who are online.
type Loader struct {
	db      store.Store
	online  *Online
	circles *Circles
	news    *news
	names   func(ctx context.Context, userIDs ...string) (map[string]string, error)
	// loadEnded is closed, and replaced, after each load. It changes with the core, and so is under the same lock.
	loadEnded chan struct{}
}

// run loads batch after batch. Users who arrive while one is under way share the next.
func (l *Loader) run(ctx context.Context) {
	guard.Repeat(ctx, l.db.Log, "loading friends", l.online.wakeLoader, func() time.Duration {
		var userIDs []string
		if l.online.with(func(core *online.Core, now time.Duration) { userIDs = core.TakeLoads(now, loadBatch) }); userIDs == nil {
			return retryInterval
		}
		if err := l.load(ctx, userIDs); err != nil {
			l.db.Log.Warn("plaza: could not load friends, and will try again: %v", err)
			select {
			case <-ctx.Done():
			case <-time.After(retryInterval):
			}
		}
		return 0
	})
}

func (l *Loader) load(ctx context.Context, userIDs []string) (err error) {
	var names map[string]string
	var profiles map[string]*online.Profile
	// Deferred, so that even a panic leaves nobody waiting for a load that never ends.
	defer l.online.with(func(core *online.Core, now time.Duration) {
		close(l.loadEnded)
		if l.loadEnded = make(chan struct{}); err != nil || profiles == nil {
			core.LoadFailed(userIDs)
			return
		}
		for _, id := range userIDs {
			var mayPlay bool
			if profiles[id].Name, mayPlay = names[id]; !mayPlay {
				core.Evict(now, id)
				l.circles.byUser.Delete(id)
			} else if core.Loaded(now, *profiles[id]) {
				l.circles.set(profiles[id])
			}
		}
	})
	if names, err = l.names(ctx, userIDs...); err == nil {
		profiles, err = l.db.Profiles(ctx, userIDs)
	}
	return err
}

// Refresh loads some users again, who need not be online, and all whom a change of theirs concerns, on every world.
func (l *Loader) Refresh(ctx context.Context, given ...string) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	userIDs := userid.NewSet(given).Strings()
	before := map[string]*Circle{}
	for _, id := range userIDs {
		before[id] = l.circles.Of(id)
	}
	l.online.Reload(userIDs...)
	profiles, err := l.db.Profiles(ctx, userIDs)
	for id, old := range before {
		if err != nil || old == nil {
			l.news.tell(id, nil, true)
			continue
		}
		after := userid.NewSet(profiles[id].Friends)
		gained, lost := slices.DeleteFunc(after.Strings(), old.Friends.Has), slices.DeleteFunc(old.Friends.Strings(), after.Has)
		l.news.tell(id, append(gained, lost...), false)
	}
	if err == nil {
		others := l.circles.otherEnds(profiles)
		l.online.Reload(others...)
		err = l.awaitFresh(ctx, append(userIDs, others...))
	}
	if err != nil {
		return fmt.Errorf("plaza: the friends will be loaded when the database answers: %w", err)
	}
	return nil
}

// AwaitLoaded waits until a user who is online has a Circle.
func (l *Loader) AwaitLoaded(ctx context.Context, userID string) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	// A new socket has the user loaded again. If that takes long, the friends from before will do.
	if err := l.awaitFresh(ctx, []string{userID}); err != nil && l.circles.Of(userID) == nil {
		return unavailable(l.db, err)
	}
	return nil
}

// awaitFresh waits until no load is due for some users.
func (l *Loader) awaitFresh(ctx context.Context, waiting []string) error {
	for ctx.Err() == nil {
		var loadEnded <-chan struct{}
		l.online.with(func(core *online.Core, _ time.Duration) {
			waiting, loadEnded = slices.DeleteFunc(waiting, core.Fresh), l.loadEnded
		})
		if len(waiting) == 0 {
			return nil
		}
		select {
		case <-loadEnded:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
