package avatars

import (
	"math"

	"github.com/nakama-plaza/plaza/streams/interest"
)

// longestLine is how many milliseconds one published line lasts. Its velocity is rounded, so it strays up to 5 mm a second.
const longestLine = 10_000

// course is a walk along several straight lines, at one speed in centimetres a second.
type course struct {
	points []interest.Vec
	// times says when each point is reached.
	times []int64
	speed float64
	// passed is the last point that the ticks have come by.
	passed int
	// turnAt is when the published line parts from the course.
	turnAt int64
}

func newCourse(since int64, points []interest.Vec, speed float64) *course {
	c := &course{points: points, times: make([]int64, len(points)), speed: speed, turnAt: since}
	length := 0.0
	for i := range points {
		length += distance(points[max(i-1, 0)], points[i])
		c.times[i] = since + int64(math.Round(length/speed*1000))
	}
	return c
}

// reached returns the last point that is reached by a time.
func (c *course) reached(time int64) int {
	i := c.passed
	for i > 0 && c.times[i] > time {
		i--
	}
	for i+1 < len(c.times) && c.times[i+1] <= time {
		i++
	}
	return i
}

func (c *course) at(time int64) interest.Vec {
	i := c.reached(time)
	if i+1 == len(c.points) || time <= c.times[i] {
		return c.points[i]
	}
	return between(c.points[i], c.points[i+1], float64(time-c.times[i])/float64(c.times[i+1]-c.times[i]))
}

// rest returns the way that is left, from the place at a time.
func (c *course) rest(now int64) []interest.Vec {
	return append([]interest.Vec{c.at(now)}, c.points[c.reached(now)+1:]...)
}

// pass returns the points that were come by since the last call.
func (c *course) pass(now int64) []interest.Vec {
	before := c.passed
	c.passed = max(before, c.reached(now))
	return c.points[before+1 : c.passed+1]
}

// turn returns the line to publish in a tick, which is the one before unless a turn has come, and whether it is the last.
//
// A line begins at the very moment of its turn. Clients draw a little in the past, so they have it by then. A frame
// holds one line for each entity, so where several turns fall into one tick, that goes from the first to the present place.
func (c *course) turn(now int64, line interest.Motion) (_ interest.Motion, arrived bool) {
	if now < c.turnAt {
		return line, false
	}
	line = interest.Motion{Position: c.at(c.turnAt), Facing: line.Facing, Since: c.turnAt}
	next := c.reached(c.turnAt) + 1
	if next == len(c.points) {
		return line, true
	}
	c.turnAt = max(now, min(c.times[next], c.turnAt+longestLine))
	line, _ = lineTo(line, c.at(c.turnAt), distance(line.Position, c.at(c.turnAt))*1000/float64(c.turnAt-line.Since))
	return line, false
}

func between(from, to interest.Vec, fraction float64) interest.Vec {
	along := func(from, to int32) int32 { return from + round(float64(to-from)*fraction) }
	return interest.Vec{X: along(from.X, to.X), Y: along(from.Y, to.Y), Z: along(from.Z, to.Z)}
}
