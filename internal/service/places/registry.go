package places

import (
	"maps"
	"slices"
	"sync"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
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

// close ends an instance that nobody holds or, with force, one that could not open.
func (r *registry) close(s *Space, force bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID[s.id] == s && (force || s.holds.Load() == 0) {
		delete(r.byID, s.id)
		r.instances--
		if close(s.loop.done); s.endLease != nil {
			s.endLease()
		}
	}
}
