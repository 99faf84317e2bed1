package ground

import (
	"math"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/mesh"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	// clearance is how far short of a wall a walk ends.
	clearance = 0.05
	// cornerCut is how much of a corner the straight line between two reports may cut off.
	cornerCut = 0.5
	// graze is how far off a mesh a line along its edge may be, once its ends are rounded to centimetres.
	graze = 0.015
)

// Free reports whether an avatar can be at a point: in bounds, in no wall or obstacle, and with gravity, over a floor.
func (g *Ground) Free(p space.Vec) bool {
	if !g.bounds.Contains(p) || !g.Clear(p, p) {
		return false
	}
	if g.surface != nil {
		return g.surface.Best(g.under(p, g.margin), mesh.None).Found()
	}
	return !g.gravity || p.Z >= g.floor-g.sink()
}

// Clear reports whether a straight line touches no wall or obstacle. It does not look at bounds or floors.
func (g *Ground) Clear(from, to space.Vec) bool {
	return g.reach(from, to) == to && !g.walls.Contains(to) && !g.obstacles.Contains(to)
}

// Trace returns how far a straight line from a free point gets, which is exactly to if nothing is in its way. It ends
// at the bounds, or 5 cm short of a wall, an obstacle or the edge of a mesh. With gravity, a line that goes well under
// the floor ends where it meets it.
func (g *Ground) Trace(from, to space.Vec) space.Vec {
	if !g.bounds.Contains(to) {
		_, leave, _ := g.bounds.Clip(from, to)
		to = plane.Between(from, to, leave)
	}
	if to = g.reach(from, to); !g.gravity {
		return to
	}
	var few [16]mesh.Mark
	marks := g.profile(few[:0], from, to)
	if len(marks) == 0 {
		return from
	}
	// A line that starts under a mesh is on the real floor, and the mesh lies that much too high.
	sunk := min(0, from.Z-marks[0].Height)
	above := func(m mesh.Mark) float64 { return plane.Between(from, to, m.Fraction).Z - m.Height - sunk }
	meets := 0.0
	for i, mark := range marks[1:] {
		if before, now := above(marks[i]), above(mark); before >= -heightTolerance && now < -heightTolerance {
			before = max(before, 0)
			meets = marks[i].Fraction + (mark.Fraction-marks[i].Fraction)*before/(before-now)
		}
		if above(mark)+sunk < -g.sink() {
			return plane.Between(from, to, meets)
		}
	}
	if end := marks[len(marks)-1].Fraction; end < 1 {
		return shortOf(from, to, end)
	}
	return to
}

// profile appends the floor's heights along a line, for as far as there is a floor. A line that starts beside a mesh
// may stay as far beside it.
func (l *level) profile(marks []mesh.Mark, from, to space.Vec) []mesh.Mark {
	if l.surface == nil {
		return append(marks, mesh.Mark{Height: l.floor}, mesh.Mark{Fraction: 1, Height: l.floor})
	}
	if start := l.surface.Best(l.under(from, l.margin), mesh.None); start.Found() {
		marks, _ = l.surface.Follow(marks, mesh.Strip{Start: start.Face, From: from, To: to, Width: start.Off + graze})
	}
	return marks
}

// reach returns how far a straight line gets before a wall or an obstacle.
func (g *Ground) reach(from, to space.Vec) space.Vec {
	if first := min(g.walls.First(from, to), g.obstacles.First(from, to)); !math.IsInf(first, 1) {
		return shortOf(from, to, first)
	}
	return to
}

func shortOf(from, to space.Vec, fraction float64) space.Vec {
	return plane.Between(from, to, max(0, fraction-clearance/max(to.Sub(from).Length(), clearance)))
}

// Passable reports whether bounds, walls and obstacles let an avatar get from one reported point to the next. Someone
// who walks round a corner reports a point on either side of it, and the line between those cuts the corner. Step
// checks this, and the floor too.
func (g *Ground) Passable(from, to space.Vec) bool {
	if !g.bounds.Contains(to) {
		return false
	}
	return g.Clear(from, to) || !plane.Same(from, to) && (g.roundCorner(g.walls, from, to) || g.roundCorner(g.obstacles, from, to))
}

// roundCorner reports whether there is a way round a near corner of one of the areas that a line touches.
func (g *Ground) roundCorner(areas area.Index, from, to space.Vec) bool {
	way := to.Sub(from)
	aside := space.Vec{X: -way.Y, Y: way.X}.Scale(clearance / math.Hypot(way.X, way.Y))
	var few [8]int
	for _, i := range areas.Touched(few[:0], from, to) {
		for _, corner := range areas.Areas()[i].Corners() {
			if plane.ToLine(corner, from, to) > cornerCut {
				continue
			}
			corner.Z = (from.Z + to.Z) / 2
			for _, via := range [...]space.Vec{corner.Add(aside), corner.Sub(aside)} {
				if g.bounds.Contains(via) && g.Clear(from, via) && g.Clear(via, to) {
					return true
				}
			}
		}
	}
	return false
}
