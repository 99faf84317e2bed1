package layout

import (
	"math"
	"math/rand/v2"

	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	// epsilon absorbs rounding, so that a line along the seam of two areas touches both.
	epsilon = 1e-9
	// clearance is how far short of a wall a walk ends.
	clearance = 0.05
	// cornerCut is how much of a corner the straight line between two reports may cut off.
	cornerCut = 0.5
)

// Area is a polygon on the ground with a range of heights. It includes its edges and its floor, and not its ceiling.
type Area struct {
	corners  []space.Vec
	min, max space.Vec
}

func newArea(corners []space.Vec, floor, ceiling float64) *Area {
	a := &Area{corners: corners, min: corners[0], max: corners[0]}
	for _, c := range corners {
		a.min.X, a.min.Y, a.max.X, a.max.Y = min(a.min.X, c.X), min(a.min.Y, c.Y), max(a.max.X, c.X), max(a.max.Y, c.Y)
	}
	a.min.Z, a.max.Z = floor, ceiling-0.001
	return a
}

// Contains reports whether a point is in the area.
func (a *Area) Contains(p space.Vec) bool {
	if !inBox(p, a.min, a.max) {
		return false
	}
	inside := false
	from := a.corners[len(a.corners)-1]
	for _, to := range a.corners {
		if distanceToSegment(p, from, to) <= epsilon {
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
	enter, leave, ok := clipToBox(from, to, a.min, a.max)
	if !ok {
		return 0, false
	}
	way := to.Sub(from)
	if a.Contains(from.Add(way.Scale(enter))) {
		return enter, true
	}
	fraction = math.Inf(1)
	corner := a.corners[len(a.corners)-1]
	for _, next := range a.corners {
		edge, gap := next.Sub(corner), corner.Sub(from)
		// An edge that is parallel to the way is met at one of its neighbours.
		if turn := cross(way, edge); turn != 0 {
			along, onEdge := cross(gap, edge)/turn, cross(gap, way)/turn
			if along >= enter-epsilon && along <= leave+epsilon && onEdge >= -epsilon && onEdge <= 1+epsilon {
				fraction = min(fraction, along)
			}
		}
		corner = next
	}
	return fraction, !math.IsInf(fraction, 1)
}

// InBounds reports whether a point is inside the space.
func (s *Space) InBounds(p space.Vec) bool { return inBox(p, s.Min, s.Max) }

// Free reports whether an avatar can stand at a point.
func (s *Space) Free(p space.Vec) bool { return s.InBounds(p) && s.Clear(p, p) }

// Clear reports whether a straight line touches no blocked area.
func (s *Space) Clear(from, to space.Vec) bool { return s.Reach(from, to) == to && !s.blockedAt(to) }

func (s *Space) blockedAt(p space.Vec) bool {
	for _, area := range s.Blocked {
		if area.Contains(p) {
			return true
		}
	}
	return false
}

// Reach returns how far a straight line gets before a blocked area.
func (s *Space) Reach(from, to space.Vec) space.Vec {
	first := math.Inf(1)
	for _, area := range s.Blocked {
		if fraction, hit := area.Hit(from, to); hit {
			first = min(first, fraction)
		}
	}
	if math.IsInf(first, 1) {
		return to
	}
	way := to.Sub(from)
	return from.Add(way.Scale(max(0, first-clearance/max(way.Length(), clearance))))
}

// ClipToBounds returns how far a straight line from inside the space gets before it leaves.
func (s *Space) ClipToBounds(from, to space.Vec) space.Vec {
	if s.InBounds(to) {
		return to
	}
	_, leave, _ := clipToBox(from, to, s.Min, s.Max)
	return from.Add(to.Sub(from).Scale(leave))
}

// Passable reports whether an avatar can have got from one reported point to the next. Someone who walks round a
// corner reports a point on either side of it, and the line between those cuts the corner.
func (s *Space) Passable(from, to space.Vec) bool {
	if s.Clear(from, to) {
		return true
	}
	way := to.Sub(from)
	if way.X == 0 && way.Y == 0 {
		return false
	}
	aside := space.Vec{X: -way.Y, Y: way.X}.Scale(clearance / math.Hypot(way.X, way.Y))
	for _, area := range s.Blocked {
		if _, hit := area.Hit(from, to); !hit {
			continue
		}
		for _, corner := range area.corners {
			if distanceToSegment(corner, from, to) > cornerCut {
				continue
			}
			corner.Z = (from.Z + to.Z) / 2
			for _, via := range []space.Vec{corner.Add(aside), corner.Sub(aside)} {
				if s.InBounds(via) && s.Clear(from, via) && s.Clear(via, to) {
					return true
				}
			}
		}
	}
	return false
}

// PortalOn returns a portal that a straight line touches, or nil.
func (s *Space) PortalOn(from, to space.Vec) *Portal {
	for _, portal := range s.Portals {
		if _, hit := portal.Hit(from, to); hit {
			return portal
		}
	}
	return nil
}

// SpawnPoint picks a free point at the named spawn. Any other name picks among the ordinary spawns.
func (s *Space) SpawnPoint(name string, random *rand.Rand) (at space.Vec, facing float64) {
	var choices []*Spawn
	for _, spawn := range s.Spawns {
		if name != "" && spawn.Name == name {
			choices = []*Spawn{spawn}
			break
		}
		if !spawn.PortalOnly {
			choices = append(choices, spawn)
		}
	}
	spawn := choices[random.IntN(len(choices))]
	return s.PointNear(spawn.At, 0, spawn.Radius, random), spawn.Facing
}

// PointNear picks a point between two distances from a free one, with nothing in between and in no portal. If it finds
// none, it returns the one given.
func (s *Space) PointNear(centre space.Vec, least, most float64, random *rand.Rand) space.Vec {
	for range 10 {
		sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
		offset := space.Vec{X: cos, Y: sin}.Scale(least + (most-least)*math.Sqrt(random.Float64()))
		at := space.Vec{X: toCentimetre(centre.X + offset.X), Y: toCentimetre(centre.Y + offset.Y), Z: centre.Z}
		if s.InBounds(at) && s.Clear(centre, at) && s.PortalOn(at, at) == nil {
			return at
		}
	}
	return centre
}

func toCentimetre(metres float64) float64 { return math.Round(metres*100) / 100 }

func cross(a, b space.Vec) float64 { return a.X*b.Y - a.Y*b.X }

// distanceToSegment is measured on the ground.
func distanceToSegment(p, from, to space.Vec) float64 {
	way, gap := to.Sub(from), p.Sub(from)
	along := 0.0
	if square := way.X*way.X + way.Y*way.Y; square > 0 {
		along = min(max((gap.X*way.X+gap.Y*way.Y)/square, 0), 1)
	}
	return math.Hypot(gap.X-along*way.X, gap.Y-along*way.Y)
}

func inBox(p, low, high space.Vec) bool {
	return min(p.X-low.X, p.Y-low.Y, p.Z-low.Z, high.X-p.X, high.Y-p.Y, high.Z-p.Z) >= -epsilon
}

// clipToBox returns the fractions of the way between which a straight line is in a box.
func clipToBox(from, to, low, high space.Vec) (enter, leave float64, ok bool) {
	leave = 1
	for _, axis := range [...]struct{ from, to, low, high float64 }{
		{from.X, to.X, low.X, high.X}, {from.Y, to.Y, low.Y, high.Y}, {from.Z, to.Z, low.Z, high.Z},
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
