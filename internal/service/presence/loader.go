package presence

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/userid"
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
func (f *Service) loadAll(ctx context.Context) {
	for {
		var userIDs []string
		f.with(func(core *online.Core, now time.Duration) { userIDs = core.TakeLoads(now, loadBatch) })
		if len(userIDs) == 0 {
			return
		}
		if err := f.load(ctx, userIDs); err != nil {
			f.config.Post.Log.Warn("plaza: could not load friends, and will try again: %v", err)
			select {
			case <-ctx.Done():
				return
			case <-time.After(retryInterval):
			}
		}
	}
}

func (f *Service) load(ctx context.Context, userIDs []string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	var profiles map[string]*store.Profile
	// Deferred, so that even a panic leaves nobody waiting for a load that never ends.
	defer f.with(func(core *online.Core, now time.Duration) {
		close(f.loadEnded)
		if f.loadEnded = make(chan struct{}); err != nil || profiles == nil {
			core.LoadFailed(userIDs)
			return
		}
		for _, id := range userIDs {
			if core.Loaded(now, profiles[id].Profile) {
				f.cache(id, &Circle{Friends: userid.NewSet(profiles[id].Friends), Blocked: userid.NewSet(profiles[id].Blocked)})
			}
		}
	})
	profiles, err = f.store.Profiles(ctx, userIDs)
	return err
}

func (f *Service) cache(userID string, circle *Circle) {
	if old := f.Circle(userID); old == nil || !slices.Equal(old.Friends, circle.Friends) || !slices.Equal(old.Blocked, circle.Blocked) {
		f.circles.Store(userID, circle)
		f.config.FriendsChanged.Add(userID)
	}
}

func (f *Service) Refresh(ctx context.Context, given ...string) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	userIDs := userid.NewSet(given).Strings()
	before := map[string]*Circle{}
	for _, id := range userIDs {
		before[id] = f.Circle(id)
	}
	f.reload(userIDs)
	friends, err := f.readFriends(ctx, userIDs)
	for _, id := range userIDs {
		if err != nil {
			before[id] = nil
		}
		f.announceFriends(id, before[id], friends[id])
	}
	if err == nil {
		others := f.otherEnds(friends)
		f.reload(others)
		err = f.awaitFresh(ctx, append(userIDs, others...))
	}
	if err != nil {
		return fmt.Errorf("plaza: the friends will be loaded when the database answers: %w", err)
	}
	return nil
}

func (f *Service) reload(userIDs []string) {
	f.with(func(core *online.Core, _ time.Duration) {
		for _, id := range userIDs {
			core.Reload(id)
		}
	})
	f.wakeLoader.Signal()
}

// readFriends reads the friends of some users, who need not be online.
func (f *Service) readFriends(ctx context.Context, userIDs []string) (map[string]userid.Set, error) {
	profiles, err := f.store.Profiles(ctx, userIDs)
	friends := map[string]userid.Set{}
	for id, profile := range profiles {
		friends[id] = userid.NewSet(profile.Friends)
	}
	return friends, err
}

// otherEnds returns those whose cached friends no longer agree with those of some users.
func (f *Service) otherEnds(friends map[string]userid.Set) (others []string) {
	for other, circle := range f.circles.Range {
		for id, theirs := range friends {
			if circle.(*Circle).Friends.Has(id) != theirs.Has(other.(string)) {
				others = append(others, other.(string))
			}
		}
	}
	return others
}

func (f *Service) AwaitLoaded(ctx context.Context, userID string) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	// A new socket has the user loaded again. If that takes long, the friends from before will do.
	if err := f.awaitFresh(ctx, []string{userID}); err != nil && f.Circle(userID) == nil {
		return f.databaseError(err)
	}
	return nil
}

// awaitFresh waits until no load is due for some users.
func (f *Service) awaitFresh(ctx context.Context, waiting []string) error {
	for {
		var loadEnded <-chan struct{}
		f.with(func(core *online.Core, _ time.Duration) {
			waiting, loadEnded = slices.DeleteFunc(waiting, core.Fresh), f.loadEnded
		})
		if len(waiting) == 0 {
			return nil
		}
		select {
		case <-loadEnded:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (f *Service) saveAll(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	for more := true; more; {
		var times map[string]int64
		f.with(func(core *online.Core, _ time.Duration) { times = core.Unsaved(saveBatch) })
		if len(times) == 0 {
			return
		}
		if err := f.store.SaveLastSeen(ctx, times); err != nil {
			f.config.Post.Log.Warn("plaza: could not store last_seen, and will try again: %v", err)
			return
		}
		f.with(func(core *online.Core, _ time.Duration) { core.Saved(times) })
		more = len(times) == saveBatch
	}
}
