package avatars

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// venue is what all avatars of a space share.
type venue struct {
	Config
	grid    *interest.Grid
	out     Output
	viewers *viewers
}

func (v *venue) usualSpeed() float64 { return float64(round(v.Layout.Speed * 100)) }

// avatar is the one body of a user in this space. It outlives sockets and matches.
type avatar struct {
	venue  *venue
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

	areas areas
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
	mailbox     mailbox
}

func (a *avatar) connect(now int64, matchID string, visit rooms.Visit) {
	a.disconnect(now)
	v := a.venue
	viewer, err := v.grid.Watch(a.entity)
	must(err)
	a.visit, a.connection, v.viewers.byID[viewer] = visit, &connection{matchID: matchID, viewer: viewer}, a
	edit(v.grid, a.entity, func(d *interest.Details) { d.Away = false })
	a.tell(api.OpWelcome, &api.Welcome{
		Space: v.Layout.Name, Epoch: v.Epoch, Time: now, Avatar: uint32(a.entity),
		Motion: motionOf(v.grid, a.entity).Proto(), Speed: uint32(a.walker.speed), InGame: a.stage != nil, Instance: v.Instance,
	})
	a.unpublished = a.areas.enterSpace() || a.unpublished
}

func (a *avatar) disconnect(now int64) {
	if a.connection != nil {
		a.venue.grid.Unwatch(a.connection.viewer)
		delete(a.venue.viewers.byID, a.connection.viewer)
		a.connection = nil
		a.halt(now)
	}
}

func (a *avatar) gone(now int64) bool { return a.connection == nil && now >= a.awayUntil }

func (a *avatar) position(now int64, arrival rooms.Arrival) {
	spawn, facing := a.venue.Layout.SpawnPoint(arrival.Spawn, a.venue.Random)
	at := interest.Motion{Position: units.Centimetres(spawn), Facing: units.Facing(facing)}
	if former := arrival.At; former != nil && a.walker.terrain.passable(former.Position, former.Position) {
		at = *former
	} else if arrival.Beside != nil {
		at.Position = a.beside(*arrival.Beside)
	}
	a.put(now, at.Position, at.Facing)
}

// put gives the avatar a new place of its own. Being put in a portal is not stepping into it.
func (a *avatar) put(now int64, at interest.Vec, facing uint32) {
	a.trail, a.inPortal = at, a.venue.Layout.PortalOn(units.Metres(at), units.Metres(at)) != nil
	a.walker.place(now, at, facing)
	a.unpublished = true
}

// beside picks a place within a metre or two of another avatar's.
func (a *avatar) beside(other interest.Vec) interest.Vec {
	near := a.venue.Layout.PointNear(units.Metres(other), 1, 2, a.venue.Random)
	return a.walker.terrain.reach(other, units.Centimetres(near))
}

func (a *avatar) halt(now int64) {
	if a.walker.halt(now); a.stage == nil {
		must(a.venue.grid.Move(a.entity, a.walker.motion))
	}
}

// jump shows the avatar somewhere else at once, and tells its player why.
func (a *avatar) jump(now int64, to interest.Motion, reason api.Correction_Reason) {
	must(a.venue.grid.Jump(a.entity, to))
	a.correct(now, reason)
}

func (a *avatar) correct(now int64, reason api.Correction_Reason) {
	if c := a.connection; c != nil {
		c.corrections++
		c.correctedAt = now
		a.tell(api.OpCorrection, &api.Correction{Number: c.corrections, Reason: reason, Motion: motionOf(a.venue.grid, a.entity).Proto()})
	}
}

func (a *avatar) tell(op int64, message proto.Message) {
	if a.connection != nil {
		a.venue.out.Tell(a.connection.matchID, a.visit.Client, op, message)
	}
}

// staleMoveWindow is how long after a correction moves that do not mention it are taken to have been under way already,
// in milliseconds. After that they count, so a client that never sends the number still works.
const staleMoveWindow = 1000

func (a *avatar) input(at int64, message proto.Message) {
	switch grid := a.venue.grid; message := message.(type) {
	case *api.Ping:
		a.connection.ping, a.connection.pingedAt = message, at
	case *api.Resync:
		grid.Resync(a.connection.viewer)
	case *api.Emote:
		must(grid.Emit(&api.Event{Entity: uint32(a.entity), What: &api.Event_Emote{Emote: message.GetId()}}))
	case *api.Say:
		must(grid.Emit(&api.Event{Entity: uint32(a.entity), What: &api.Event_Speech{Speech: message.GetText()}}))
	default:
		if a.stage == nil {
			a.steer(at, message)
		}
	}
}

func (a *avatar) steer(at int64, message proto.Message) {
	switch message := message.(type) {
	case *api.Animate:
		edit(a.venue.grid, a.entity, func(d *interest.Details) { d.Anim = message.GetAnim() })
		return
	case *api.WalkTo:
		a.walker.walkTo(at, interest.VecFromProto(message.GetTarget()), float64(message.GetSpeed()))
	case *api.Move:
		if c := a.connection; message.GetCorrection() < c.corrections && at-c.correctedAt < staleMoveWindow {
			return
		}
		reason := a.walker.report(at, interest.Motion{
			Position: interest.VecFromProto(message.GetPosition()), Velocity: interest.VecFromProto(message.GetVelocity()),
			Facing: message.GetFacing(), Since: message.GetTime(),
		})
		if reason != 0 {
			a.halt(at)
			a.correct(at, reason)
		}
	}
	a.unpublished = true
}

// walk publishes the avatar's motion, and looks for portals and trigger areas on its way.
func (a *avatar) walk(now int64) {
	if !a.unpublished && !a.walker.moving() {
		return
	}
	v := a.venue
	a.walker.advance(now)
	// Someone who pushes against a wall reports again and again, and stays where they are.
	if next, shown := a.walker.motion, motionOf(v.grid, a.entity); a.walker.moving() || shown.Velocity != next.Velocity ||
		shown.Position != next.Position || shown.Facing != next.Facing {
		must(v.grid.Move(a.entity, next))
	}
	from, to := units.Metres(a.trail), units.Metres(a.walker.motion.At(now))
	if portal := v.Layout.PortalOn(from, to); portal != nil && !a.inPortal {
		instance := cmp.Or(portal.Instance, portal.Target.InstanceFor(a.userID, v.Instance))
		a.offerPortal(portal.Name, Passage{space.ID{Name: portal.To, Instance: instance}, portal.Spawn})
	}
	a.areas.follow(v.Layout.Triggers, from, to)
	a.trail, a.inPortal, a.unpublished = units.Centimetres(to), v.Layout.PortalOn(to, to) != nil, false
}

func (a *avatar) offerPortal(name string, passage Passage) {
	a.lastPortal = &passage
	a.tell(api.OpPortal, &api.Portal{Name: name, Space: passage.To.Name, Instance: passage.To.Instance})
}
