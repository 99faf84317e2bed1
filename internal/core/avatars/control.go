package avatars

import (
	"cmp"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Edit changes the details of an avatar, named by user id, or of an entity of server code.
func (s *Sim) Edit(id string, change func(*interest.Details)) {
	switch a, o := s.byUser[id], s.owned[id]; {
	case a != nil:
		s.edit(a.entity, change)
	case o == nil:
	case o.stage != nil:
		change(&o.parked.Details)
	default:
		s.edit(o.entity, change)
	}
}

// Teleport puts an avatar at a free place.
func (s *Sim) Teleport(now int64, userID string, to interest.Vec) {
	a := s.byUser[userID]
	if a == nil {
		return
	}
	s.put(now, a, to, a.walker.motion.Facing)
	if a.stage == nil {
		must(s.grid.Jump(a.entity, a.walker.motion))
		s.correct(now, a, api.Correction_TELEPORTED)
	}
}

// TeleportBeside puts an avatar next to the place of another.
func (s *Sim) TeleportBeside(now int64, userID string, other interest.Vec) {
	if a := s.byUser[userID]; a != nil {
		s.Teleport(now, userID, s.beside(a, other))
	}
}

// SetSpeed sets an avatar's top speed in centimetres a second. A negative one means the space's.
func (s *Sim) SetSpeed(now int64, userID string, speed float64) {
	if speed < 0 {
		speed = s.usualSpeed()
	}
	if a := s.byUser[userID]; a != nil && speed != a.walker.speed {
		a.walker.setSpeed(now, speed)
		a.unpublished = true
		s.tell(a, api.OpSpeed, &api.Speed{Speed: uint32(speed)})
	}
}

// OpenPortal tells a player to go elsewhere.
func (s *Sim) OpenPortal(userID string, passage Passage) {
	if a := s.byUser[userID]; a != nil {
		s.offerPortal(a, "", passage)
	}
}

// Near returns the avatars and the entities of server code within a distance of a point, nearest first.
func (s *Sim) Near(now int64, at interest.Vec, radius int32) (found []space.Found) {
	s.eachNear(now, at, radius, func(id interest.ID) {
		entity, _ := s.grid.Entity(id)
		one := space.Found{Entity: units.EntityAt(entity, now), Away: entity.Away}
		if a, o := s.byEntity[id], s.ownedByEntity[id]; a != nil {
			one.ID, one.InGame = a.userID, a.stage != nil
		} else if o != nil {
			one.ID, one.InGame, one.TriggerRadius = o.trigger.Name, o.stage != nil, float64(o.radius)/100
		} else {
			return
		}
		found = append(found, one)
	})
	away := func(f space.Found) float64 { return f.Motion.Position.Sub(units.Metres(at)).Length() }
	slices.SortFunc(found, func(a, b space.Found) int { return cmp.Or(cmp.Compare(away(a), away(b)), cmp.Compare(a.ID, b.ID)) })
	return found
}

// eachNear adds the entities that games show, which the grid files at their games' places.
func (s *Sim) eachNear(now int64, at interest.Vec, radius int32, visit func(interest.ID)) {
	s.grid.Near(at, radius, now, visit)
	for _, st := range s.stages {
		for id := range st.mirror.Shown {
			if entity, _ := s.grid.Entity(id); entity.Anchor == st.mirror.Stage() && distance(at, entity.Motion.At(now)) <= float64(radius) {
				visit(id)
			}
		}
	}
}
