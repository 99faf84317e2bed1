package ground

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/mesh"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

var levels = flag.Uint64("levels", 60, "how many random levels to try")

const yardSize = 20

// randomShape is of any kind that a layout allows. Half are on whole metres, where edges touch and corners line up.
func randomShape(random *rand.Rand) *area.Area {
	grid := []float64{1, 100}[random.IntN(2)]
	length := func(least, most float64) float64 {
		return math.Round((least+random.Float64()*(most-least))*grid) / grid
	}
	at := xy(length(-2, yardSize), length(-2, yardSize))
	var corners []space.Vec
	switch random.IntN(6) {
	case 0:
		return area.Rect(at.X, at.Y, at.X+length(0, 5), at.Y+length(0, 5))
	case 1:
		return area.Rect(at.X, at.Y-16, at.X+length(0, 0.6), at.Y+16)
	case 2:
		for i, radius := 0.0, length(0.6, 3); i < 12; i++ {
			corners = append(corners, at.Add(xy(math.Cos(i*math.Pi/6), math.Sin(i*math.Pi/6)).Scale(radius)))
		}
	case 3:
		step := xy(length(-3, 3), length(-3, 3))
		corners = []space.Vec{at, at, at.Add(step), at.Add(step.Scale(2))}
	default:
		for range 3 + random.IntN(3) {
			corners = append(corners, at.Add(xy(length(-4, 4), length(-4, 4))))
		}
	}
	return area.New(corners, []float64{math.Inf(-1), -1, 0, 2}[random.IntN(4)], 5)
}

// patchwork covers the yard as a careless editor might: with T-junctions, either winding, and triangles.
func patchwork(random *rand.Rand, b boxes.Box, depth int) [][]space.Vec {
	if depth == 0 {
		c := slices.Clone(area.Rect(b.MinX, b.MinY, b.MaxX, b.MaxY).Corners())
		if random.IntN(2) == 0 {
			slices.Reverse(c)
		}
		return [][][]space.Vec{{c}, {c[:3], {c[0], c[2], c[2], c[3]}}}[random.IntN(2)]
	}
	first, second := b, b
	low, high := b.Span(b.LongAxis())
	if cut := low + math.Round((high-low)*(1+2*random.Float64()))/4; b.LongAxis() == 0 {
		first.MaxX, second.MinX = cut, cut
	} else {
		first.MaxY, second.MinY = cut, cut
	}
	return append(patchwork(random, first, depth-1), patchwork(random, second, depth-1)...)
}

func randomLevel(t testing.TB, random *rand.Rand) (g *Ground, shapes []*area.Area) {
	s := Source{
		Min: xyz(0, 0, -1), Max: xyz(yardSize, yardSize, 9), Radius: []float64{0, 0.25, 0.25, 0.5, 0.37}[random.IntN(5)], Gravity: random.IntN(2) == 0,
	}
	if random.IntN(3) == 0 {
		s.Faces = patchwork(random, boxes.Box{MinX: -2, MinY: -2, MaxX: yardSize + 2, MaxY: yardSize + 2}, 7)
	}
	for range random.IntN(10) {
		s.Blocked = append(s.Blocked, randomShape(random))
	}
	if random.IntN(2) == 0 {
		tiles := Tiles{TopLeft: xy(2, 18), Width: 2, Height: 1, Columns: 8, Solid: make([]bool, 8*14)}
		for range random.IntN(40) {
			tiles.Solid[random.IntN(len(tiles.Solid))] = true
		}
		s.Tiles = []Tiles{tiles}
	}
	for range random.IntN(4) {
		shapes = append(shapes, randomShape(random))
	}
	g, err := build(t, s).With(shapes...)
	if err != nil {
		t.Fatal(err)
	}
	shapes = slices.DeleteFunc(append(shapes, g.Walls()...), func(a *area.Area) bool { floor, _ := a.Heights(); return floor > 0 })
	return g, shapes
}

// graph is a visibility graph among the grown shapes, which knows nothing of meshes.
type graph struct {
	blocks  []mesh.Block
	corners []space.Vec
}

func newGraph(shapes []*area.Area, radius float64) (g graph) {
	blocks, _ := blocksFor(shapes, radius, levelSides)
	for _, block := range blocks {
		if block.Sides = slices.DeleteFunc(block.Sides, func(s mesh.Side) bool { return s.Normal.Z != 0 }); block.Covers == nil {
			g.blocks = append(g.blocks, block)
		}
	}
	for _, block := range g.blocks {
		for i, a := range block.Sides {
			b := block.Sides[(i+1)%len(block.Sides)]
			at := xy(a.Offset*b.Normal.Y-b.Offset*a.Normal.Y, b.Offset*a.Normal.X-a.Offset*b.Normal.X).Scale(1 / plane.Cross(a.Normal, b.Normal))
			if min(at.X, at.Y) >= 0 && max(at.X, at.Y) <= yardSize && g.sees(at, at) {
				g.corners = append(g.corners, at)
			}
		}
	}
	return g
}

