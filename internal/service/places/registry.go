package places

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const maxInstances = 10_000

// registry has the spaces that are running, and counts what keeps each open.
type registry struct {
	mu        sync.Mutex
	byID      map[space.ID]*Space
	instances int
}

// hold keeps a space open until Release. One that is not running is made with create, unless that is nil.
func (r *registry) hold(id space.ID, create func(space.ID) (*Space, error)) (s *Space, made bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s = r.byID[id]; s == nil {
		if create == nil || r.instances >= maxInstances && id.Instance != "" {
			return nil, false, api.Full.Errorf("the server has as many instances as it may; try again later")
		}
		if s, err = create(id); err != nil {
			return nil, false, err
		}
		if r.byID[id], made = s, true; id.Instance != "" {
			r.instances++
		}
	}
	s.holds.Add(1)
	return s, made, nil
}

func (r *registry) find(id space.ID) *Space {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byID[id]
}

func (r *registry) all() []*Space {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.byID))
}

func (r *registry) countInstances() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.instances
}

// close ends a space that nobody holds or, with force, one that could not open.
func (r *registry) close(s *Space, force bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID[s.id] == s && (force || s.holds.Load() == 0) {
		delete(r.byID, s.id)
		if s.id.Instance != "" {
			r.instances--
		}
		if close(s.loop.done); s.endLease != nil {
			s.endLease()
		}
	}
}

// Space is a running space.
type Space struct {
	id       space.ID
	rules    *rules
	loop     *loop
	level    *level
	controls *controls
	// checkMove is the studio's, or nil.
	checkMove func(userID string, from, to space.Vec) space.Vec
	// holds counts what keeps an empty space open: its rooms, callers, and the layout unless it is an instance.
	// Only the registry raises it from 0.
	holds atomic.Int32

	// opened is closed once openErr and endLease are set.
	opened   chan struct{}
	openErr  error
	endLease func()
}

// Release ends a hold.
func (s *Space) Release() { s.holds.Add(-1) }

// Lend is Places.Show for a game that must have all the entities. It returns them. Close the showing if it fails.
func (s *Space) Lend(ctx context.Context, showing *scene.Showing, keys []string) (map[string]interest.Entity, error) {
	var refusal error
	entities, err := ask(ctx, s.loop, func(sim *avatars.Sim, now int64) (entities map[string]interest.Entity) {
		if entities, refusal = sim.Entities.Lendable(now, keys); refusal == nil {
			sim.Stages.Show(now, showing, keys)
		}
		return entities
	})
	if err != nil {
		return nil, err
	}
	return entities, refusal
}

// depart ends a visit. A space that is nil has none.
func (s *Space) depart(visit rooms.Visit, dropped bool) {
	if s != nil {
		s.loop.insist(func(sim *avatars.Sim, now int64) { sim.Players.Depart(now, visit, dropped) })
	}
}
