package avatars

import (
	"math"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/units"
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
	longAgo        = math.MinInt64 / 2
)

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
	// course is set while the server leads the avatar along several lines. motion is then only what others are told,
	// and only the tick may change the course.
	course *course

	// anchor is the last position that the budget has paid for.
	anchor   interest.Vec
	footing  ground.Footing
	credit   float64
	creditAt int64
	// announced is the speed in the last report. walking means that the server leads the avatar, to a target.
	announced float64
	walking   bool
}

// place stands the avatar at a point, at no cost.
func (w *walker) place(now int64, at interest.Vec, facing uint32) {
	*w = walker{terrain: w.terrain, speed: w.speed, anchor: at, footing: w.terrain.ground.Stand(units.Metres(at), now), creditAt: now}
	w.motion = interest.Motion{Position: at, Facing: facing, Since: now}
}

func (w *walker) moving() bool { return w.course != nil || w.motion.Velocity != interest.Vec{} }

func (w *walker) at(now int64) interest.Vec {
	if w.course != nil {
		return w.course.at(now)
	}
	return w.motion.At(now)
}

// advance ends the motion if its time has come.
func (w *walker) advance(now int64) {
	if w.course == nil && w.moving() && now >= w.end.Since {
		w.motion = w.end
	}
}

// pose is where the avatar stands. It reads a copy, so that the next tick still finds a walk that has ended, and
// publishes that.
func (w walker) pose(now int64) interest.Motion {
	w.advance(now)
	return interest.Motion{Position: w.at(now), Facing: w.motion.Facing}
}

// report takes a client's move, which arrived at now. It returns why the move is refused, or 0.
func (w *walker) report(now int64, reported interest.Motion) api.Correction_Reason {
	if w.advance(now); w.course != nil {
		w.halt(now)
	} else if w.walking {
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
	if reported.Since == 0 {
		reported.Since = now
	}
	reported.Since = min(max(reported.Since, now-maxReportAge), now)
	if reason := w.step(reported); reason != 0 {
		return reason
	}
	w.anchor, w.credit, w.creditAt, w.announced = reported.Position, credit-step, max(now, w.creditAt), speed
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
	if g := w.terrain.ground; g.Gravity() {
		w.follow(now, inCentimetres(g.Straight(units.Metres(w.anchor), units.Metres(target)).Points), speed)
		return
	}
	if speed = w.pace(speed); speed == 0 || target == w.motion.Position {
		return
	}
	var arrival int64
	w.walking, w.motion.Since = true, now
	// The velocity is rounded, so the line ends a little off the target.
	if w.motion, arrival = lineTo(w.motion, target, speed); w.planEnd(now, arrival) && w.terrain.passable(w.end.Position, target) {
		w.end.Position = target
	}
}

func (w *walker) pace(wanted float64) float64 {
	if wanted == 0 {
		return w.speed
	}
	return min(wanted, w.speed)
}

// follow leads an avatar that stands at the first of some points along the rest, as far as the studio allows.
func (w *walker) follow(since int64, points []interest.Vec, speed float64) {
	// The end of a line that meets a wall or an edge at a slant can round beyond it.
	if len(points) > 1 && !w.terrain.ground.Free(units.Metres(points[len(points)-1])) {
		points = points[:len(points)-1]
	}
	points, w.end = w.terrain.allowed(points), w.motion
	if speed = w.pace(speed); speed > 0 && len(points) > 1 {
		w.course, w.walking, w.end.Position = newCourse(since, points, speed), true, points[len(points)-1]
	}
}

// turn is for each tick of a course. It returns the corners that were come by.
func (w *walker) turn(now int64) (corners []interest.Vec) {
	if c := w.course; c != nil {
		var arrived bool
		if w.motion, arrived = c.turn(now, w.motion); arrived {
			w.course = nil
		}
		return c.pass(now)
	}
	return nil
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
	if w.course != nil {
		pace = w.course.speed
	}
	w.speed, w.formerSpeed, w.formerUntil = speed, former, now+maxReportAge
	return w.walking && w.moving() && pace >= min(former, speed)-1
}

// planEnd works out where the motion stops: at a deadline, or sooner at a wall. It reports whether the way is clear.
func (w *walker) planEnd(now, deadline int64) (isClear bool) {
	if !w.moving() {
		return true
	}
	from, to := w.motion.At(now), w.motion.At(deadline)
	reached, gravity := w.terrain.reach(from, to), w.terrain.ground.Gravity()
	if gravity && w.motion.Velocity.Z > 0 {
		reached = w.summit(from, reached)
	}
	if reached != to {
		deadline = now + int64(float64(deadline-now)*distance(from, reached)/distance(from, to))
	}
	w.end = interest.Motion{Position: reached, Facing: w.motion.Facing, Since: deadline}
	// One that was reported in the air is landed later, with a correction.
	if _, inAir := w.terrain.floorUnder(w.footing); gravity && !inAir {
		footing, _ := w.drift(reached)
		w.end.Position, _ = w.terrain.floorUnder(footing)
	}
	return reached == to
}

// halt stops the avatar where others see it, or with gravity on the floor there.
func (w *walker) halt(now int64) {
	w.advance(now)
	w.settle(now)
	if w.moving() || w.motion.Position != w.anchor {
		w.course = nil
		w.motion = interest.Motion{Position: w.anchor, Facing: w.motion.Facing, Since: now}
	}
}

// settle moves the anchor to where others see the avatar.
func (w *walker) settle(now int64) {
	t, at := w.terrain, w.at(now)
	// A line that grazes a wall can round into it.
	if c := w.course; c != nil && !t.ground.Free(units.Metres(at)) {
		at = c.points[c.reached(now)]
	}
	if at != w.anchor && !t.passable(at, at) {
		at = w.anchor
	}
	if t.ground.Gravity() && !w.walking {
		footing, _ := w.drift(at)
		at, _ = t.floorUnder(footing)
	}
	// A new layout may have lowered the floor under a walk.
	w.footing, _ = t.ground.Land(t.ground.Stand(units.Metres(at), longAgo), now, t.limits)
	w.charge(now, units.Centimetres(w.footing.At()))
	w.announced, w.walking = 0, false
}

// charge moves the anchor, and pays for the way. A walk can be longer than what can be saved up, so the limit applies
// after the charge.
func (w *walker) charge(now int64, to interest.Vec) {
	w.credit = min(w.creditBy(now)-groundDistance(w.anchor, to), w.maxCredit())
	w.anchor, w.creditAt = to, max(now, w.creditAt)
}

func (w *walker) creditBy(now int64) float64 {
	return w.credit + float64(max(0, now-w.creditAt))*w.speed*speedMargin/1000
}

func (w *walker) maxCredit() float64 { return w.speed * maxStall / 1000 }

func groundDistance(a, b interest.Vec) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) }

func distance(a, b interest.Vec) float64 { return math.Hypot(groundDistance(a, b), float64(a.Z-b.Z)) }

func round(value float64) int32 { return int32(math.Round(value)) }
