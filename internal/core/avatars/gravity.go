package avatars

import (
	"math"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// step checks a report against the ground and the studio, and returns why it is refused, or 0.
func (w *walker) step(reported interest.Motion) api.Correction_Reason {
	t := w.terrain
	footing, refusal := units.Step(t.ground, w.footing, reported, t.limits)
	switch {
	case refusal == api.Correction_HOVERING || refusal == api.Correction_FELL:
		w.standAt(reported.Since, footing)
	case refusal != 0:
	case !t.allows(w.anchor, reported.Position):
		return api.Correction_BLOCKED
	default:
		w.footing = footing
	}
	return refusal
}

// standAt stops the avatar where the ground has put it. The budget of distance stays as it is.
func (w *walker) standAt(now int64, footing ground.Footing) {
	w.footing, w.anchor, w.announced, w.walking, w.course = footing, units.Centimetres(footing.At()), 0, false, nil
	w.motion = interest.Motion{Position: w.anchor, Facing: w.motion.Facing, Since: now}
}

// land brings down an avatar whose player has left it in the air, and reports whether it did.
func (w *walker) land(now int64) bool {
	footing, landed := w.terrain.ground.Land(w.footing, now, w.terrain.limits)
	if landed {
		w.standAt(now, footing)
	}
	return landed
}

// floorUnder returns where an avatar would land, and whether it is in the air.
func (t terrain) floorUnder(footing ground.Footing) (_ interest.Vec, inAir bool) {
	footing, inAir = t.ground.Land(footing, math.MaxInt64/2, t.limits)
	return units.Centimetres(footing.At()), inAir
}

// drift returns the footing of an avatar that its last report's line has carried to a point. A velocity is the client's
// word, so that line gets no further than a report could.
func (w *walker) drift(to interest.Vec) (_ ground.Footing, possible bool) {
	footing, refusal := units.Step(w.terrain.ground, w.footing, interest.Motion{Position: to, Velocity: w.motion.Velocity}, w.terrain.limits)
	return footing, refusal == 0
}

// summit returns how far a line that rises gets, before it is too high or meets a floor from below.
func (w *walker) summit(from, to interest.Vec) interest.Vec {
	if _, possible := w.drift(to); possible {
		return to
	}
	for range 8 {
		middle := between(from, to, 0.5)
		if _, possible := w.drift(middle); possible {
			from = middle
		} else {
			to = middle
		}
	}
	return from
}

// refit follows a change of the ground. It ends a line before a new wall, and reports whether the avatar's place is free.
func (w *walker) refit(now int64, c change) (fits bool) {
	w.advance(now)
	g, at := w.terrain.ground, w.at(now)
	_, inAir := w.terrain.floorUnder(w.footing)
	// One in a jump or on top of a wall can be over no floor, which only a new plan makes a reason to move it.
	if p := units.Metres(at); !g.Clear(p, p) || c.newPlan && !g.Free(p) {
		return false
	}
	if w.course != nil {
		return true
	}
	if c.newPlan || !w.walking && !w.terrain.passable(w.anchor, at) {
		// It had gone by before the wall came, or its last report may now be over no floor.
		w.charge(now, at)
		w.footing = g.Stand(units.Metres(at), now)
	} else if !inAir {
		w.footing = g.Stand(units.Metres(w.anchor), now)
	}
	if end := w.motion.At(w.end.Since); w.moving() && (g.Gravity() || w.terrain.reach(at, end) != end) {
		w.planEnd(now, w.end.Since)
	}
	return true
}
