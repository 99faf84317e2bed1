package mesh

import (
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// onCut is how near a cut a corner counts as on it, in metres. It keeps cuts from making slivers.
const onCut = 1e-6

// Side is half of all space: the points whose dot product with Normal, of length 1, is at most Offset.
type Side struct {
	Normal space.Vec
	Offset float64
}

// beyond returns how far outside a point is.
func (s Side) beyond(p space.Vec) float64 { return s.Normal.Dot(p) - s.Offset }

// draft is a mesh while it is being changed. It leaves the packed faces alone, since other meshes share them.
type draft struct{ Mesh }

func (m *Mesh) draft() *draft {
	d := &draft{*m}
	d.changed = map[int32]Face{}
	return d
}

// own returns a face that may be written to.
func (d *draft) own(f int32) Face {
	if int(f) < len(d.boxes) {
		if _, ok := d.changed[f]; !ok {
			d.changed[f] = slices.Clone(d.Face(f))
		}
	}
	return d.Face(f)
}

func (d *draft) set(f int32, face Face) {
	if beyond := int(f) - len(d.boxes); beyond >= 0 {
		d.added[beyond].face = face
	} else {
		d.changed[f] = face
	}
}

// relink tells the neighbours across some edges, which were those of one face, that they are now those of another.
func (d *draft) relink(face Face, edges int, was, now int32) {
	for i, e := range face[:edges] {
		if e.Across != None {
			other := d.own(e.Across)
			other[other.Toward(was, face.End(i))].Across = now
		}
	}
}

func (d *draft) remove(f int32) {
	face := d.Face(f)
	d.relink(face, len(face), f, None)
	d.set(f, nil)
}

// cross returns the corner where a side's border crosses an edge, and gives the neighbour that corner too.
func (d *draft) cross(f int32, face Face, edge int, side Side) Edge {
	start, end, across := face[edge].At, face.End(edge), face[edge].Across
	fraction := side.beyond(start) / (side.beyond(start) - side.beyond(end))
	at := plane.Between(start, end, fraction)
	if across != None {
		other := d.own(across)
		i := other.Toward(f, end)
		twin := space.Vec{X: at.X, Y: at.Y, Z: plane.Between(other.End(i), other[i].At, fraction).Z}
		d.set(across, slices.Insert(other, i+1, Edge{At: twin, Across: f}))
	}
	return Edge{At: at, Across: across}
}

// split cuts a face along a side's border, and returns the parts inside and outside. Either may be None.
func (d *draft) split(f int32, side Side) (inside, outside int32) {
	face := d.Face(f)
	least, most, farthest := math.Inf(1), math.Inf(-1), 0
	for i, e := range face {
		beyond := side.beyond(e.At)
		if least = min(least, beyond); beyond > most {
			most, farthest = beyond, i
		}
	}
	if most <= onCut {
		return f, None
	}
	if least >= -onCut {
		return None, f
	}
	// The corners between before and after are outside.
	before, after := farthest, farthest
	for side.beyond(face[before].At) > onCut {
		before = face.previous(before)
	}
	for side.beyond(face[after].At) > onCut {
		after = face.Next(after)
	}
	leaves, returns := face[before], face[after]
	first, last := face.Next(after), before
	if side.beyond(leaves.At) < -onCut {
		leaves, last = d.cross(f, face, before, side), face.Next(before)
	}
	if side.beyond(returns.At) < -onCut {
		returns, first = d.cross(f, face, face.previous(after), side), after
	}
	outside = int32(d.Size())
	out := face.part(leaves, face.Next(before), after, Edge{returns.At, f, returns.Turn})
	d.added = append(d.added, addition{out, d.groupOf(f)})
	d.set(f, face.part(returns, first, last, Edge{leaves.At, outside, leaves.Turn}))
	d.relink(out, len(out)-1, f, outside)
	return f, outside
}

// part returns a new face: an edge, the edges from first up to but not including last, and another edge.
func (f Face) part(opening Edge, first, last int, closing Edge) Face {
	part := append(make(Face, 0, (last-first+len(f))%len(f)+3), opening)
	for i := first; i != last; i = f.Next(i) {
		part = append(part, f[i])
	}
	return append(part, closing)
}

// numberTurns gives a Turn to each corner of a face from which a wall starts, in all the faces around that corner.
func (d *draft) numberTurns(f int32) {
	for i := range d.Face(f) {
		if e := d.Face(f)[i]; e.Across != None || e.Turn != 0 {
			continue
		}
		d.turns++
		for at, corner := f, i; ; {
			face := d.own(at)
			face[corner].Turn = d.turns
			next := face[face.previous(corner)].Across
			if next == None {
				break
			}
			at, corner = next, d.Face(next).Toward(at, face[corner].At)
		}
	}
}