func (g graph) sees(from, to space.Vec) bool {
	around := boxes.Around(from, to)
	return !slices.ContainsFunc(g.blocks, func(block mesh.Block) bool {
		if !block.Box.Overlaps(around) {
			return false
		}
		enter, leave := 0.0, 1.0
		for _, s := range block.Sides {
			if enter, leave = boxes.Narrow(enter, leave, s.Normal.Dot(from)-s.Offset+1e-6, s.Normal.Dot(to)-s.Offset+1e-6); enter >= leave {
				return false
			}
		}
		return true
	})
}

// distances returns the length of the shortest way from a point to each of some others.
func (g graph) distances(from space.Vec, goals []space.Vec) []float64 {
	points := slices.Concat(goals, g.corners, []space.Vec{from})
	distance, done := slices.Repeat([]float64{math.Inf(1)}, len(points)), make([]bool, len(points))
	for at := len(points) - 1; at >= 0; {
		if done[at] = true; at == len(points)-1 {
			distance[at] = 0
		}
		next := -1
		for i, p := range points {
			if d := distance[at] + plane.Distance(points[at], p); !done[i] && d < distance[i] && g.sees(points[at], p) {
				distance[i] = d
			}
			if !done[i] && !math.IsInf(distance[i], 1) && (next < 0 || distance[i] < distance[next]) {
				next = i
			}
		}
		at = next
	}
	return distance[:len(goals)]
}

func near(shapes []*area.Area, p space.Vec, within float64) bool {
	return slices.ContainsFunc(shapes, func(a *area.Area) bool { return a.Box().Distance(p) <= within && a.Covers(p, within) })
}

func randomPoint(random *rand.Rand) space.Vec {
	grid := []int{4, 100}[random.IntN(2)]
	return rounded(xy(float64(random.IntN(yardSize*grid+1)), float64(random.IntN(yardSize*grid+1))).Scale(1 / float64(grid)))
}

func checkRadius(t *testing.T, g *Ground, shapes []*area.Area, points []space.Vec) {
	t.Helper()
	for i := 1; i < len(points); i++ {
		for _, shape := range shapes {
			for j, corner := range shape.Corners() {
				if plane.LinesWithin(points[i-1], points[i], corner, shape.Corners()[(j+1)%len(shape.Corners())], g.radius-2*squeeze) {
					t.Fatalf("%v comes within %v of %v", points, g.radius, shape.Corners())
				}
			}
		}
	}
}

func TestPathsAgreeWithAVisibilityGraph(t *testing.T) {
	outcomes := map[Outcome]int{}
	for seed := range *levels {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			g, shapes := randomLevel(t, random)
			var open []space.Vec
			for range 20 {
				if p := randomPoint(random); !near(shapes, p, g.radius*1.083) {
					open = append(open, p)
				}
			}
			if len(open) == 0 {
				return
			}
			from, goals := open[0], open[1:]
			distances := newGraph(shapes, g.radius).distances(from, goals)
			for i, want := range distances {
				path, connected := find(t, g, from, goals[i]), !math.IsInf(want, 1)
				end := path.Points[len(path.Points)-1]
				if outcomes[path.Outcome]++; (path.Outcome == Reached) != connected || g.Connected(from, goals[i]) != connected {
					t.Fatalf("to %v is %v m, but got %v", goals[i], want, path)
				}
				if connected && (end != goals[i] || math.Abs(path.Length()-want) > 1e-4) {
					t.Fatalf("to %v is %v m, but got %v m: %v", goals[i], want, path.Length(), path)
				}
				for j, other := range goals {
					if !math.IsInf(distances[j], 1) && plane.Distance(other, goals[i]) < plane.Distance(end, goals[i])-1e-6 {
						t.Fatalf("%v ends farther from %v than %v is", path, goals[i], other)
					}
				}
				checkRadius(t, g, shapes, path.Points)
				checkWalk(t, g, path)
			}
		})
	}
	if !t.Failed() && (outcomes[Reached] < 100 || outcomes[Unreachable] < 20) {
		t.Fatalf("the levels are too dull: %v", outcomes)
	}
}

func TestPathsFromAnywhereCanBeWalked(t *testing.T) {
	besideWalls := 0
	for seed := range *levels {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			g, shapes := randomLevel(t, random)
			for range 20 {
				from, to := randomPoint(random), randomPoint(random)
				if nearest, ok := g.Nearest(from); !ok || !g.Free(rounded(nearest)) || near(shapes, nearest, g.radius-2*squeeze) {
					t.Fatalf("the nearest to %v is %v", from, nearest)
				}
				path, err := g.Path(from, to)
				if err != nil {
					if !near(shapes, from, g.radius*1.083) {
						t.Fatalf("from %v: %v", from, err)
					}
					continue
				}
				if near(shapes, from, g.radius) && near(shapes, to, g.radius) && path.Outcome == Reached {
					besideWalls++
				}
				if path.Outcome == Unfinished || path.Points[0] != from || path.Outcome == Reached && path.Points[len(path.Points)-1] != to {
					t.Fatalf("from %v to %v gives %v", from, to, path)
				}
				checkWalk(t, g, path)
			}
		})
	}
	if besideWalls == 0 {
		t.Fatal("no path went from beside a wall to beside a wall")
	}
}
