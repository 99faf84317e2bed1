// Package search finds the shortest way over a mesh, at any angle, as seen from above.
//
// It is an A* search after Polyanya (Cui, Harabor and Grastien, 2017). What it queues is not a point but a view: the
// wedge of ground that is seen through an edge from a root, which is the start or a corner that the path bends at.
// Taking a view from the queue spreads it over the next face, into narrower views through that face's other edges.
// Where the side of a view grazes a wall's corner, that corner becomes the root of the views that lie in its shadow.
package search

import (
	"math"
	"slices"
	"sync"

	"github.com/nakama-plaza/plaza/internal/core/ground/mesh"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// onRay is how near a ray a corner counts as on it, in metres. It is far below the size of any face.
const onRay = 1e-8

// Request is a search between two spots in one region of a mesh.
type Request struct {
	From, To mesh.Spot
	// Budget is about how many views the search may make.
	Budget int
	// Haste, if above 0, gives up length for speed: the way may be longer than the shortest by that fraction.
	Haste float64
}

// root is a point that a path starts from or bends at.
type root struct {
	at             space.Vec
	walked         float64
	previous, turn int32
}

// ray is a direction of length 1. The zero ray is no limit to a view.
type ray struct{ x, y float64 }

// left returns how far to the left of the ray a point is, given relative to the ray's start.
func (r ray) left(x, y float64) float64 { return r.x*y - r.y*x }

// view is what is seen of a face from a root, between two rays, through one of its edges.
type view struct {
	right, left      ray
	root, face, edge int32
}

// search is the memory of one search, which the next one uses again.
type search struct {
	mesh     *mesh.Mesh
	goal     space.Vec
	goalFace int32
	weight   float64
	roots    []root
	views    []view
	queue    queue
	// rootAt holds the best root so far at each Turn of the mesh, or 0.
	rootAt []int32
	// closest is the nearest that the search has come to the goal.
	closest struct {
		at       space.Vec
		root     int32
		distance float64
	}
}

var searches = sync.Pool{New: func() any { return new(search) }}

// Find appends the start, the corners that the way bends at, and its end. If the budget runs out, arrived is false and
// the end is as near to the goal as the search has come.
func Find(points []space.Vec, m *mesh.Mesh, r Request) (_ []space.Vec, arrived bool) {
	if r.From.Face == r.To.Face {
		return append(points, r.From.At, r.To.At), true
	}
	s := searches.Get().(*search)
	defer s.release()
	if len(s.rootAt) <= m.Turns() {
		s.rootAt = make([]int32, m.Turns()+m.Turns()/8+1)
	}
	s.mesh, s.goal, s.goalFace, s.weight = m, inside(m, r.To), r.To.Face, 1+r.Haste
	s.roots = append(s.roots, root{at: inside(m, r.From), previous: mesh.None})
	s.closest.at, s.closest.root, s.closest.distance = r.From.At, 0, math.Inf(1)
	s.spread(view{face: r.From.Face, edge: mesh.None})
	for len(s.views) < r.Budget && !s.queue.empty() {
		v := s.views[s.queue.pop()]
		if v.face == mesh.None {
			return s.trail(points, r.From.At, v.root, r.To.At), true
		}
		if s.rootAt[s.roots[v.root].turn] == v.root {
			s.spread(v)
			s.bend(v)
		}
	}
	return s.trail(points, r.From.At, s.closest.root, s.closest.at), false
}

// inside moves a spot off the edges of its face by a hair.
func inside(m *mesh.Mesh, spot mesh.Spot) space.Vec {
	centre := m.Face(spot.Face).Centre()
	return plane.Between(spot.At, centre, min(1, 1e-5/plane.Distance(spot.At, centre)))
}

func (s *search) release() {
	for _, r := range s.roots {
		s.rootAt[r.turn] = 0
	}
	s.mesh, s.roots, s.views = nil, s.roots[:0], s.views[:0]
	s.queue.reset()
	searches.Put(s)
}

// trail appends the way that ends with a root and a point, without the corners that it passes straight by.
func (s *search) trail(points []space.Vec, start space.Vec, last int32, end space.Vec) []space.Vec {
	first := len(points)
	points = append(points, end)
	for ; last > 0; last = s.roots[last].previous {
		if r := s.roots[last]; plane.ToLine(r.at, s.roots[r.previous].at, points[len(points)-1]) > 2e-5 {
			points = append(points, r.at)
		}
	}
	points = append(points, start)
	slices.Reverse(points[first:])
	return points
}

// bend spreads into the shadows of the two corners that a view enters its face between.
func (s *search) bend(v view) {
	face, from := s.mesh.Face(v.face), s.roots[v.root].at
	left, right := int(v.edge), face.Next(int(v.edge))
	if c := face[right]; c.Turn != 0 && v.right != (ray{}) && v.right.left(c.At.X-from.X, c.At.Y-from.Y) >= -onRay {
		if next := face.End(right); v.right.left(next.X-from.X, next.Y-from.Y) < -onRay {
			if root, ok := s.rootFor(c, v.root); ok {
				s.spread(view{left: v.right, root: root, face: v.face, edge: v.edge})
			}
		}
	}
	if c := face[left]; c.Turn != 0 && v.left != (ray{}) && v.left.left(c.At.X-from.X, c.At.Y-from.Y) <= onRay {
		if next := face[(left+len(face)-1)%len(face)].At; v.left.left(next.X-from.X, next.Y-from.Y) > onRay {
			if root, ok := s.rootFor(c, v.root); ok {
				s.spread(view{right: v.left, root: root, face: v.face, edge: v.edge})
			}
		}
	}
}

// rootFor makes a corner a root, unless a way to it is known that is as short.
func (s *search) rootFor(corner mesh.Edge, previous int32) (int32, bool) {
	walked := s.roots[previous].walked + plane.Distance(s.roots[previous].at, corner.At)
	if known := s.rootAt[corner.Turn]; known != 0 && s.roots[known].walked <= walked+onRay {
		return 0, false
	}
	s.rootAt[corner.Turn] = int32(len(s.roots))
	s.roots = append(s.roots, root{corner.At, walked, previous, corner.Turn})
	return s.rootAt[corner.Turn], true
}

// spread queues what a view sees through the other edges of its face, and the goal if it sees that.
func (s *search) spread(v view) {
	face, from := s.mesh.Face(v.face), s.roots[v.root].at
	if x, y := s.goal.X-from.X, s.goal.Y-from.Y; v.face == s.goalFace && v.right.left(x, y) >= -onRay && v.left.left(x, y) <= onRay {
		s.push(view{root: v.root, face: mesh.None}, math.Sqrt(x*x+y*y))
		return
	}
	hasRight, hasLeft := v.right != ray{}, v.left != ray{}
	for i := range face {
		if face[i].Across == mesh.None || i == int(v.edge) {
			continue
		}
		// Seen from the root, the edge runs from a on the right to b on the left.
		a, b := &face[i], &face[face.Next(i)]
		ax, ay, bx, by := a.At.X-from.X, a.At.Y-from.Y, b.At.X-from.X, b.At.Y-from.Y
		aRight, bRight, aLeft, bLeft := v.right.left(ax, ay), v.right.left(bx, by), v.left.left(ax, ay), v.left.left(bx, by)
		if bRight < -onRay || aLeft > onRay {
			continue
		}
		aSquare, bSquare, facing := ax*ax+ay*ay, bx*bx+by*by, ax*by-ay*bx
		if facing*facing <= onRay*onRay*max(aSquare, bSquare) {
			if bSquare < aSquare {
				a = b
			}
			s.graze(v, i, a, ax*bx+ay*by <= 0)
			continue
		}
		if facing < 0 || hasRight && bRight <= onRay || hasLeft && aLeft >= -onRay {
			continue
		}
		next := view{right: v.right, left: v.left, root: v.root}
		right, left := a.At, b.At
		if aRight < -onRay {
			right = plane.Between(a.At, b.At, aRight/(aRight-bRight))
		} else if !hasRight || aRight > onRay {
			next.right = towards(ax, ay, aSquare)
		}
		if bLeft > onRay {
			left = plane.Between(a.At, b.At, aLeft/(aLeft-bLeft))
		} else if !hasLeft || bLeft < -onRay {
			next.left = towards(bx, by, bSquare)
		}
		if s.cross(&next, v.face, i) {
			s.push(next, s.estimate(next, right, left))
		}
	}
}

func towards(x, y, square float64) ray {
	scale := 1 / math.Sqrt(square)
	return ray{x * scale, y * scale}
}

// graze deals with an edge that is in line with the root. All of the face behind it is seen from a root that touches
// it, and so from its near corner if the path may bend there.
func (s *search) graze(v view, edge int, near *mesh.Edge, touching bool) {
	next, ok := view{root: v.root}, touching
	if !s.cross(&next, v.face, edge) {
		return
	}
	if !touching && near.Turn != 0 {
		next.root, ok = s.rootFor(*near, v.root)
	}
	if ok {
		s.push(next, plane.Distance(s.roots[next.root].at, s.goal))
	}
}

// cross points a view at the face across an edge, and reports whether that leads anywhere.
func (s *search) cross(v *view, from int32, edge int) bool {
	face := s.mesh.Face(from)
	v.face = face[edge].Across
	other := s.mesh.Face(v.face)
	v.edge = int32(other.Toward(from, face.End(edge)))
	for i := range other {
		if other[i].Across != mesh.None && other[i].Across != from {
			return true
		}
	}
	return v.face == s.goalFace
}

// estimate returns the length of the shortest line from a view's root to the goal that passes between two points.
func (s *search) estimate(v view, right, left space.Vec) float64 {
	from, goal, along := s.roots[v.root].at, s.goal, left.Sub(right)
	if behind := plane.Cross(along, goal.Sub(right)); behind > 0 {
		// A goal on the root's side is as far as its mirror image.
		scale := 2 * behind / plane.Dot(along, along)
		goal.X, goal.Y = goal.X+along.Y*scale, goal.Y-along.X*scale
	}
	rightOfView, leftOfView := v.right.left(goal.X-from.X, goal.Y-from.Y) < 0, v.left.left(goal.X-from.X, goal.Y-from.Y) > 0
	via := right
	if leftOfView && (!rightOfView || plane.Dot(along, goal.Sub(right)) > 0) {
		via = left
	}
	rest := plane.Distance(via, goal)
	if rest < s.closest.distance {
		s.closest.at, s.closest.root, s.closest.distance = via, v.root, rest
	}
	if !rightOfView && !leftOfView {
		return plane.Distance(from, goal)
	}
	return plane.Distance(from, via) + rest
}

func (s *search) push(v view, estimate float64) {
	s.queue.push(entry{s.roots[v.root].walked + s.weight*estimate, int32(len(s.views))})
	s.views = append(s.views, v)
}
