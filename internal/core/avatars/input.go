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

// staleMoveWindow is how long after a correction moves that do not mention it are taken to have been under way already,
// in milliseconds. After that they count, so a client that never sends the number still works.
const staleMoveWindow = 1000

// Current reports whether a visit has its avatar.
func (s *Sim) Current(visit rooms.Visit) bool {
	a := s.byUser[visit.UserID]
	return a != nil && a.connection != nil && a.visit.Number == visit.Number
}

// Input applies a checked message that arrived at a time. One from a visit that has ended does nothing.
func (s *Sim) Input(at int64, visit rooms.Visit, message proto.Message) {
	if !s.Current(visit) {
		return
	}
	a := s.byUser[visit.UserID]
	switch message := message.(type) {
	case *api.Ping:
		a.connection.ping, a.connection.pingedAt = message, at
	case *api.Resync:
		s.grid.Resync(a.connection.viewer)
	case *api.Emote:
		must(s.grid.Emit(&api.Event{Entity: uint32(a.entity), What: &api.Event_Emote{Emote: message.GetId()}}))
	case *api.Say:
		must(s.grid.Emit(&api.Event{Entity: uint32(a.entity), What: &api.Event_Speech{Speech: message.GetText()}}))
	default:
		if a.stage == nil {
			s.steer(at, a, message)
		}
	}
}

func (s *Sim) steer(at int64, a *avatar, message proto.Message) {
	switch message := message.(type) {
	case *api.Animate:
		s.edit(a.entity, func(d *interest.Details) { d.Anim = message.GetAnim() })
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
			s.halt(at, a)
			s.correct(at, a, reason)
		}
	}
	a.unpublished = true
}

// walk publishes an avatar's motion, and looks for a portal on its way.
func (s *Sim) walk(now int64, a *avatar) {
	if !a.unpublished && !a.walker.moving() {
		return
	}
	a.walker.advance(now)
	// Someone who pushes against a wall reports again and again, and stays where they are.
	if next, shown := a.walker.motion, s.motionOf(a); a.walker.moving() || shown.Velocity != next.Velocity ||
		shown.Position != next.Position || shown.Facing != next.Facing {
		must(s.grid.Move(a.entity, next))
	}
	from, to := units.Metres(a.trail), units.Metres(a.walker.motion.At(now))
	if portal := s.config.Layout.PortalOn(from, to); portal != nil && !a.inPortal {
		instance := cmp.Or(portal.Instance, portal.Target.InstanceFor(a.userID, s.config.Instance))
		s.offerPortal(a, portal.Name, Passage{space.ID{Name: portal.To, Instance: instance}, portal.Spawn})
	}
	s.crossTriggers(a, from, to)
	a.trail, a.inPortal, a.unpublished = units.Centimetres(to), s.config.Layout.PortalOn(to, to) != nil, false
}

func (s *Sim) offerPortal(a *avatar, name string, passage Passage) {
	a.lastPortal = &passage
	s.tell(a, api.OpPortal, &api.Portal{Name: name, Space: passage.To.Name, Instance: passage.To.Instance})
}

func (s *Sim) correct(now int64, a *avatar, reason api.Correction_Reason) {
	if c := a.connection; c != nil {
		c.corrections++
		c.correctedAt = now
		s.tell(a, api.OpCorrection, &api.Correction{Number: c.corrections, Reason: reason, Motion: s.motionOf(a).Proto()})
	}
}

func (s *Sim) answerPing(now int64, a *avatar) {
	if c := a.connection; c != nil && c.ping != nil {
		pong := &api.Pong{Echo: c.ping.GetEcho(), Time: now, Held: uint32(max(0, now-c.pingedAt)), Epoch: s.config.Epoch}
		pong.Cell, pong.Number = s.grid.LastFrame(c.viewer)
		s.tell(a, api.OpPong, pong)
		c.ping = nil
	}
}
