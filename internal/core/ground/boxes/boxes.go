// Package boxes finds, among many rectangles on the ground, the few that lie near a point or along a line.
package boxes

import (
	"math"

	"github.com/nakama-plaza/plaza/matches/space"
)

// Box is a rectangle on the ground. It includes its edges.
type Box struct{ MinX, MinY, MaxX, MaxY float64 }

// Around returns the least box that holds some points.
func Around(points ...space.Vec) Box {
	b := Box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, p := range points {
		b = b.With(p)
	}
	return b
}

// With returns the least box that also holds a point.
func (b Box) With(p space.Vec) Box { return b.Join(Box{p.X, p.Y, p.X, p.Y}) }

// Join returns the least box that holds both.
func (b Box) Join(c Box) Box {
	return Box{min(b.MinX, c.MinX), min(b.MinY, c.MinY), max(b.MaxX, c.MaxX), max(b.MaxY, c.MaxY)}
}

// Grown returns the box with each side moved outward.
func (b Box) Grown(by float64) Box { return Box{b.MinX - by, b.MinY - by, b.MaxX + by, b.MaxY + by} }

// Overlaps reports whether two boxes share a point.
func (b Box) Overlaps(c Box) bool {
	return b.MinX <= c.MaxX && c.MinX <= b.MaxX && b.MinY <= c.MaxY && c.MinY <= b.MaxY
}

// Span returns where the box starts and ends on an axis: 0 for x and 1 for y.
func (b Box) Span(axis int) (low, high float64) {
	if axis == 0 {
		return b.MinX, b.MaxX
	}
	return b.MinY, b.MaxY
}

// LongAxis returns the axis on which the box is longer.
func (b Box) LongAxis() int {
	if b.MaxX-b.MinX >= b.MaxY-b.MinY {
		return 0
	}
	return 1
}

// Distance returns how far a point is from the box.
func (b Box) Distance(p space.Vec) float64 {
	x, y := max(b.MinX-p.X, p.X-b.MaxX, 0), max(b.MinY-p.Y, p.Y-b.MaxY, 0)
	return math.Sqrt(x*x + y*y)
}

// Clip returns the fractions of the way between which a line is in the box. If it misses, enter is above leave.
func (b Box) Clip(from, to space.Vec) (enter, leave float64) {
	enter, leave = Narrow(0, 1, b.MinX-from.X, b.MinX-to.X)
	enter, leave = Narrow(enter, leave, from.X-b.MaxX, to.X-b.MaxX)
	enter, leave = Narrow(enter, leave, b.MinY-from.Y, b.MinY-to.Y)
	return Narrow(enter, leave, from.Y-b.MaxY, to.Y-b.MaxY)
}

// Narrow cuts a range of fractions of a line down to the part inside a border, given how far outside it the line
// starts and ends.
func Narrow(enter, leave, start, end float64) (float64, float64) {
	switch {
	case start > 0 && end > 0:
		return 1, 0
	case start > 0:
		return max(enter, start/(start-end)), leave
	case end > 0:
		return enter, min(leave, start/(start-end))
	}
	return enter, leave
}
