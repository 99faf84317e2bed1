package avatars

import (
	"fmt"

	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// maxOwned bounds the entities of server code in one space.
const maxOwned = 100_000

// owned is an entity of server code.
type owned struct {
	entity interest.ID
	// trigger is named by the entity's key. With no radius it is never entered.
	trigger space.Trigger
	radius  int32
	// inside has the avatars in the trigger area, whether or not the studio was told.
	inside []*avatar
	// justBack means that those who are found inside on the next tick have not walked in.
	justBack bool
	route    *route
	// listed means that it is in Sim.active.
	listed, removed bool
	// stage is the game that has the entity. parked is then how it comes back.
	stage  *stage
	parked interest.Entity
}

// route is a walk from point to point. The leg to points[next] ends at arrival.
type route struct {
	points  []interest.Vec
	speed   float64
	loop    bool
	next    int
	arrival int64
}

// Spawn adds a checked entity of server code, in place of any other with its key.
func (s *Sim) Spawn(key string, entity interest.Entity, triggerRadius int32) error {
	if s.Remove(key); len(s.owned) >= maxOwned {
		return fmt.Errorf("cannot spawn %q: the space has %d entities already", key, maxOwned)
	}
	id, err := s.grid.Add(entity)
	must(err)
	o := &owned{entity: id, trigger: space.Trigger{Name: key}, radius: triggerRadius}
	s.owned[key], s.ownedByEntity[id] = o, o
	s.activate(o)
	return nil
}

func (s *Sim) activate(o *owned) {
	if !o.listed && (o.route != nil || o.radius > 0) {
		o.listed, s.active = true, append(s.active, o)
	}
}

// Move sets the motion of an entity of server code.
func (s *Sim) Move(key string, motion interest.Motion, jump bool) {
	o := s.owned[key]
	if o == nil {
		return
	}
	switch o.route = nil; {
	case o.stage != nil:
		o.parked.Motion = motion
	case jump:
		must(s.grid.Jump(o.entity, motion))
	default:
		must(s.grid.Move(o.entity, motion))
	}
}

// Walk sends an entity of server code along some points, at a speed in centimetres a second.
func (s *Sim) Walk(now int64, key string, points []interest.Vec, speed float64, loop bool) {
	if o := s.owned[key]; o != nil {
		o.route = &route{points: points, speed: speed, loop: loop}
		if s.activate(o); o.stage == nil {
			entity, _ := s.grid.Entity(o.entity)
			s.beginLeg(now, o, entity.Motion.At(now))
		}
	}
}

func (s *Sim) beginLeg(since int64, o *owned, from interest.Vec) {
	entity, _ := s.grid.Entity(o.entity)
	motion := interest.Motion{Position: from, Facing: entity.Motion.Facing, Since: since}
	if r := o.route; r != nil {
		motion, r.arrival = lineTo(motion, r.points[r.next], r.speed)
	}
	must(s.grid.Move(o.entity, motion))
}

// act moves an entity along its route, and reports whether it is still active.
func (s *Sim) act(now int64, o *owned) bool {
	if !o.removed && o.stage == nil {
		// One lap at most, since a route's legs can all have no length.
		for legs := 0; o.route != nil && now >= o.route.arrival && legs < len(o.route.points); legs++ {
			r := o.route
			reached := r.points[r.next]
			if r.next = (r.next + 1) % len(r.points); r.next == 0 && !r.loop {
				o.route = nil
			}
			s.beginLeg(max(r.arrival, now-maxReportAge), o, reached)
		}
	}
	o.listed = !o.removed && (o.route != nil || o.radius > 0)
	return o.listed
}

// Remove takes out an entity of server code. A game that has it keeps a copy that only its own audience sees.
func (s *Sim) Remove(key string) {
	if o := s.owned[key]; o != nil {
		s.setInside(o, nil)
		s.grid.Remove(o.entity)
		delete(s.owned, key)
		delete(s.ownedByEntity, o.entity)
		o.removed = true
	}
}
