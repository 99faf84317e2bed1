package avatars

import (
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// avatar is the one body of a user in this space. It outlives sockets and matches.
type avatar struct {
	userID string
	entity interest.ID
	// walker keeps the avatar's own place while a game has it.
	walker walker
	// unpublished means that an input may have changed the walker since the last tick.
	unpublished bool
	// stage is the game that controls the avatar, if any.
	stage *stage

	// visit is the latest, current or not.
	visit rooms.Visit
	// connection is nil while the player is not here. The avatar then stays until awayUntil.
	connection *connection
	awayUntil  int64

	// entered means that the studio has heard of the avatar's coming, and not of its going.
	entered bool
	// inside has the trigger areas that the avatar is in.
	inside []*space.Trigger

	// trail is how far the avatar's path has been searched for portals and trigger areas.
	trail      interest.Vec
	inPortal   bool
	lastPortal *Passage
}

// connection is what belongs to one visit.
type connection struct {
	matchID     string
	viewer      interest.ViewerID
	corrections uint32
	correctedAt int64
	ping        *api.Ping
	pingedAt    int64
	mailbox
}

// Whereabouts is what other parts may know of an avatar.
type Whereabouts struct {
	model.Outfit
	// Pose is the avatar's own place, at rest, whether or not a game has it.
	Pose interest.Motion
	// Portal is the last one that the avatar stepped into, or nil.
	Portal *Passage
}

// Passage is where a portal leads for one avatar.
type Passage struct {
	To    space.ID
	Spawn string
}

// Arrive gives a visit its avatar: the one that the user has here, or a new one at a spawn point.
func (s *Sim) Arrive(now int64, matchID string, admission rooms.Admission) {
	a := s.byUser[admission.UserID]
	switch {
	case a == nil:
		a = s.spawn(now, admission.UserID, admission.Username, admission.Arrival)
	case a.visit.Number > admission.Number:
		return
	case a.visit.Number == 0: // A stand-in has yet to get its player's own place.
		s.position(now, a, admission.Arrival)
	}
	s.disconnect(now, a)
	viewer, err := s.grid.Watch(a.entity)
	must(err)
	a.visit, a.connection, s.byViewer[viewer] = admission.Visit, &connection{matchID: matchID, viewer: viewer}, a
	s.edit(a.entity, func(d *interest.Details) { d.Away = false })
	s.tell(a, api.OpWelcome, &api.Welcome{
		Space: s.config.Layout.Name, Epoch: s.config.Epoch, Time: now, Avatar: uint32(a.entity),
		Motion: s.motionOf(a).Proto(), Speed: uint32(a.walker.speed), InGame: a.stage != nil, Instance: s.config.Instance,
	})
	s.announce(a)
}

// Depart ends a visit, and any earlier one. After a drop the avatar stays for the grace, marked away.
func (s *Sim) Depart(now int64, visit rooms.Visit, dropped bool) {
	a := s.byUser[visit.UserID]
	if a == nil || a.visit.Number > visit.Number || dropped && a.connection == nil {
		return
	}
	s.disconnect(now, a)
	a.awayUntil = now
	if dropped {
		a.awayUntil += s.config.RejoinGrace
	}
	s.edit(a.entity, func(d *interest.Details) { d.Away = dropped })
	if !dropped {
		s.farewell(a)
	}
}

// Locate finds a user's avatar, or returns nil.
func (s *Sim) Locate(now int64, userID string) *Whereabouts {
	a := s.byUser[userID]
	if a == nil {
		return nil
	}
	entity, _ := s.grid.Entity(a.entity)
	return &Whereabouts{
		Outfit: model.Outfit{Look: entity.Look, State: entity.State},
		Pose:   a.standing(now),
		Portal: a.lastPortal,
	}
}

// Places returns the own place of each player who is here or away, by user id.
func (s *Sim) Places(now int64) map[string]interest.Motion {
	places := make(map[string]interest.Motion, len(s.avatars))
	for _, a := range s.avatars {
		if a.connection != nil || now < a.awayUntil {
			places[a.userID] = a.standing(now)
		}
	}
	return places
}

// standing reads a copy of the walker, so that the next tick still finds a walk that has ended, and publishes that.
func (a *avatar) standing(now int64) interest.Motion {
	w := a.walker
	w.advance(now)
	return interest.Motion{Position: w.motion.At(now), Facing: w.motion.Facing}
}

func (s *Sim) spawn(now int64, userID, name string, arrival rooms.Arrival) *avatar {
	a := &avatar{userID: userID, walker: walker{
		terrain: ground{s.config.Layout, s.config.CheckMove, userID}, speed: s.usualSpeed(),
	}}
	s.position(now, a, arrival)
	var err error
	a.entity, err = s.grid.Add(interest.Entity{
		Kind: api.KindPlayer, UserID: userID, Name: name, Motion: a.walker.motion,
		Details: interest.Details{Look: arrival.Look, State: arrival.State},
	})
	must(err)
	s.avatars, s.byUser[userID], s.byEntity[a.entity] = append(s.avatars, a), a, a
	return a
}

func (s *Sim) usualSpeed() float64 { return float64(round(s.config.Layout.Speed * 100)) }

func (s *Sim) position(now int64, a *avatar, arrival rooms.Arrival) {
	spawn, facing := s.config.Layout.SpawnPoint(arrival.Spawn, s.config.Random)
	at := interest.Motion{Position: units.Centimetres(spawn), Facing: units.Facing(facing)}
	if former := arrival.At; former != nil && a.walker.terrain.passable(former.Position, former.Position) {
		at = *former
	} else if arrival.Beside != nil {
		at.Position = s.beside(a, *arrival.Beside)
	}
	s.put(now, a, at.Position, at.Facing)
}

// put gives an avatar a new place of its own. Being put in a portal is not stepping into it.
func (s *Sim) put(now int64, a *avatar, at interest.Vec, facing uint32) {
	a.trail, a.inPortal = at, s.config.Layout.PortalOn(units.Metres(at), units.Metres(at)) != nil
	a.walker.place(now, at, facing)
	a.unpublished = true
}

// beside picks a place for an avatar within a metre or two of another's.
func (s *Sim) beside(a *avatar, other interest.Vec) interest.Vec {
	near := s.config.Layout.PointNear(units.Metres(other), 1, 2, s.config.Random)
	return a.walker.terrain.reach(other, units.Centimetres(near))
}

func (s *Sim) disconnect(now int64, a *avatar) {
	if a.connection != nil {
		s.grid.Unwatch(a.connection.viewer)
		delete(s.byViewer, a.connection.viewer)
		a.connection = nil
		s.halt(now, a)
	}
}

func (s *Sim) halt(now int64, a *avatar) {
	if a.walker.halt(now); a.stage == nil {
		must(s.grid.Move(a.entity, a.walker.motion))
	}
}

func (s *Sim) removeIfGone(now int64, a *avatar) bool {
	if a.connection != nil || now < a.awayUntil {
		return false
	}
	if s.farewell(a); a.stage != nil {
		return false
	}
	delete(s.byEntity, a.entity)
	s.grid.Remove(a.entity)
	delete(s.byUser, a.userID)
	return true
}

func (s *Sim) motionOf(a *avatar) interest.Motion {
	entity, _ := s.grid.Entity(a.entity)
	return entity.Motion
}

func (s *Sim) edit(id interest.ID, change func(*interest.Details)) {
	if entity, ok := s.grid.Entity(id); ok {
		change(&entity.Details)
		must(s.grid.Update(id, entity.Details))
	}
}

func (s *Sim) tell(a *avatar, op int64, message proto.Message) {
	if a.connection != nil {
		s.out.Tell(a.connection.matchID, a.visit.Client, op, message)
	}
}
