package spacehost

import (
	"bytes"
	"fmt"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/matches/internal/avatars"
	"github.com/nakama-plaza/plaza/matches/internal/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

var _ space.Space = (*Space)(nil)

// Spawn implements space.Space.
func (s *Space) Spawn(key string, entity space.Entity) error {
	converted, err := units.Entity(entity, clock.Now().Milliseconds())
	if err != nil {
		return fmt.Errorf("spawn %q: %w", key, err)
	}
	return s.offer(func(sim *avatars.Sim, _ int64) {
		if err := sim.Spawn(key, converted); err != nil {
			s.post.Log.Error("plaza: space %s: %v", s.layout.Name, err)
		}
	})
}

// Move implements space.Space.
func (s *Space) Move(key string, motion space.Motion) error {
	converted, err := units.Motion(motion, clock.Now().Milliseconds())
	if err != nil {
		return fmt.Errorf("move %q: %w", key, err)
	}
	return s.offer(func(sim *avatars.Sim, _ int64) { sim.Move(key, converted, motion.Jump) })
}

// Remove implements space.Space.
func (s *Space) Remove(key string) error {
	return s.offer(func(sim *avatars.Sim, _ int64) { sim.Remove(key) })
}

// SetLook implements space.Space.
func (s *Space) SetLook(id string, look []byte) error {
	look = bytes.Clone(look)
	return s.edit(id, func(d *interest.Details) { d.Look = look })
}

// SetState implements space.Space.
func (s *Space) SetState(id string, state []byte) error {
	state = bytes.Clone(state)
	return s.edit(id, func(d *interest.Details) { d.State = state })
}

// SetAnim implements space.Space.
func (s *Space) SetAnim(id string, anim uint32) error {
	return s.edit(id, func(d *interest.Details) { d.Anim = anim })
}

func (s *Space) edit(id string, change func(*interest.Details)) error {
	var trial interest.Details
	change(&trial)
	if err := units.CheckDetails(trial); err != nil {
		return fmt.Errorf("change %q: %w", id, err)
	}
	return s.offer(func(sim *avatars.Sim, _ int64) { sim.Edit(id, change) })
}

// Teleport implements space.Space.
func (s *Space) Teleport(userID string, to space.Vec) error {
	if err := units.Check(to); err != nil {
		return fmt.Errorf("teleport: %w", err)
	}
	target := units.Centimetres(to)
	if at := units.Metres(target); !s.layout.InBounds(at) || !s.ownCheck && !s.layout.Free(at) {
		return fmt.Errorf("teleport: %v is blocked or outside %q", to, s.layout.Name)
	}
	return s.offer(func(sim *avatars.Sim, now int64) { sim.Teleport(now, userID, target) })
}
