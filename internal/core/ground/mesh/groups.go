package mesh

import (
	"maps"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/matches/space"
)

const groupSize = 64

// groups parts the packed faces into small connected lots with consecutive numbers. Finding a point, and working out
// what is still connected after a cut, look at single faces in only a few of them.
type groups struct {
	// of holds each face's group, and first each group's first face.
	of, first []int32
	// links are the pairs of groups that are neighbours.
	links [][2]int32
	tree  boxes.Tree
}

func (m *Mesh) groupOf(f int32) int32 {
	if beyond := int(f) - len(m.boxes); beyond >= 0 {
		return m.added[beyond].group
	}
	return m.groups.of[f]
}

// Region is the same for two faces if one can walk from one to the other.
func (m *Mesh) Region(f int32) int32 {
	if region, ok := m.loose[f]; ok {
		return region
	}
	return m.regions[m.groups.of[f]]
}

// gather forms groups, and returns the faces in their order and each face's place in it, counted from 1.
func (d *draft) gather() (g groups, order, place []int32) {
	place = make([]int32, d.Size())
	take := func(f int32) {
		order, g.of = append(order, f), append(g.of, int32(len(g.first)-1))
		place[f] = int32(len(order))
	}
	for seed := range d.All() {
		if place[seed] != 0 {
			continue
		}
		first := len(order)
		g.first = append(g.first, int32(first))
		take(seed)
		for i := first; i < len(order); i++ {
			for _, e := range d.Face(order[i]) {
				if e.Across != None && place[e.Across] == 0 && len(order)-first < groupSize {
					take(e.Across)
				}
			}
		}
	}
	g.first = append(g.first, int32(len(order)))
	return g, order, place
}

// pack copies the faces into a mesh of their own.
func (d *draft) pack() *Mesh {
	g, order, place := d.gather()
	edges := 0
	for _, face := range d.All() {
		edges += len(face)
	}
	m := &Mesh{
		edges: make([]Edge, 0, edges), firstEdge: make([]int32, 1, len(order)+1), boxes: make([]boxes.Box, len(order)),
		turns: d.turns, level: true,
	}
	around := make([]boxes.Box, len(g.first)-1)
	for group := range around {
		around[group] = boxes.Around()
		linked := len(g.links)
		for f := g.first[group]; f < g.first[group+1]; f++ {
			face := d.Face(order[f])
			for _, e := range face {
				if e.Across != None {
					e.Across = place[e.Across] - 1
					if link := [2]int32{int32(group), g.of[e.Across]}; link[0] < link[1] && !slices.Contains(g.links[linked:], link) {
						g.links = append(g.links, link)
					}
				}
				m.edges = append(m.edges, e)
				m.level = m.level && e.At.Z == m.edges[0].At.Z
			}
			m.firstEdge, m.boxes[f] = append(m.firstEdge, int32(len(m.edges))), face.box()
			around[group] = around[group].Join(m.boxes[f])
		}
	}
	g.tree = boxes.NewTree(around)
	m.groups = g
	m.findRegions()
	return m
}

// regroup takes apart the groups that have changed, and finds the regions again.
func (d *draft) regroup() {
	d.regrouped, d.loose = map[int32][]int32{}, map[int32]int32{}
	count := int32(len(d.regions))
	loosen := func(f int32) {
		if group := d.groupOf(f); len(d.Face(f)) > 0 {
			d.regrouped[group], d.loose[f] = append(d.regrouped[group], f), count
			count++
		}
	}
	for _, changed := range slices.Sorted(maps.Keys(d.changed)) {
		if group := d.groups.of[changed]; d.regrouped[group] == nil {
			d.regrouped[group] = []int32{}
			for f := d.groups.first[group]; f < d.groups.first[group+1]; f++ {
				loosen(f)
			}
		}
	}
	for i := range d.added {
		loosen(int32(len(d.boxes) + i))
	}
	d.findRegions()
}

// findRegions joins whole groups and loose faces, which are numbered after them, into sets.
func (m *Mesh) findRegions() {
	groups := len(m.groups.first) - 1
	leader, apart := make([]int32, groups+len(m.loose)), make([]bool, groups)
	for i := range leader {
		leader[i] = int32(i)
	}
	find := func(i int32) int32 {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	join := func(a, b int32) {
		a, b = find(a), find(b)
		leader[max(a, b)] = min(a, b)
	}
	for group := range m.regrouped {
		apart[group] = true
	}
	for _, link := range m.groups.links {
		if !apart[link[0]] && !apart[link[1]] {
			join(link[0], link[1])
		}
	}
	for f, number := range m.loose {
		for _, e := range m.Face(f) {
			if other, isLoose := m.loose[e.Across]; isLoose {
				join(number, other)
			} else if e.Across != None {
				join(number, m.groups.of[e.Across])
			}
		}
	}
	for i := range leader {
		leader[i] = find(int32(i))
	}
	for f, number := range m.loose {
		m.loose[f] = leader[number]
	}
	m.regions = leader[:groups]
}

// Spot is a point on a face, found for another point.
type Spot struct {
	Face int32
	At   space.Vec
	// Off is how far the other point is as seen from above, and Cost what the query made of that.
	Off, Cost float64
}

// Found reports whether the query found anything.
func (s Spot) Found() bool { return s.Face != None }

// Query asks for the best place for a point. Each face offers its nearest point as seen from above.
type Query struct {
	Point space.Vec
	// Within is how far to look, as seen from above.
	Within float64
	// Cost rates an offer. It is at least off, and infinite to refuse.
	Cost func(at space.Vec, off float64) float64
}

func nowhere() Spot { return Spot{Face: None, Cost: math.MaxFloat64} }

func (q Query) offer(best *Spot, f int32, face Face) {
	if at, off := face.closest(q.Point); off <= q.Within && off < best.Cost {
		if cost := q.Cost(at, off); cost < best.Cost {
			*best = Spot{f, at, off, cost}
		}
	}
}

// Best answers a query with the faces of a region, or with all if that is None.
func (m *Mesh) Best(q Query, region int32) Spot {
	best := nowhere()
	// Most points are on a face, and the first round then leaves the second nothing to look at.
	for _, within := range [...]float64{0, q.Within} {
		try := func(f int32, box boxes.Box) {
			if box.Distance(q.Point) <= min(within, best.Cost) && (region == None || m.Region(f) == region) {
				q.offer(&best, f, m.Face(f))
			}
		}
		m.groups.tree.Near(q.Point, min(within, best.Cost), func(group int) float64 {
			if faces, ok := m.regrouped[int32(group)]; ok {
				for _, f := range faces {
					try(f, m.Face(f).box())
				}
			} else if region == None || m.regions[group] == region {
				near := boxes.Around(q.Point).Grown(min(within, best.Cost))
				for f := m.groups.first[group]; f < m.groups.first[group+1]; f++ {
					if m.boxes[f].Overlaps(near) {
						try(f, m.boxes[f])
					}
				}
			}
			return min(within, best.Cost)
		})
		if best.Cost == 0 {
			break
		}
	}
	return best
}
