package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Lengths are in metres.
const (
	// MaxStep is the greatest difference in height over which two faces that meet are joined.
	MaxStep = 0.5
	// weld is how near two corners count as one, and seam how near an edge a corner counts as on it.
	weld = 0.002
	seam = 0.01
	// flatness is how far from one plane the corners of a face may lie.
	flatness = 0.001
	// maxStacked is how many faces may share an edge as seen from above, and so how many storeys there may be.
	maxStacked = 256
	// maxMerged keeps merged faces small enough to be quick to look at.
	maxMerged = 24
)

// FaceError is a polygon that cannot be used.
type FaceError struct {
	// Face is its place in the list, from 0.
	Face   int
	Reason string
}

func (e *FaceError) Error() string { return fmt.Sprintf("face %d %s", e.Face+1, e.Reason) }

// Rect returns a mesh of one level face.
func Rect(b boxes.Box, height float64) *Mesh {
	d := new(Mesh).draft()
	if b.MinX < b.MaxX && b.MinY < b.MaxY {
		d.add([]space.Vec{
			{X: b.MinX, Y: b.MinY, Z: height}, {X: b.MaxX, Y: b.MinY, Z: height}, {X: b.MaxX, Y: b.MaxY, Z: height}, {X: b.MinX, Y: b.MaxY, Z: height},
		})
		d.numberTurns(0)
	}
	return d.pack()
}

// Stitch joins polygons into a mesh wherever their edges run together. They may be concave or bent, go either way
// round, and meet in the middle of an edge. Those that repeat another, or have no area as seen from above, add nothing.
func Stitch(polygons [][]space.Vec) (*Mesh, error) {
	loose, source := tidy(polygons)
	if f, ok := loose.link(); !ok {
		return nil, &FaceError{source[f], fmt.Sprintf("shares an edge with more than %d others", maxStacked)}
	}
	junctions, d := loose.junctions(), new(Mesh).draft()
	for f, face := range loose.All() {
		pieces, reason := convexPieces(face.with(junctions[f]))
		if reason != "" {
			// A sliver can fold over when it takes in its neighbours' corners.
			pieces, reason = convexPieces(face.Corners(nil))
		}
		if reason != "" {
			return nil, &FaceError{source[f], reason}
		}
		for _, piece := range pieces {
			d.add(piece)
		}
	}
	d.link()
	d.merge()
	for f := range d.All() {
		d.numberTurns(f)
	}
	return d.pack(), nil
}

func (d *draft) add(corners []space.Vec) {
	face := make(Face, len(corners))
	for i, at := range corners {
		face[i] = Edge{At: at, Across: None}
	}
	d.added = append(d.added, addition{face: face})
}

// welder moves each corner to the first that was seen near it as seen from above, and onto the grid.
type welder map[[2]int32][]space.Vec

func (w welder) place(p space.Vec) space.Vec {
	cell := func(v float64) int32 { return int32(math.Floor(v / (8 * weld))) }
	for x := cell(p.X - weld); x <= cell(p.X+weld); x++ {
		for y := cell(p.Y - weld); y <= cell(p.Y+weld); y++ {
			for _, known := range w[[2]int32{x, y}] {
				if plane.Distance(known, p) <= weld {
					return space.Vec{X: known.X, Y: known.Y, Z: p.Z}
				}
			}
		}
	}
	p.X, p.Y = math.Round(p.X*perMetre)/perMetre, math.Round(p.Y*perMetre)/perMetre
	key := [2]int32{cell(p.X), cell(p.Y)}
	w[key] = append(w[key], p)
	return p
}

// tidy returns the polygons that count, welded and counter-clockwise but not yet convex, and their places in the list.
func tidy(polygons [][]space.Vec) (d *draft, source []int) {
	d = new(Mesh).draft()
	corners, known := welder{}, map[[3]space.Vec]bool{}
	for i, polygon := range polygons {
		var ring []space.Vec
		for _, p := range polygon {
			ring = append(ring, corners.place(p))
		}
		if ring = withoutSpikes(ring); len(ring) < 3 {
			continue
		}
		if plane.Area(ring) < 0 {
			slices.Reverse(ring)
		}
		// Faces that do not overlap cannot have the same first corner between the same two others.
		first := slices.Index(ring, slices.MinFunc(ring, func(a, b space.Vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) }))
		if key := [3]space.Vec{ring[(first+len(ring)-1)%len(ring)], ring[first], ring[(first+1)%len(ring)]}; !known[key] {
			known[key], source = true, append(source, i)
			d.add(ring)
		}
	}
	return d, source
}

// edgeOf names an edge of a face.
type edgeOf struct {
	face int32
	edge int
}

