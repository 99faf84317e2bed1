package avatars

import (
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const (
	// staleMoveWindow is how long after a correction moves that do not mention it are taken to have been under way
	// already, in milliseconds. After that they count, so a client that never sends the number still works.
	staleMoveWindow = 1000
	// maxSteps bounds one avatar's moves that wait for the studio's check.
	maxSteps = 256
)

// step is a Move or a WalkTo. With neither, it checks the place where the walker stands, and has another to fall back on.
type step struct {
	at       int64
	message  proto.Message
	fallback interest.Vec
}

// take changes a walker, and returns why its player must be corrected, or 0.
func (s step) take(w *walker) (reason api.Correction_Reason) {
	switch message := s.message.(type) {
	case *api.WalkTo:
		w.walkTo(s.at, interest.VecFromProto(message.GetTarget()), float64(message.GetSpeed()))
	case *api.Move:
		if reason = w.report(s.at, interest.Motion{
			Position: interest.VecFromProto(message.GetPosition()), Velocity: interest.VecFromProto(message.GetVelocity()),
			Facing: message.GetFacing(), Since: message.GetTime(),
		}); reason != 0 {
			w.halt(s.at)
		}
	default:
		if !w.terrain.passable(w.anchor, w.anchor) {
			w.place(s.at, s.fallback, w.motion.Facing)
			return api.Correction_BLOCKED
		}
	}
	return reason
}

// steps are those that wait for the studio's CheckMove. The first is taken aside, on a copy of the walker.
type steps struct {
	waiting []step
	aside   bool
	// version changes whenever the walker does otherwise, which makes the copy worthless.
	version int
}

func (s *steps) cancel() { s.waiting, s.version = nil, s.version+1 }

func (a *avatar) steer(at int64, message proto.Message) *api.Error {
	switch animate, ok := message.(*api.Animate); {
	case ok:
		edit(a.venue.grid, a.entity, func(d *interest.Details) { d.Anim = animate.GetAnim() })
	case len(a.steps.waiting) >= maxSteps:
		return api.Unavailable.Errorf("the server is still checking your earlier moves")
	case a.venue.CheckMove != nil:
		a.steps.waiting = append(a.steps.waiting, step{at: at, message: message})
		a.checkNextStep()
	default:
		if s := (step{at: at, message: message}); !a.stale(s) {
			a.tookStep(s, s.take(&a.walker))
		}
	}
	return nil
}

func (a *avatar) stale(s step) bool {
	move, ok := s.message.(*api.Move)
	return ok && move.GetCorrection() < a.connection.corrections && s.at-a.connection.correctedAt < staleMoveWindow
}

func (a *avatar) checkNextStep() {
	steps := &a.steps
	for !steps.aside && len(steps.waiting) > 0 && a.stale(steps.waiting[0]) {
		steps.waiting = steps.waiting[1:]
	}
	if steps.aside || len(steps.waiting) == 0 {
		return
	}
	v, next, trial, version := a.venue, steps.waiting[0], a.walker, steps.version
	trial.terrain, steps.aside = ground{v.Layout, v.CheckMove, a.userID}, true
	var reason api.Correction_Reason
	v.Aside(func() { reason = next.take(&trial) }, func() {
		if steps.aside = false; steps.version == version {
			trial.terrain = a.walker.terrain
			a.walker, steps.waiting = trial, steps.waiting[1:]
			a.tookStep(next, reason)
		}
		a.checkNextStep()
	})
}

func (a *avatar) tookStep(s step, reason api.Correction_Reason) {
	if a.unpublished = true; reason != 0 && a.stage == nil {
		must(a.venue.grid.Move(a.entity, a.walker.motion))
		a.correct(s.at, reason)
	}
	if s.message != nil && !a.inPortal {
		a.offer.ignore(s.at)
	}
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
		a.offer = v.offerOf(now, a.userID, portal)
		a.tell(api.OpPortal, a.offer.message())
	}
	a.areas.follow(v.Layout.Triggers, from, to)
	a.trail, a.inPortal, a.unpublished = units.Centimetres(to), v.Layout.PortalOn(to, to) != nil, false
}
