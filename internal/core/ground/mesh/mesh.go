// Package mesh is walkable ground as convex faces that know their neighbours.
//
// Stitch makes a mesh from loose polygons, and Carved and Patched cut blocks out of one. Links between faces are only
// ever changed on both sides at once, and never worked out again from coordinates, so rounding cannot open a crack.
// Faces may lie above one another, since nothing but their links joins them.
//
// A Mesh never changes once it is returned, and may be read from many goroutines.
package mesh

import (
	"iter"
	"math"

	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// None stands for no face: what lies across a wall. As a region, it stands for any.
const None = -1

// Edge is a side of a face, from one corner to the next.
type Edge struct {
	// At is the corner that it starts from.
	At space.Vec
	// Across is the face on its other side, or None. That face has the same edge the other way round, perhaps a step
	// higher or lower.
	Across int32
	// Turn numbers the corner from 1, if a wall meets it: only there can a shortest path bend.
	Turn int32
}

// Face is a flat, convex polygon that goes counter-clockwise. Several of its edges may lie in one line.
type Face []Edge

// Mesh is a set of numbered faces.
type Mesh struct {
	// The packed faces hold no pointers, so that a large level costs the garbage collector nothing. Face f is
	// edges[firstEdge[f]:firstEdge[f+1]].
	edges     []Edge
	firstEdge []int32
	boxes     []boxes.Box
	groups    groups
	turns     int32
	level     bool

	// changed stands in for packed faces, and added follows them. A face that was removed is empty.
	changed map[int32]Face
	added   []addition
	// regions holds the region of each group, and loose that of each face of a group that has changed.
	regions []int32
	loose   map[int32]int32
	// regrouped lists the faces that each changed group has now.
	regrouped map[int32][]int32
}

// addition is a face that is not packed, and the group of the one that it was cut from.
type addition struct {
	face  Face
	group int32
}

// Face returns a face, which the caller must not change.
func (m *Mesh) Face(f int32) Face {
	if beyond := int(f) - len(m.boxes); beyond >= 0 {
		return m.added[beyond].face
	}
	if m.changed != nil {
		if face, ok := m.changed[f]; ok {
			return face
		}
	}
	return m.edges[m.firstEdge[f]:m.firstEdge[f+1]]
}

// All yields the faces with their numbers.
func (m *Mesh) All() iter.Seq2[int32, Face] {
	return func(yield func(int32, Face) bool) {
		for f := range int32(m.Size()) {
			if face := m.Face(f); len(face) > 0 && !yield(f, face) {
				return
			}
		}
	}
}

// Size is above the number of every face.
func (m *Mesh) Size() int { return len(m.boxes) + len(m.added) }

// Turns is the greatest Turn.
func (m *Mesh) Turns() int { return int(m.turns) }

// Level reports whether all faces lie at one height.
func (m *Mesh) Level() bool { return m.level }

// End returns the corner at which an edge ends.
func (f Face) End(edge int) space.Vec { return f[f.Next(edge)].At }

// Next returns the edge after one.
func (f Face) Next(edge int) int {
	if edge+1 == len(f) {
		return 0
	}
	return edge + 1
}

func (f Face) previous(edge int) int { return (edge + len(f) - 1) % len(f) }

// Toward returns the edge that starts at a point and leads to a neighbour.
func (f Face) Toward(neighbour int32, start space.Vec) int {
	for i := range f {
		if f[i].Across == neighbour && plane.Same(f[i].At, start) {
			return i
		}
	}
	panic("mesh: a link has only one side")
}

// Corners appends the face's corners.
func (f Face) Corners(to []space.Vec) []space.Vec {
	for _, e := range f {
		to = append(to, e.At)
	}
	return to
}

// Centre returns a point well inside the face.
func (f Face) Centre() (sum space.Vec) {
	for _, e := range f {
		sum = sum.Add(e.At)
	}
	return sum.Scale(1 / float64(len(f)))
}

func (f Face) box() boxes.Box {
	b := boxes.Around()
	for _, e := range f {
		b = b.With(e.At)
	}
	return b
}

// slope returns how much the face's plane rises for each metre of x and of y.
func (f Face) slope() space.Vec {
	var normal space.Vec
	for i := 2; i < len(f); i++ {
		a, b := f[i-1].At.Sub(f[0].At), f[i].At.Sub(f[0].At)
		normal = normal.Add(space.Vec{X: a.Y*b.Z - a.Z*b.Y, Y: a.Z*b.X - a.X*b.Z, Z: plane.Cross(a, b)})
	}
	if normal.Z <= 0 {
		return space.Vec{}
	}
	return space.Vec{X: -normal.X / normal.Z, Y: -normal.Y / normal.Z}
}

// height returns the height of the face's plane at a point, kept within the heights of its corners.
func (f Face) height(p space.Vec) float64 {
	low, high := f[0].At.Z, f[0].At.Z
	for _, e := range f {
		low, high = min(low, e.At.Z), max(high, e.At.Z)
	}
	if low == high {
		return low
	}
	return min(max(f[0].At.Z+plane.Dot(f.slope(), p.Sub(f[0].At)), low), high)
}

// closest returns the face's nearest point to p as seen from above, and how far that is.
func (f Face) closest(p space.Vec) (at space.Vec, off float64) {
	off = math.Inf(1)
	outside := false
	for i, e := range f {
		end := f.End(i)
		outside = outside || plane.Cross(end.Sub(e.At), p.Sub(e.At)) < 0
		on := plane.Between(e.At, end, plane.Fraction(p, e.At, end))
		if d := plane.Distance(p, on); d < off {
			at, off = on, d
		}
	}
	if outside {
		return at, off
	}
	return space.Vec{X: p.X, Y: p.Y, Z: f.height(p)}, 0
}
