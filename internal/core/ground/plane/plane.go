// Package plane is geometry as seen from above: it measures in x and y, and only carries heights along.
package plane

import (
	"math"

	"github.com/nakama-plaza/plaza/matches/space"
)

// Cross is positive if b points to the left of a, and negative if to the right.
func Cross(a, b space.Vec) float64 { return a.X*b.Y - a.Y*b.X }

// Dot is the dot product.
func Dot(a, b space.Vec) float64 { return a.X*b.X + a.Y*b.Y }

// Distance returns how far apart two points are.
func Distance(a, b space.Vec) float64 { return math.Sqrt((a.X-b.X)*(a.X-b.X) + (a.Y-b.Y)*(a.Y-b.Y)) }

// Same reports whether one point is exactly above or at the other.
func Same(a, b space.Vec) bool { return a.X == b.X && a.Y == b.Y }

// Between returns the point at a fraction of the way.
func Between(from, to space.Vec, fraction float64) space.Vec {
	return from.Add(to.Sub(from).Scale(fraction))
}

// Fraction returns the fraction of the way, from 0 to 1, at which a line is nearest to a point.
func Fraction(p, from, to space.Vec) float64 {
	way := to.Sub(from)
	if square := Dot(way, way); square > 0 {
		return min(max(Dot(p.Sub(from), way)/square, 0), 1)
	}
	return 0
}

// ToLine returns how far a point is from the line between two others.
func ToLine(p, from, to space.Vec) float64 {
	off := p.Sub(from).Sub(to.Sub(from).Scale(Fraction(p, from, to)))
	return math.Hypot(off.X, off.Y)
}

// LinesWithin reports whether the line from a to b comes within a distance of the line from c to d.
func LinesWithin(a, b, c, d space.Vec, distance float64) bool {
	parts := func(from, to, p, q space.Vec) bool {
		way, onLine := to.Sub(from), 1e-9*Distance(from, to)
		sideP, sideQ := Cross(way, p.Sub(from)), Cross(way, q.Sub(from))
		return min(sideP, sideQ) < -onLine && max(sideP, sideQ) > onLine
	}
	return parts(a, b, c, d) && parts(c, d, a, b) ||
		min(ToLine(a, c, d), ToLine(b, c, d), ToLine(c, a, b), ToLine(d, a, b)) <= distance
}

// Convex reports whether a polygon goes round once, counter-clockwise, with no turn to the right.
func Convex(corners []space.Vec) bool {
	turned := 0.0
	for i, at := range corners {
		in, out := at.Sub(corners[(i+len(corners)-1)%len(corners)]), corners[(i+1)%len(corners)].Sub(at)
		turn := math.Atan2(Cross(in, out), Dot(in, out))
		if turn < -1e-12 || turn > math.Pi-1e-12 {
			return false
		}
		turned += turn
	}
	return math.Abs(turned-2*math.Pi) < 1e-6
}

// Area returns a polygon's area, which is negative if it goes clockwise.
func Area(corners []space.Vec) (area float64) {
	for i := 2; i < len(corners); i++ {
		area += Cross(corners[i-1].Sub(corners[0]), corners[i].Sub(corners[0])) / 2
	}
	return area
}
