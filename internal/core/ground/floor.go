package ground

import (
	"math"

	"github.com/nakama-plaza/plaza/internal/core/ground/mesh"
	"github.com/nakama-plaza/plaza/matches/space"
)

// How far under and over the floor an avatar's feet may be while it stands. A baked mesh lies up to two cells of its
// grid above the real floor, and smooths stairs into a slope.
const (
	meshSink  = 0.75
	meshLift  = 0.4
	flatSlack = 0.25
)

// headroom is the least height of a floor that someone can stand beneath.
const headroom = 1.5

func (l *level) sink() float64 {
	if l.surface != nil {
		return meshSink
	}
	return flatSlack
}

func (l *level) lift() float64 {
	if l.surface != nil {
		return meshLift
	}
	return flatSlack
}

// under asks for the floor that holds a point up: the nearest that is not overhead, and rather below than beside it.
func (l *level) under(p space.Vec, within float64) mesh.Query {
	return mesh.Query{Point: p, Within: within, Cost: func(at space.Vec, off float64) float64 {
		if at.Z > p.Z+l.sink() {
			return math.Inf(1)
		}
		return 2*off + math.Abs(p.Z-at.Z)
	}}
}

// nearestTo asks for the nearest ground to a point, with heights counted.
func nearestTo(p space.Vec, within float64) mesh.Query {
	return mesh.Query{Point: p, Within: within, Cost: func(at space.Vec, off float64) float64 {
		return math.Sqrt(off*off + (p.Z-at.Z)*(p.Z-at.Z))
	}}
}

// Floor returns the height of the floor under a point, on the point's storey. The top of a wall or an obstacle is a
// floor too. For a point under all floors it is that of the lowest, and ok is false only where there is none at all.
func (g *Ground) Floor(p space.Vec) (height float64, ok bool) {
	on, ok := g.onFloor(p)
	if top := g.top(p, 0); !math.IsInf(top, -1) && (!ok || top > on.Z) {
		return top, true
	}
	return on.Z, ok
}

// top returns the height of the highest wall or obstacle that a point is over, or minus infinity.
func (g *Ground) top(p space.Vec, within float64) float64 {
	p.Z += graze
	return max(g.walls.Top(p, within), g.obstacles.Top(p, within))
}

// onFloor moves a point up or down to the ground, or returns it as it is.
func (l *level) onFloor(p space.Vec) (_ space.Vec, ok bool) {
	if l.surface == nil {
		p.Z = l.floor
		return p, l.bounds.Contains(p)
	}
	spot := l.surface.Best(l.under(p, l.margin), mesh.None)
	if !spot.Found() || spot.Off > graze && p.Z <= spot.At.Z+l.sink() {
		// A point that is given no height, on a ramp, is not meant to be on the ground beside the ramp.
		if over := l.surface.Best(nearestTo(p, graze), mesh.None); over.Found() && (!spot.Found() || over.At.Z > p.Z && over.At.Z-p.Z < headroom) {
			spot = over
		}
	}
	if spot.Found() {
		p.Z = spot.At.Z
	}
	return p, spot.Found()
}

// Nearest returns the nearest point that paths may pass: on the floor, and the radius away from walls and obstacles.
// It is free, also when rounded to centimetres. ok is false if there is no such point in the level.
func (g *Ground) Nearest(p space.Vec) (_ space.Vec, ok bool) {
	if g.walkable == nil || outOfRange(p) {
		return p, false
	}
	on, _ := g.onFloor(p)
	if spot := g.walkable.Best(nearestTo(on, math.Inf(1)), mesh.None); spot.Found() {
		return spot.At, true
	}
	return p, false
}

// rounded returns a point as the wire carries it.
func rounded(p space.Vec) space.Vec {
	return space.Vec{X: math.Round(p.X*100) / 100, Y: math.Round(p.Y*100) / 100, Z: math.Round(p.Z*100) / 100}
}
