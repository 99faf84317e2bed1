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

// abandoned is the hold of a saved seat that waits for nobody.
const abandoned = -1

// Orphans are the rounds from before the restart that nobody has come back to yet.
type Orphans struct {
	store       *Store
	checkpoints *Checkpoints
	results     *Results

	mu      sync.Mutex
	waiting map[*orphan]bool
	byUser  map[string]*orphan
}

type orphan struct {
	claiming turn
	// These belong to the lock of Orphans. The checkpoint is replaced, and never changed.
	checkpoint *round.Checkpoint
	// askedAt is start-up, or when a player last tried to claim it. Its hold counts from then.
	askedAt time.Duration
}

func (o *orphan) expired() bool {
	return !slices.ContainsFunc(o.checkpoint.Seats, func(seat round.SavedSeat) bool {
		return seat.UserID != "" && clock.Now() < o.askedAt+time.Duration(seat.Hold)*time.Millisecond
	})
}

// LoadOrphans reads the checkpoints that an earlier run of this world left.
func LoadOrphans(ctx context.Context, checkpoints *Checkpoints, results *Results) (*Orphans, error) {
	s := &Orphans{store: checkpoints.store, checkpoints: checkpoints, results: results, waiting: map[*orphan]bool{}, byUser: map[string]*orphan{}}
	left, err := checkpoints.load(ctx)
	for _, c := range left {
		o := &orphan{checkpoint: c, askedAt: clock.Now(), claiming: make(turn, 1)}
		s.waiting[o] = true
		for _, seat := range c.Seats {
			if seat.UserID != "" && seat.Hold != abandoned {
				s.abandon(seat.UserID) // They have left any earlier round for this one.
				s.byUser[seat.UserID] = o
			}
		}
	}
	return s, err
}

// Run records an aborted result for each round that nobody comes back to within its hold, until ctx ends.
func (s *Orphans) Run(ctx context.Context) {
	s.store.keepWriting(ctx, "abandoned games", nil, func(ctx context.Context) (err error) {
		var waiting []*orphan
		locked(&s.mu, func() { waiting = slices.Collect(maps.Keys(s.waiting)) })
		for _, o := range waiting {
			var expired bool
			if locked(&s.mu, func() { expired = o.expired() }); expired && err == nil && !s.store.worlds.Duplicate() {
				err = s.claim(ctx, o, s.abort)
			}
		}
		return err
	})
}

func (s *Orphans) abort(c *round.Checkpoint) error {
	ending := c.Aborted(api.TooFewPlayers)
	ending.Concerned = slices.DeleteFunc(ending.Concerned, func(userID string) bool {
		return slices.ContainsFunc(c.Seats, func(seat round.SavedSeat) bool { return seat.UserID == userID && seat.Hold == abandoned })
	})
	s.results.Finish(ending, nil, 0)
	return nil
}

// Awaited returns the users whom a round waits for.
func (s *Orphans) Awaited() (userIDs []string) {
	locked(&s.mu, func() { userIDs = slices.Collect(maps.Keys(s.byUser)) })
	return userIDs
}

// abandon is for a user who has taken a new seat. Their round stops waiting for them, after further restarts too.
func (s *Orphans) abandon(userID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.byUser[userID]
	if o == nil || s.store.worlds.Duplicate() {
		return
	}
	delete(s.byUser, userID)
	c := *o.checkpoint
	c.Seats = slices.Clone(c.Seats)
	for i, seat := range c.Seats {
		if seat.UserID == userID {
			c.Seats[i].Hold = abandoned
		}
	}
	o.checkpoint = &c
	s.checkpoints.Save(&c)
}

// dropErased takes the users who are erased out of every round.
func (s *Orphans) dropErased() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byUser, func(userID string, _ *orphan) bool { return s.store.erased.has(userID) })
	for o := range s.waiting {
		if c := s.store.erased.fromCheckpoint(o.checkpoint); c != o.checkpoint && !s.store.worlds.Duplicate() {
			o.checkpoint = c
			s.checkpoints.Save(c)
		}
	}
}

// Claim takes the checkpoint that has a user in it, if there is one, and passes it to restore. Its other players wait
// here until that has returned. After an error it can be claimed again.
func (s *Orphans) Claim(ctx context.Context, userID string, restore func(*round.Checkpoint) error) error {
	var o *orphan
	locked(&s.mu, func() {
		if o = s.byUser[userID]; o != nil {
			o.askedAt = clock.Now()
		}
	})
	if o == nil {
		return nil
	} else if s.store.worlds.Duplicate() {
		return errNotOurs
	}
	return s.claim(ctx, o, restore)
}

func (s *Orphans) claim(ctx context.Context, o *orphan, use func(*round.Checkpoint) error) error {
	return o.claiming.take(ctx, func() error {
		var c *round.Checkpoint
		var unclaimed bool
		if locked(&s.mu, func() { c, unclaimed = o.checkpoint, s.waiting[o] }); !unclaimed {
			return nil
		}
		err := s.checkpoints.adopt(ctx, c)
		if err == nil {
			err = use(c)
		}
		if err != nil && !errors.Is(err, errNotOurs) && !errors.Is(err, errEnded) {
			return err
		}
		locked(&s.mu, func() {
			delete(s.waiting, o)
			maps.DeleteFunc(s.byUser, func(_ string, other *orphan) bool { return other == o })
		})
		return nil
	})
}
