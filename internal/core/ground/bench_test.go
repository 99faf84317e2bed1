package ground

import (
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

func tileMap(side int, solid func(x, y int) bool) Source {
	tiles := Tiles{Width: 1, Height: 1, Columns: side, Solid: make([]bool, side*side)}
	for i := range tiles.Solid {
		tiles.Solid[i] = solid(i%side, i/side)
	}
	return Source{Min: xy(0, -float64(side)), Max: xyz(float64(side), 0, 9), Tiles: []Tiles{tiles}, Radius: 0.25, Gravity: true}
}

// roomsMap has rooms of 20 by 20 tiles with a door in each wall, and a pillar on one tile in a hundred.
func roomsMap(side int) Source {
	random := rand.New(rand.NewPCG(1, 7))
	return tileMap(side, func(x, y int) bool {
		return x%20 == 0 && y%20/2 != 2+x/20%7 || y%20 == 0 && x%20/2 != 2+y/20%7 || random.IntN(100) == 0
	})
}

// noisyMap has a wall that touches no other on one tile in five.
func noisyMap(side int) Source {
	random := rand.New(rand.NewPCG(1, 8))
	return tileMap(side, func(x, y int) bool { return x%2 == 0 && y%2 == 0 && random.IntN(5) > 0 })
}

// eachMap runs a benchmark on maps of a million tiles and of a tenth of that.
func eachMap(b *testing.B, run func(b *testing.B, s Source)) {
	for i, kind := range []func(int) Source{roomsMap, noisyMap} {
		for _, side := range []int{316, 1000} {
			b.Run(fmt.Sprint([]string{"rooms", "noisy"}[i], "/", side), func(b *testing.B) {
				b.ReportAllocs()
				run(b, kind(side))
			})
		}
	}
}

// scattered returns pairs of free points that are up to a distance apart on each axis.
func scattered(g *Ground, apart float64) (pairs [][2]space.Vec) {
	random, side := rand.New(rand.NewPCG(1, 9)), g.Bounds().Max.X
	for range 1000 {
		from, _ := g.Nearest(xy(side*random.Float64(), -side*random.Float64()))
		to, _ := g.Nearest(from.Add(xy(2*random.Float64()-1, 2*random.Float64()-1).Scale(apart)))
		pairs = append(pairs, [2]space.Vec{rounded(from), rounded(to)})
	}
	return pairs
}

func BenchmarkBuild(b *testing.B) {
	eachMap(b, func(b *testing.B, s Source) {
		var g *Ground
		for b.Loop() {
			g = build(b, s)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-kept")
		b.ReportMetric(float64(len(g.Walls())), "walls")
		b.ReportMetric(float64(g.walkable.Size()), "faces")
	})
}

func BenchmarkTrace(b *testing.B) {
	eachMap(b, func(b *testing.B, s Source) {
		g := build(b, s)
		for i, pairs := 0, scattered(g, 15); b.Loop(); i++ {
			g.Trace(pairs[i%len(pairs)][0], pairs[i%len(pairs)][1])
		}
	})
}

func BenchmarkDoor(b *testing.B) {
	eachMap(b, func(b *testing.B, s Source) {
		for g := build(b, s); b.Loop(); {
			if _, err := g.With(area.Rect(100, -106, 101, -103)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkPathAcrossAMap(b *testing.B) {
	eachMap(b, func(b *testing.B, s Source) {
		g, unfinished := build(b, s), 0.0
		for i, pairs := 0, scattered(g, s.Max.X); b.Loop(); i++ {
			if find(b, g, pairs[i%len(pairs)][0], pairs[i%len(pairs)][1]).Outcome == Unfinished {
				unfinished++
			}
		}
		b.ReportMetric(unfinished/float64(b.N), "unfinished/op")
	})
}

func BenchmarkStep(b *testing.B) {
	vertices, triangles, journeys := battlefield(b)
	g := build(b, Source{Faces: facesOf(vertices, triangles)})
	var footings []Footing
	for _, j := range journeys {
		footings = append(footings, g.Stand(j.from, 0))
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		f := footings[i%len(footings)]
		g.Step(f, Move{To: f.At().Add(xy(0.4, 0.4)), Time: 100}, DefaultLimits())
	}
}

// BenchmarkBattlefield takes turns between Path and plain A* with a funnel, over all the published journeys. The plain
// search is given the triangles of its start and goal, which Path has to find.
func BenchmarkBattlefield(b *testing.B) {
	vertices, triangles, journeys := battlefield(b)
	g, plain := build(b, Source{Faces: facesOf(vertices, triangles)}), newPlainSearch(vertices, triangles)
	var ends [][2]int
	for _, j := range journeys {
		ends = append(ends, [2]int{plain.locate(j.from), plain.locate(j.to)})
	}
	var ours, theirs time.Duration
	var shortest, found float64
	for b.Loop() {
		start := time.Now()
		for _, j := range journeys {
			shortest += find(b, g, j.from, j.to).Length()
		}
		middle := time.Now()
		for i, j := range journeys {
			found += lengthFromAbove(plain.find(j.from, j.to, ends[i][0], ends[i][1]))
		}
		ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
	}
	if found < shortest || found > 1.2*shortest {
		b.Fatalf("the plain search walks %v m for %v", found, shortest)
	}
	b.ReportMetric(float64(ours)/float64(b.N*len(journeys)), "ns/path")
	b.ReportMetric(float64(ours)/float64(theirs), "times-plain")
	b.ReportMetric(found/shortest, "plain-length")
}

// plainSearch is A* from triangle to triangle by the middles of their edges, pulled tight with a funnel.
type plainSearch struct {
	corners [][3]space.Vec
	across  [][3]int
	visits  []visit
	round   int
	open    []int
}

type visit struct {
	round, previous, edge, place int
	at                           space.Vec
	walked, estimate             float64
	done                         bool
}

func (s *plainSearch) Len() int { return len(s.open) }
func (s *plainSearch) Less(i, j int) bool {
	return s.visits[s.open[i]].estimate < s.visits[s.open[j]].estimate
}
func (s *plainSearch) Push(any) {}
func (s *plainSearch) Pop() any { s.open = s.open[:len(s.open)-1]; return nil }
func (s *plainSearch) Swap(i, j int) {
	s.open[i], s.open[j] = s.open[j], s.open[i]
	s.visits[s.open[i]].place, s.visits[s.open[j]].place = i, j
}

func newPlainSearch(vertices []space.Vec, triangles [][3]int) *plainSearch {
	s, owner := &plainSearch{visits: make([]visit, len(triangles))}, map[[2]space.Vec]int{}
	for i, face := range facesOf(vertices, triangles) {
		if plane.Area(face) < 0 {
			slices.Reverse(face)
		}
		s.corners = append(s.corners, [3]space.Vec(face))
		for edge := range 3 {
			owner[[2]space.Vec{face[edge], face[(edge+1)%3]}] = i + 1
		}
	}
	for _, c := range s.corners {
		s.across = append(s.across, [3]int{owner[[2]space.Vec{c[1], c[0]}] - 1, owner[[2]space.Vec{c[2], c[1]}] - 1, owner[[2]space.Vec{c[0], c[2]}] - 1})
	}
	return s
}

func (s *plainSearch) locate(p space.Vec) int {
	return slices.IndexFunc(s.corners, func(c [3]space.Vec) bool { return area.New(c[:], 0, 1).Contains(p) })
}

func (s *plainSearch) find(from, to space.Vec, first, last int) []space.Vec {
	s.round++
	s.visits[first], s.open = visit{round: s.round, previous: -1, at: from}, append(s.open[:0], first)
	for at := first; at != last; at = s.open[0] {
		heap.Pop(s)
		here := &s.visits[at]
		here.done = true
		for edge, next := range s.across[at] {
			if next < 0 {
				continue
			}
			v := &s.visits[next]
			if v.round != s.round {
				*v, s.open = visit{round: s.round, place: len(s.open), walked: math.Inf(1)}, append(s.open, next)
			} else if v.done {
				continue
			}
			middle := plane.Between(s.corners[at][edge], s.corners[at][(edge+1)%3], 0.5)
			if walked := here.walked + plane.Distance(here.at, middle); walked < v.walked {
				v.previous, v.edge, v.at, v.walked, v.estimate = at, edge, middle, walked, walked+plane.Distance(middle, to)
				heap.Fix(s, v.place)
			}
		}
	}
	gates := append(make([][2]space.Vec, 0, 128), [2]space.Vec{to, to})
	for v := s.visits[last]; v.previous >= 0; v = s.visits[v.previous] {
		gates = append(gates, [2]space.Vec{s.corners[v.previous][v.edge], s.corners[v.previous][(v.edge+1)%3]})
	}
	slices.Reverse(gates)
	return funnel(from, gates)
}

// funnel pulls a line tight through gates, each a right and a left post. The last is the goal.
func funnel(apex space.Vec, gates [][2]space.Vec) []space.Vec {
	points, sides, places := append(make([]space.Vec, 0, 16), apex), [2]space.Vec{apex, apex}, [2]int{}
	for i := 0; i < len(gates); i++ {
		for side, inward := range [2]float64{1, -1} {
			post, other := gates[i][side], sides[1-side]
			if inward*plane.Cross(sides[side].Sub(apex), post.Sub(apex)) < 0 {
				continue
			}
			if other == apex || post == other || inward*plane.Cross(other.Sub(apex), post.Sub(apex)) <= 0 {
				sides[side], places[side] = post, i
				continue
			}
			apex, i = other, places[1-side]
			points, sides, places = append(points, apex), [2]space.Vec{apex, apex}, [2]int{i, i}
			break
		}
	}
	return append(points, gates[len(gates)-1][0])
}
