package avatars

import (
	"slices"

	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// announce tells the studio of an avatar that has come.
func (s *Sim) announce(a *avatar) {
	if !a.entered && s.config.Crossed != nil {
		a.entered, a.unpublished = true, true
		s.config.Crossed(a.userID, nil, true)
	}
}

// farewell tells the studio that an avatar is out of all its trigger areas, and then of the space.
func (s *Sim) farewell(a *avatar) {
	if a.entered {
		for len(a.inside) > 0 {
			s.cross(a, a.inside[0], false)
		}
		a.entered = false
		s.config.Crossed(a.userID, nil, false)
	}
}

// cross tells the studio that an avatar is inside or outside an area, unless it knows.
func (s *Sim) cross(a *avatar, trigger *space.Trigger, inside bool) {
	at := slices.Index(a.inside, trigger)
	switch {
	case !a.entered || inside == (at >= 0):
		return
	case inside:
		a.inside = append(a.inside, trigger)
	default:
		a.inside = slices.Delete(a.inside, at, at+1)
	}
	s.config.Crossed(a.userID, trigger, inside)
}

// crossTriggers follows an avatar's way through the layout's areas. One that it runs through in a tick counts too.
func (s *Sim) crossTriggers(a *avatar, from, to space.Vec) {
	if !a.entered {
		return
	}
	for _, trigger := range s.config.Layout.Triggers {
		_, touched := trigger.Hit(from, to)
		s.cross(a, &trigger.Trigger, touched)
		s.cross(a, &trigger.Trigger, touched && trigger.Contains(to))
	}
}

// sense finds the avatars in an entity's area. Those who are away or in a game are in none.
func (s *Sim) sense(now int64, o *owned) {
	if o.radius == 0 || o.stage != nil {
		return
	}
	var found []*avatar
	entity, _ := s.grid.Entity(o.entity)
	s.grid.Near(entity.Motion.At(now), o.radius, now, func(id interest.ID) {
		if a := s.byEntity[id]; a != nil && a.connection != nil {
			found = append(found, a)
		}
	})
	if o.justBack {
		o.inside, o.justBack = found, false
	}
	s.setInside(o, found)
}

func (s *Sim) setInside(o *owned, inside []*avatar) {
	for _, a := range o.inside {
		if !slices.Contains(inside, a) {
			s.cross(a, &o.trigger, false)
		}
	}
	for _, a := range inside {
		if !slices.Contains(o.inside, a) {
			s.cross(a, &o.trigger, true)
		}
	}
	o.inside = inside
}
