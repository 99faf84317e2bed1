package avatars

import (
	"math"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Times are in milliseconds and lengths in centimetres.
const (
	// quietAfter is how long a reported motion holds. Clients report about once a second.
	quietAfter = 2500
	// maxReportAge is how far back a report's own time is believed.
	maxReportAge = 1000
	// maxStall is how much walking an avatar can save up, so that reports that arrive late and in a bunch pass.
	maxStall = 6000
	// longestStep is how much walking one report may cover, besides what the one before it announced.
	longestStep = 1500
	// speedMargin and stepSlack forgive clock drift and rounding.
	speedMargin = 1.05
	stepSlack   = 50
	// driftTolerance is how far a report may lie from the published line and still count as no change.
	driftTolerance = 30
	maxFallSpeed   = 6000
)

// terrain says where one avatar can go.
type terrain interface {
	// reach returns how far a straight line gets. If from is free, so is the result.
	reach(from, to interest.Vec) interest.Vec
	// passable reports whether one reported position can follow another.
	passable(from, to interest.Vec) bool
}

// walker checks an avatar's movement, and holds the line that others are told of.
//
// Speed is checked as a budget of distance that grows with the server's clock. So it does not matter when reports
// arrive or what times they claim: over any long stretch, nobody outruns the top speed.
type walker struct {
	terrain terrain
	// speed is the top speed, in centimetres a second.
	speed float64
	// formerSpeed still holds until formerUntil, for the reports that were under way when it was lowered.
	formerSpeed float64
	formerUntil int64

	motion interest.Motion
	// end is where and when the motion stops, if it has a velocity.
	end interest.Motion

	// anchor is the last position that the budget has paid for.
	anchor   interest.Vec
	credit   float64
	creditAt int64
	// announced is the speed in the last report. walking means that the server leads the avatar, to a target.
	announced float64
	walking   bool
}

// place stands the avatar at a point, at no cost.
func (w *walker) place(now int64, at interest.Vec, facing uint32) {
	*w = walker{terrain: w.terrain, speed: w.speed, anchor: at, creditAt: now}
	w.motion = interest.Motion{Position: at, Facing: facing, Since: now}
}

func (w *walker) moving() bool { return w.motion.Velocity != interest.Vec{} }

// advance ends the motion if its time has come.
func (w *walker) advance(now int64) {
	if w.moving() && now >= w.end.Since {
		w.motion = w.end
	}
}

// pose is where the avatar stands. It reads a copy, so that the next tick still finds a walk that has ended, and
// publishes that.
func (w walker) pose(now int64) interest.Motion {
	w.advance(now)
	return interest.Motion{Position: w.motion.At(now), Facing: w.motion.Facing}
}

// report takes a client's move, which arrived at now. It returns why the move is refused, or 0.
func (w *walker) report(now int64, reported interest.Motion) api.Correction_Reason {
	if w.advance(now); w.walking {
		w.settle(now)
	}
	if now < w.formerUntil && w.formerSpeed > w.speed {
		defer func(speed float64) { w.speed = speed }(w.speed)
		w.speed = w.formerSpeed
	}
	credit := min(w.creditBy(now), w.maxCredit())
	step, speed := groundDistance(w.anchor, reported.Position), groundDistance(interest.Vec{}, reported.Velocity)
	if step > min(credit, (w.speed*longestStep+w.announced*quietAfter)/1000)+stepSlack ||
		speed > w.speed*speedMargin+1 || math.Abs(float64(reported.Velocity.Z)) > maxFallSpeed {
		return api.Correction_TOO_FAST
	}
	if !w.terrain.passable(w.anchor, reported.Position) {
		return api.Correction_BLOCKED
	}
	w.anchor, w.credit, w.creditAt, w.announced = reported.Position, credit-step, max(now, w.creditAt), speed

	if reported.Since == 0 {
		reported.Since = now
	}
	reported.Since = min(max(reported.Since, now-maxReportAge), now)
	if !w.confirms(reported) {
		w.motion = reported
	}
	w.planEnd(reported.Since, reported.Since+quietAfter)
	return 0
}

// confirms reports whether a report only says again what others have been told.
func (w *walker) confirms(reported interest.Motion) bool {
	if reported.Velocity != w.motion.Velocity || reported.Facing != w.motion.Facing {
		return false
	}
	expected := w.motion.At(reported.Since)
	drift := math.Hypot(groundDistance(expected, reported.Position), float64(expected.Z-reported.Position.Z))
	return drift == 0 || w.moving() && drift <= driftTolerance && w.terrain.passable(reported.Position, expected)
}

// walkTo leads the avatar along a straight line, at a speed in centimetres a second, or the top speed if that is 0.
func (w *walker) walkTo(now int64, target interest.Vec, speed float64) {
	w.halt(now)
	if speed == 0 || speed > w.speed {
		speed = w.speed
	}
	if speed == 0 || target == w.motion.Position {
		return
	}
	var arrival int64
	w.walking, w.motion.Since = true, now
	// The velocity is rounded, so the line ends a little off the target.
	if w.motion, arrival = lineTo(w.motion, target, speed); w.planEnd(now, arrival) && w.terrain.passable(w.end.Position, target) {
		w.end.Position = target
	}
}

// lineTo points a motion that is at rest toward a target, and returns it with the time of its arrival.
func lineTo(motion interest.Motion, target interest.Vec, speed float64) (interest.Motion, int64) {
	from := motion.Position
	x, y, z := float64(target.X-from.X), float64(target.Y-from.Y), float64(target.Z-from.Z)
	seconds := distance(from, target) / speed
	if seconds > 0 {
		motion.Velocity = interest.Vec{X: round(x / seconds), Y: round(y / seconds), Z: round(z / seconds)}
	}
	if x != 0 || y != 0 {
		motion.Facing = uint32(round(math.Atan2(y, x)*180/math.Pi)+360) % 360
	}
	return motion, motion.Since + int64(seconds*1000)
}

// setSpeed changes the top speed. It reports whether a walk to a target is to go on at the new one, which it is unless
// it was slower than both.
func (w *walker) setSpeed(now int64, speed float64) (walkAgain bool) {
	w.advance(now)
	pace, former := distance(interest.Vec{}, w.motion.Velocity), w.speed
	w.speed, w.formerSpeed, w.formerUntil = speed, former, now+maxReportAge
	return w.walking && w.moving() && pace >= min(former, speed)-1
}

// planEnd works out where the motion stops: at a deadline, or sooner at a wall. It reports whether the way is clear.
func (w *walker) planEnd(now, deadline int64) (isClear bool) {
	if !w.moving() {
		return true
	}
	from, to := w.motion.At(now), w.motion.At(deadline)
	reached := w.terrain.reach(from, to)
	if reached != to {
		deadline = now + int64(float64(deadline-now)*distance(from, reached)/distance(from, to))
	}
	w.end = interest.Motion{Position: reached, Facing: w.motion.Facing, Since: deadline}
	return reached == to
}

// halt stops the avatar where others see it.
func (w *walker) halt(now int64) {
	w.advance(now)
	w.settle(now)
	if w.moving() || w.motion.Position != w.anchor {
		w.motion = interest.Motion{Position: w.anchor, Facing: w.motion.Facing, Since: now}
	}
}

// settle moves the anchor to where others see the avatar, and charges for the way. A walk can be longer than what can
// be saved up, so the limit applies after the charge.
func (w *walker) settle(now int64) {
	at := w.motion.At(now)
	if at != w.anchor && !w.terrain.passable(at, at) { // A line that grazes a wall can round into it.
		at = w.anchor
	}
	w.credit = min(w.creditBy(now)-groundDistance(w.anchor, at), w.maxCredit())
	w.anchor, w.creditAt, w.announced, w.walking = at, max(now, w.creditAt), 0, false
}

func (w *walker) creditBy(now int64) float64 {
	return w.credit + float64(max(0, now-w.creditAt))*w.speed*speedMargin/1000
}

func (w *walker) maxCredit() float64 { return w.speed * maxStall / 1000 }

func groundDistance(a, b interest.Vec) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) }

func distance(a, b interest.Vec) float64 { return math.Hypot(groundDistance(a, b), float64(a.Z-b.Z)) }

func round(value float64) int32 { return int32(math.Round(value)) }
