package mesh

import (
	"math"
	"slices"
	"sync"

	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// maxSwept is how many faces one line is followed over.
const maxSwept = 1 << 14

// Strip is the ground within a distance of a line, as far as one can walk to it from a face without leaving it.
type Strip struct {
	Start    int32
	From, To space.Vec
	Width    float64
}

// sweep lists the faces of a strip, each with the place in the list of the one that it was reached from.
type sweep struct {
	reached []struct{ face, from int32 }
	seen    []bool
}

var sweeps = sync.Pool{New: func() any { return new(sweep) }}

func (m *Mesh) sweep(strip Strip) *sweep {
	s := sweeps.Get().(*sweep)
	if len(s.seen) < m.Size() {
		s.seen = make([]bool, m.Size()+m.Size()/8)
	}
	around := boxes.Around(strip.From, strip.To).Grown(strip.Width)
	s.add(strip.Start, None)
	for i := 0; i < len(s.reached) && len(s.reached) < maxSwept; i++ {
		face := m.Face(s.reached[i].face)
		for j, e := range face {
			if end := face.End(j); e.Across != None && !s.seen[e.Across] && around.Overlaps(boxes.Around(e.At, end)) &&
				plane.LinesWithin(e.At, end, strip.From, strip.To, strip.Width) {
				s.add(e.Across, int32(i))
			}
		}
	}
	return s
}

func (s *sweep) add(face, from int32) {
	s.seen[face], s.reached = true, append(s.reached, struct{ face, from int32 }{face, from})
}

func (s *sweep) release() {
	for _, r := range s.reached {
		s.seen[r.face] = false
	}
	s.reached = s.reached[:0]
	sweeps.Put(s)
}

// BestIn answers a query with the faces of a strip.
func (m *Mesh) BestIn(q Query, strip Strip) Spot {
	s, best := m.sweep(strip), nowhere()
	defer s.release()
	for _, r := range s.reached {
		q.offer(&best, r.face, m.Face(r.face))
	}
	return best
}

// Mark is the floor's height at a fraction of the way along a line.
type Mark struct{ Fraction, Height float64 }

// Follow walks along a strip's line for as long as there is ground. It appends marks, between which the floor is
// straight, from fraction 0 to where the ground ends or to 1. A step has one mark, half way up. It also returns the
// last face: of several storeys, the one nearest to the line's end.
func (m *Mesh) Follow(marks []Mark, strip Strip) ([]Mark, int32) {
	s := m.sweep(strip)
	defer s.release()
	last, farthest, nearest := int32(0), 0.0, math.Inf(1)
	for i, r := range s.reached {
		face := m.Face(r.face)
		if leave := face.leave(strip); leave == 1 {
			if at, off := face.closest(strip.To); off+math.Abs(at.Z-strip.To.Z) < nearest {
				last, farthest, nearest = int32(i), 1, off+math.Abs(at.Z-strip.To.Z)
			}
		} else if leave > farthest {
			last, farthest = int32(i), leave
		}
	}
	var few [32]int32
	chain := few[:0]
	for i := last; i != None; i = s.reached[i].from {
		chain = append(chain, s.reached[i].face)
	}
	first := len(marks)
	marks = append(marks, Mark{0, m.Face(strip.Start).height(strip.From)})
	for _, f := range slices.Backward(chain) {
		face, before := m.Face(f), &marks[len(marks)-1]
		if leave := face.leave(strip); leave > before.Fraction {
			if len(marks) > first+1 {
				before.Height = (before.Height + face.height(plane.Between(strip.From, strip.To, before.Fraction))) / 2
			}
			marks = append(marks, Mark{leave, face.height(plane.Between(strip.From, strip.To, leave))})
		}
	}
	return marks, chain[0]
}

// leave returns the fraction of the way at which a strip no longer touches the face, or 0 if it never does.
func (f Face) leave(strip Strip) float64 {
	enter, leave := f.box().Grown(strip.Width).Clip(strip.From, strip.To)
	for i, e := range f {
		along, slack := f.End(i).Sub(e.At), strip.Width*plane.Distance(e.At, f.End(i))
		enter, leave = boxes.Narrow(enter, leave, plane.Cross(strip.From.Sub(e.At), along)-slack, plane.Cross(strip.To.Sub(e.At), along)-slack)
	}
	if enter > leave {
		return 0
	}
	return leave
}