// link joins the edges that have the same ends. It reports a face that has too many to choose from.
func (d *draft) link() (crowded int32, ok bool) {
	byEnds := map[[4]float64][]edgeOf{}
	for f, face := range d.All() {
		for i, e := range face {
			key := [4]float64{e.At.X, e.At.Y, face.End(i).X, face.End(i).Y}
			if len(byEnds[key]) == maxStacked {
				return f, false
			}
			byEnds[key] = append(byEnds[key], edgeOf{f, i})
		}
	}
	// Where a ramp starts from a floor that goes on beneath it, the ramp is the way on. So higher faces choose first.
	order, height := make([]int32, d.Size()), make([]float64, d.Size())
	for f, face := range d.All() {
		order[f], height[f] = f, face.Centre().Z
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(height[b], height[a]) })
	for _, step := range [...]float64{seam, MaxStep} {
		for _, f := range order {
			face := d.Face(f)
			for i, e := range face {
				if e.Across != None {
					continue
				}
				end, best := face.End(i), edgeOf{face: None}
				for _, twin := range byEnds[[4]float64{end.X, end.Y, e.At.X, e.At.Y}] {
					other := d.Face(twin.face)
					if twin.face != f && other[twin.edge].Across == None && (best.face == None || height[twin.face] > height[best.face]) &&
						max(math.Abs(other[twin.edge].At.Z-end.Z), math.Abs(other.End(twin.edge).Z-e.At.Z)) <= step+flatness {
						best = twin
					}
				}
				if best.face != None {
					face[i].Across, d.Face(best.face)[best.edge].Across = best.face, f
				}
			}
		}
	}
	return None, true
}

// junction is a corner of one face that lies on an edge of another.
type junction struct {
	edge     int
	fraction float64
	at       space.Vec
}

// junctions finds, for each face, where the ends of other faces' unlinked edges lie on its own.
func (d *draft) junctions() map[int32][]junction {
	var walls []edgeOf
	var around []boxes.Box
	for f, face := range d.All() {
		for i, e := range face {
			if e.Across == None {
				walls, around = append(walls, edgeOf{f, i}), append(around, boxes.Around(e.At, face.End(i)).Grown(seam))
			}
		}
	}
	tree, found := boxes.NewTree(around), map[int32][]junction{}
	for _, wall := range walls {
		a, b := d.Face(wall.face)[wall.edge].At, d.Face(wall.face).End(wall.edge)
		tree.Along(a, b, func(i int) float64 {
			other := d.Face(walls[i].face)
			if p, q := other[walls[i].edge].At, other.End(walls[i].edge); walls[i].face != wall.face && runTogether(a, b, p, q) {
				for _, at := range [...]space.Vec{p, q} {
					if t := plane.Fraction(at, a, b); t > 0 && t < 1 && !plane.Same(at, a) && !plane.Same(at, b) {
						at.Z = plane.Between(a, b, t).Z
						found[wall.face] = append(found[wall.face], junction{wall.edge, t, at})
					}
				}
			}
			return 1
		})
	}
	return found
}

// runTogether reports whether two edges go opposite ways, and lie within a seam and a step of each other where they
// are side by side.
func runTogether(a, b, p, q space.Vec) bool {
	start, end := plane.Between(a, b, plane.Fraction(q, a, b)), plane.Between(a, b, plane.Fraction(p, a, b))
	near := func(at space.Vec) bool {
		beside := plane.Between(p, q, plane.Fraction(at, p, q))
		return plane.Distance(at, beside) <= seam && math.Abs(at.Z-beside.Z) <= MaxStep+flatness
	}
	return plane.Dot(b.Sub(a), q.Sub(p)) < 0 && plane.Distance(start, end) > seam && near(start) && near(end)
}

// with returns the face's corners with some junctions among them.
func (f Face) with(junctions []junction) (corners []space.Vec) {
	slices.SortFunc(junctions, func(a, b junction) int { return cmp.Or(a.edge-b.edge, cmp.Compare(a.fraction, b.fraction)) })
	for i, e := range f {
		corners = append(corners, e.At)
		for ; len(junctions) > 0 && junctions[0].edge == i; junctions = junctions[1:] {
			corners = append(corners, junctions[0].at)
		}
	}
	return withoutSpikes(corners)
}

// merge joins neighbours that together are flat and convex, across the longest edges first. A search then has fewer
// faces to cross.
func (d *draft) merge() {
	type border struct {
		face       int32
		start, end space.Vec
	}
	var borders []border
	mergedInto := make([]int32, d.Size())
	for f, face := range d.All() {
		mergedInto[f] = f
		for i, e := range face {
			if e.Across > f {
				borders = append(borders, border{f, e.At, face.End(i)})
			}
		}
	}
	slices.SortStableFunc(borders, func(a, b border) int {
		return cmp.Compare(plane.Distance(b.start, b.end), plane.Distance(a.start, a.end))
	})
	var corners []space.Vec
	for _, b := range borders {
		f := b.face
		for mergedInto[f] != f {
			f = mergedInto[f]
		}
		face := d.Face(f)
		i := slices.IndexFunc(face, func(e Edge) bool { return plane.Same(e.At, b.start) })
		g := face[i].Across
		other := d.Face(g)
		j := other.Toward(f, b.end)
		if len(face)+len(other)-2 > maxMerged || math.Abs(other[j].At.Z-face.End(i).Z)+math.Abs(other.End(j).Z-face[i].At.Z) > flatness {
			continue
		}
		both := slices.Concat(other[j+1:], other[:j], face[i+1:], face[:i])
		corners = both.Corners(corners[:0])
		if flat(corners) && plane.Convex(corners) && !slices.ContainsFunc(both, func(e Edge) bool { return e.Across == f || e.Across == g }) {
			d.relink(both, len(other)-1, g, f)
			d.set(f, both)
			d.set(g, nil)
			mergedInto[g] = f
		}
	}
}
