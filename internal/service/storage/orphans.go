package storage

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/round"
)

// Orphans are the rounds from before the restart that nobody has come back to yet.
type Orphans struct {
	checkpoints *Checkpoints
	results     *Results

	mu      sync.Mutex
	waiting map[*orphan]bool
	byUser  map[string]*orphan
}

type orphan struct {
	*round.Checkpoint
	expires  time.Duration
	claiming turn
}

// LoadOrphans reads the checkpoints that an earlier run of this world left.
func LoadOrphans(ctx context.Context, checkpoints *Checkpoints, results *Results) (*Orphans, error) {
	s := &Orphans{checkpoints: checkpoints, results: results, waiting: map[*orphan]bool{}, byUser: map[string]*orphan{}}
	left, err := checkpoints.load(ctx)
	for _, c := range left {
		o := &orphan{Checkpoint: c, expires: clock.Now(), claiming: make(turn, 1)}
		s.waiting[o] = true
		for _, seat := range c.Seats {
			if seat.UserID != "" {
				s.byUser[seat.UserID], o.expires = o, max(o.expires, clock.Now()+time.Duration(seat.Hold)*time.Millisecond)
			}
		}
	}
	return s, err
}

// Run records an aborted result for each round that nobody comes back to within its hold, until ctx ends.
func (s *Orphans) Run(ctx context.Context) {
	s.checkpoints.store.keepWriting(ctx, "abandoned games", nil, func(ctx context.Context) (err error) {
		var waiting []*orphan
		locked(&s.mu, func() { waiting = slices.Collect(maps.Keys(s.waiting)) })
		for _, o := range waiting {
			if err == nil && clock.Now() >= o.expires {
				err = s.claim(ctx, o, func(c *round.Checkpoint) { s.results.Finish(c.Aborted(api.TooFewPlayers), nil, 0) })
			}
		}
		return err
	})
}

// Awaited returns the users whom a round waits for.
func (s *Orphans) Awaited() (userIDs []string) {
	locked(&s.mu, func() { userIDs = slices.Collect(maps.Keys(s.byUser)) })
	return userIDs
}

// Claim takes the checkpoint that has a user in it, if there is one, and passes it to restore. Its other players wait
// here until that has returned.
func (s *Orphans) Claim(ctx context.Context, userID string, restore func(*round.Checkpoint)) error {
	var o *orphan
	if locked(&s.mu, func() { o = s.byUser[userID] }); o == nil {
		return nil
	}
	return s.claim(ctx, o, restore)
}

func (s *Orphans) claim(ctx context.Context, o *orphan, use func(*round.Checkpoint)) error {
	return o.claiming.take(ctx, func() error {
		var unclaimed bool
		if locked(&s.mu, func() { unclaimed = s.waiting[o] }); !unclaimed || s.checkpoints.store.worlds.Duplicate() {
			return nil
		}
		err := s.checkpoints.writeOwn(ctx, o.Checkpoint)
		if err != nil && !errors.Is(err, errNotOurs) {
			return err
		}
		defer locked(&s.mu, func() {
			delete(s.waiting, o)
			maps.DeleteFunc(s.byUser, func(_ string, other *orphan) bool { return other == o })
		})
		if err == nil {
			use(o.Checkpoint)
		}
		return nil
	})
}
