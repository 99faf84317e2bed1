// Package area holds the shapes of a level, such as walls, triggers and portals, and finds those that a move touches.
package area

import (
	"math"

	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// epsilon absorbs rounding, so that a line along the seam of two areas touches both.
const epsilon = 1e-9

// Area is a polygon on the ground with a range of heights. It includes its edges and its floor, and not its ceiling.
// It never changes.
type Area struct {
	corners []space.Vec
	extent  Extent
	ceiling float64
}

// New makes an area of one or more corners, which it keeps. They may go either way round, repeat, or cross: a point is
// inside if an odd number of edges lie to one side of it. The heights may be infinite.
func New(corners []space.Vec, floor, ceiling float64) *Area {
	b := boxes.Around(corners...)
	return &Area{corners, Extent{space.Vec{X: b.MinX, Y: b.MinY, Z: floor}, space.Vec{X: b.MaxX, Y: b.MaxY, Z: ceiling - 0.001}}, ceiling}
}

// Rect makes a rectangle that has all heights.
func Rect(minX, minY, maxX, maxY float64) *Area {
	return New([]space.Vec{{X: minX, Y: minY}, {X: maxX, Y: minY}, {X: maxX, Y: maxY}, {X: minX, Y: maxY}}, math.Inf(-1), math.Inf(1))
}

// Corners returns the polygon, which the caller must not change.
func (a *Area) Corners() []space.Vec { return a.corners }

// Heights returns the floor and the ceiling.
func (a *Area) Heights() (floor, ceiling float64) { return a.extent.Min.Z, a.ceiling }

// Box returns the least rectangle that holds the area.
func (a *Area) Box() boxes.Box { return boxes.Around(a.extent.Min, a.extent.Max) }

// Contains reports whether a point is in the area.
func (a *Area) Contains(p space.Vec) bool { return a.extent.Contains(p) && a.Covers(p, epsilon) }

// Covers reports whether a point, at whatever height, is in the polygon or within a distance of it.
func (a *Area) Covers(p space.Vec, within float64) bool {
	inside := false
	from := a.corners[len(a.corners)-1]
	for _, to := range a.corners {
		if plane.ToLine(p, from, to) <= within {
			return true
		}
		if (from.Y > p.Y) != (to.Y > p.Y) && p.X < from.X+(p.Y-from.Y)/(to.Y-from.Y)*(to.X-from.X) {
			inside = !inside
		}
		from = to
	}
	return inside
}

// Hit returns the fraction of the way at which a straight line first touches the area.
func (a *Area) Hit(from, to space.Vec) (fraction float64, hit bool) {
	enter, leave, ok := a.extent.Clip(from, to)
	if !ok {
		return 0, false
	}
	if a.Contains(plane.Between(from, to, enter)) {
		return enter, true
	}
	fraction = math.Inf(1)
	way, corner := to.Sub(from), a.corners[len(a.corners)-1]
	for _, next := range a.corners {
		edge, gap := next.Sub(corner), corner.Sub(from)
		// An edge that is parallel to the way is met at one of its neighbours.
		if turn := plane.Cross(way, edge); turn != 0 {
			along, onEdge := plane.Cross(gap, edge)/turn, plane.Cross(gap, way)/turn
			if along >= enter-epsilon && along <= leave+epsilon && onEdge >= -epsilon && onEdge <= 1+epsilon {
				fraction = min(fraction, along)
			}
		}
		corner = next
	}
	return fraction, !math.IsInf(fraction, 1)
}

// Extent is a box with heights. It includes its sides.
type Extent struct{ Min, Max space.Vec }

// Contains reports whether a point is in the box.
func (e Extent) Contains(p space.Vec) bool {
	return min(p.X-e.Min.X, p.Y-e.Min.Y, p.Z-e.Min.Z, e.Max.X-p.X, e.Max.Y-p.Y, e.Max.Z-p.Z) >= -epsilon
}

// Clip returns the fractions of the way between which a straight line is in the box.
func (e Extent) Clip(from, to space.Vec) (enter, leave float64, ok bool) {
	leave = 1
	for _, axis := range [...]struct{ from, to, low, high float64 }{
		{from.X, to.X, e.Min.X, e.Max.X}, {from.Y, to.Y, e.Min.Y, e.Max.Y}, {from.Z, to.Z, e.Min.Z, e.Max.Z},
	} {
		if max(axis.from, axis.to) < axis.low-epsilon || min(axis.from, axis.to) > axis.high+epsilon {
			return 0, 0, false
		}
		if way := axis.to - axis.from; way != 0 {
			a, b := (axis.low-axis.from)/way, (axis.high-axis.from)/way
			enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		}
	}
	return enter, leave, enter <= leave+epsilon
}
