package places

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const (
	maxInstances = 10_000
	maxKeyBytes  = 128
)

// Check refuses an id that names no space of the layout, or no instance that could be made.
func (h *Host) Check(id space.ID) error {
	switch plan := h.config.Layout.Space(id.Name); {
	case plan == nil:
		return api.NotFound.Errorf("there is no space %.64q", id.Name)
	case !plan.Instanced && id.Instance != "":
		return api.BadRequest.Errorf("the space %q has no instances", id.Name)
	case plan.Instanced && (id.Instance == "" || len(id.Instance) > maxKeyBytes || !utf8.ValidString(id.Instance) ||
		strings.ContainsFunc(id.Instance, unicode.IsControl)):
		return api.BadRequest.Errorf("an instance of %q needs a key of 1 to %d bytes of text", id.Name, maxKeyBytes)
	}
	return nil
}

// Space returns a space that is running, or nil.
func (h *Host) Space(id space.ID) *Space {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.spaces[id]
}

// Instances counts those that are open.
func (h *Host) Instances() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.spaces) - h.standing
}

// Hold returns the space of a checked id, which is made and opened if it is not running. It stays until Release.
func (h *Host) Hold(ctx context.Context, id space.ID) (*Space, error) {
	s, err := h.pin(id)
	if err != nil {
		return nil, err
	}
	s.opening.Do(func() {
		// Others may wait for this, so it does not depend on the first caller's staying.
		if s.openErr = s.open(context.WithoutCancel(ctx)); s.openErr != nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.close(s)
		}
	})
	if s.openErr != nil {
		return nil, s.openErr
	}
	return s, nil
}

func (s *Space) open(ctx context.Context) error {
	if s.id.Instance != "" {
		leasing, cancel := context.WithTimeout(ctx, callbackTimeout)
		defer cancel()
		release, err := s.host.config.Lease(leasing, s.id, s.evacuate)
		if err != nil {
			return err
		}
		s.endLease = release
	}
	if s.rules.Open == nil {
		return nil
	}
	return s.rules.open.Do(ctx, func(ctx context.Context) error { return s.rules.Open(ctx, s) })
}

// evacuate closes an instance that another world has now. Entering it again leads there.
func (s *Space) evacuate() {
	h := s.host
	h.config.Post.Log.Error("plaza: another world has taken an instance of %s, while this one could not reach the database", s.id.Name)
	occupants := append(h.book.Occupants(s.id), h.directory.SeatedIn(s.id)...)
	slices.Sort(occupants)
	for _, userID := range slices.Compact(occupants) {
		h.Expel(userID, s.id, api.Closed.Errorf("this instance has moved to another world; enter it again"))
	}
}

func (h *Host) pin(id space.ID) (*Space, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.spaces[id] == nil {
		if id.Instance != "" && len(h.spaces) >= maxInstances+h.standing {
			return nil, api.Full.Errorf("the server has as many instances as it may; try again later")
		}
		s, err := h.newSpace(id)
		if err != nil {
			return nil, err
		}
		h.spaces[id] = s
		go s.run(h.ctx)
	}
	h.spaces[id].holds++
	return h.spaces[id], nil
}

// Release ends a hold.
func (s *Space) Release() {
	s.host.mu.Lock()
	defer s.host.mu.Unlock()
	s.holds--
}

// closeIfUnused ends an instance whose Sim is empty, unless someone is on the way.
func (h *Host) closeIfUnused(s *Space) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.holds == 0 {
		h.close(s)
	}
}

func (h *Host) close(s *Space) {
	if h.spaces[s.id] == s {
		delete(h.spaces, s.id)
		close(s.done)
		if s.endLease != nil {
			s.endLease()
		}
	}
}

// Show puts a game into a space until its feed closes, and lends it those of some entities that are free. It returns
// false if the space is not running. It never waits.
func (h *Host) Show(id space.ID, feed *scene.Feed, borrowed []string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.spaces[id]
	if s != nil {
		s.holds++
		s.insist(func(sim *avatars.Sim, now int64) {
			defer s.Release()
			sim.Show(now, feed, borrowed)
		})
	}
	return s != nil
}

// Lend is Show for a game that must have all the entities. It returns them. Close the feed if it fails.
func (s *Space) Lend(ctx context.Context, feed *scene.Feed, keys []string) (map[string]interest.Entity, error) {
	var refusal error
	entities, err := ask(ctx, s, func(sim *avatars.Sim, now int64) (entities map[string]interest.Entity) {
		if entities, refusal = sim.Lendable(now, keys); refusal == nil {
			sim.Show(now, feed, keys)
		}
		return entities
	})
	if err != nil {
		return nil, err
	}
	return entities, refusal
}
