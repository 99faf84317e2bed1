package places

import (
	"context"
	"sync/atomic"

	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Space is a running space.
type Space struct {
	id       space.ID
	rules    *rules
	loop     *loop
	controls *controls
	// holds counts what keeps an empty instance open: its rooms, and callers. Only the registry raises it from 0.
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
