package places

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

var _ space.Space = (*Space)(nil)

const (
	maxTriggerRadius = 100
	maxSpeed         = 200
	maxRoutePoints   = 1024
	maxMessageBytes  = 8 << 10
	// maxRadius reaches across any space.
	maxRadius = 400_000
)

// ID implements space.Space.
func (s *Space) ID() space.ID { return s.id }

// Props implements space.Space.
func (s *Space) Props() json.RawMessage { return bytes.Clone(s.layout.Props) }

// Done implements space.Space.
func (s *Space) Done() <-chan struct{} { return s.done }

// Spawn implements space.Space.
func (s *Space) Spawn(key string, entity space.Entity) error {
	converted, err := units.Entity(entity, clock.Now().Milliseconds())
	radius, radiusErr := units.Length("trigger radius", entity.TriggerRadius, 0, maxTriggerRadius)
	if err := errors.Join(err, radiusErr); err != nil {
		return fmt.Errorf("spawn %q: %w", key, err)
	}
	return s.offer(func(sim *avatars.Sim, _ int64) {
		if err := sim.Spawn(key, converted, radius); err != nil {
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

// Walk implements space.Space.
func (s *Space) Walk(key string, route space.Route) error {
	speed, err := units.Length("speed", route.Speed, 0.01, maxSpeed)
	if len(route.Points) == 0 || len(route.Points) > maxRoutePoints {
		err = fmt.Errorf("the route has %d points, and must have from 1 to %d", len(route.Points), maxRoutePoints)
	}
	var points []interest.Vec
	for _, point := range route.Points {
		points, err = append(points, units.Centimetres(point)), cmp.Or(err, units.Check(point))
	}
	if err != nil {
		return fmt.Errorf("walk %q: %w", key, err)
	}
	return s.offer(func(sim *avatars.Sim, now int64) { sim.Walk(now, key, points, float64(speed), route.Loop) })
}

// Near implements space.Space.
func (s *Space) Near(ctx context.Context, at space.Vec, radius float64) ([]space.Found, error) {
	centre, reach, err := sphere(at, radius)
	if err != nil {
		return nil, fmt.Errorf("near: %w", err)
	}
	return ask(ctx, s, func(sim *avatars.Sim, now int64) []space.Found { return sim.Near(now, centre, reach) })
}

func sphere(at space.Vec, radius float64) (interest.Vec, int32, error) {
	reach, err := units.Length("radius", min(radius, maxRadius), 0, maxRadius)
	return units.Centimetres(at), reach, errors.Join(err, units.Check(at))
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
	if at := units.Metres(target); !s.layout.InBounds(at) || s.rules.CheckMove == nil && !s.layout.Free(at) {
		return fmt.Errorf("teleport: %v is blocked or outside %q", to, s.layout.Name)
	}
	return s.offer(func(sim *avatars.Sim, now int64) { sim.Teleport(now, userID, target) })
}

// SetSpeed implements space.Space.
func (s *Space) SetSpeed(userID string, speed float64) error {
	converted, err := units.Length("speed", max(speed, 0), 0, maxSpeed)
	if err != nil {
		return err
	}
	if speed < 0 {
		converted = -1
	}
	return s.offer(func(sim *avatars.Sim, now int64) { sim.SetSpeed(now, userID, float64(converted)) })
}

// OpenPortal implements space.Space.
func (s *Space) OpenPortal(userID string, to space.ID, spawn string) error {
	if err := s.host.Check(to); err != nil {
		return err
	}
	if !s.host.config.Layout.Space(to.Name).HasSpawn(spawn) {
		return fmt.Errorf("%q has no spawn point %q", to.Name, spawn)
	}
	return s.offer(func(sim *avatars.Sim, _ int64) { sim.OpenPortal(userID, avatars.Passage{To: to, Spawn: spawn}) })
}

// Expel implements space.Space.
func (s *Space) Expel(userID string) {
	s.host.Expel(userID, s.id, api.Forbidden.Errorf("you were sent out of this space"))
}

// Send implements space.Space.
func (s *Space) Send(userID string, message space.Message) error {
	return s.send(message, func(sim *avatars.Sim, _ int64, m space.Message) int { return sim.Send(userID, m) })
}

// SendNear implements space.Space.
func (s *Space) SendNear(at space.Vec, radius float64, message space.Message) error {
	centre, reach, err := sphere(at, radius)
	if err != nil {
		return fmt.Errorf("send: %w", err)
	}
	return s.send(message, func(sim *avatars.Sim, now int64, m space.Message) int { return sim.SendNear(now, centre, reach, m) })
}

// SendAll implements space.Space.
func (s *Space) SendAll(message space.Message) error {
	return s.send(message, func(sim *avatars.Sim, _ int64, m space.Message) int { return sim.SendAll(m) })
}

func (s *Space) send(message space.Message, post func(*avatars.Sim, int64, space.Message) (dropped int)) error {
	if len(message.Data) > maxMessageBytes {
		return fmt.Errorf("send: the message has %d bytes, and the limit is %d", len(message.Data), maxMessageBytes)
	}
	message.Data = bytes.Clone(message.Data)
	defer s.wake.Signal()
	return s.offer(func(sim *avatars.Sim, now int64) {
		if dropped := post(sim, now, message); dropped > 0 {
			s.post.Log.Error("plaza: space %s: a message of type %d is dropped for %d players, for whom too many wait", s.id.Name, message.Type, dropped)
		}
	})
}
