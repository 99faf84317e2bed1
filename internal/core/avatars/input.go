package avatars

import (
	"cmp"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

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
