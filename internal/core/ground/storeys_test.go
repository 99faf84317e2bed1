package ground

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

func TestFloorIsOnTheRightStorey(t *testing.T) {
	g := build(t, Source{Faces: bakedViaduct(0.25, true)})
	for p, want := range map[space.Vec]float64{
		xy(30, 13): 0.25, xyz(30, 13, 1.5): 0.25, xyz(30, 13, 3): 3.25, xyz(30, 13, 40): 3.25, xyz(30, 13, -9): 0.25,
		xyz(30, 10.2, 3): 3.25, xyz(30, 8, 3): 0.25, xyz(15, 13, 1.5): 1.75, xy(15, 13): 1.75, xy(19, 12): 2.95, xyz(43.2, 13, 1.5): 1.75,
	} {
		if got, ok := g.Floor(p); !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("under %v: got %v, want %v", p, got, want)
		}
	}
	if _, ok := g.Floor(xy(-5, 5)); ok {
		t.Error("there is a floor outside the yard")
	}
}

func TestPathsStayNearTheFloor(t *testing.T) {
	for _, treads := range []bool{false, true} {
		// The mesh is turned and moved, and written with few decimals, so that no edge meets another exactly.
		for _, angle := range []float64{0, 0.4} {
			sin, cos := math.Sincos(angle)
			turned := func(p space.Vec) space.Vec { return xyz(p.X*cos-p.Y*sin-9000, p.X*sin+p.Y*cos+40000, p.Z) }
			faces := bakedViaduct(0, treads)
			for _, face := range faces {
				for i, p := range face {
					face[i] = rounded(turned(p).Scale(10)).Scale(0.1)
				}
			}
			g, random := build(t, Source{Faces: faces}), rand.New(rand.NewPCG(1, 4))
			somewhere := func() space.Vec {
				p, _ := g.Nearest(turned(xyz(60*random.Float64(), 8+12*random.Float64(), 3*float64(random.IntN(2)))))
				return p
			}
			for range 60 {
				from, to := somewhere(), somewhere()
				path, back := find(t, g, from, to), find(t, g, to, from)
				if path.Outcome != Reached || math.Abs(lengthFromAbove(path.Points)-lengthFromAbove(back.Points)) > 1e-4 ||
					path.Points[len(path.Points)-1].Sub(to).Length() > 1e-6 || len(path.Points) > 20 {
					t.Fatalf("from %v to %v is %v, and back is %v", from, to, path, back)
				}
				checkWalk(t, g, path)
				checkNearFloor(t, g, path.Points)
			}
		}
	}
}

func checkNearFloor(t *testing.T, g *Ground, points []space.Vec) {
	t.Helper()
	for i := 1; i < len(points); i++ {
		for step := range 11 {
			at := plane.Between(points[i-1], points[i], float64(step)/10)
			if height, ok := g.Floor(at); !ok || math.Abs(height-at.Z) > 0.26 {
				t.Fatalf("%v passes %v, where the floor is at %v", points, at, height)
			}
		}
	}
}

func TestObstaclesKeepToTheirStorey(t *testing.T) {
	g := build(t, Source{Faces: bakedViaduct(0, true), Radius: 0.25})
	gate := func(x, floor, ceiling float64) *area.Area {
		return area.New(area.Rect(x, 9, x+1, 17).Corners(), floor, ceiling)
	}
	over, under := find(t, g, xyz(22, 13, 3), xyz(38, 13, 3)), find(t, g, xy(22, 13), xy(38, 13))
	above, _ := g.With(gate(30, 3, 6))
	below, _ := above.With(gate(30, 0, 3))
	if above.Open(over.Points) || !above.Open(under.Points) || !below.Open(over.Points) || below.Open(under.Points) || !g.Open(over.Points) {
		t.Fatal("a gate blocks the wrong storey")
	}
	round := find(t, above, xyz(22, 13, 3), xyz(38, 13, 3))
	if checkWalk(t, above, round); round.Outcome != Reached || round.Length() < 55 || find(t, above, xy(22, 13), xy(38, 13)).Length() != 16 {
		t.Fatalf("the way round is %v", round)
	}
	both, _ := g.With(gate(25, 3, 6), gate(35, 3, 6))
	if path := find(t, both, xyz(30, 13, 3), xy(30, 13)); path.Outcome != Unreachable || both.Connected(xy(2, 2), xyz(30, 13, 3)) {
		t.Fatalf("got %v", path)
	}
}

func TestEndsOffTheMesh(t *testing.T) {
	g := build(t, Source{Faces: bakedViaduct(0.25, false)})
	// A client on the real floor, at the bridge's very edge.
	path := find(t, g, xyz(30, 10.1, 3), xyz(35, 13, 3))
	if checkWalk(t, g, path); path.Outcome != Reached || path.Length() > 6.1 {
		t.Errorf("from the edge: %v", path)
	}
	if path = find(t, g, xy(20, 4), xyz(27, 4, 1)); path.Outcome != Unreachable || plane.Distance(path.Points[len(path.Points)-1], xy(27, 4)) != 2.5 {
		t.Errorf("to the crate: %v", path)
	}
	if _, err := g.Path(xy(-5, 4), xy(5, 4)); !errors.Is(err, ErrOffGround) {
		t.Errorf("from outside: %v", err)
	}
}

func TestLinesOnAMesh(t *testing.T) {
	g := build(t, Source{Faces: bakedViaduct(0, true)})
	for name, c := range map[string][3]space.Vec{
		"under the bridge":   {xy(30, 8), xy(30, 20), xy(30, 20)},
		"to the wall":        {xy(30, 8), xy(30, 28), xy(30, 21.465)},
		"beside the wall":    {xy(20, 21.7), xy(40, 21.7), xy(40, 21.7)},
		"to the brink":       {xyz(30, 13, 3), xyz(30, 20, 3), xyz(30, 15.465, 3)},
		"into the ramp":      {xy(5, 13), xy(19, 13), xy(10, 13)},
		"down to the bridge": {xyz(25, 13, 5), xyz(35, 13, -5), xyz(27, 13, 3)},
	} {
		if got := g.Trace(c[0], c[1]); got.Sub(c[2]).Length() > 0.03 {
			t.Errorf("%s: got %v", name, got)
		}
	}
	walk := g.Straight(xy(5, 13), xy(70, 13))
	checkWalk(t, g, walk)
	checkNearFloor(t, g, walk.Points)
	if end := walk.Points[len(walk.Points)-1]; walk.Outcome != Unreachable || plane.Distance(end, xy(59.46, 13)) > 0.02 ||
		!slices.ContainsFunc(walk.Points, func(p space.Vec) bool { return p.Z > 2.9 }) {
		t.Errorf("over the viaduct: %v", walk)
	}
}

func TestFacesAsEditorsWriteThem(t *testing.T) {
	square := func(x, y float64) []space.Vec { return area.Rect(x, y, x+10, y+10).Corners() }
	var disc []space.Vec
	for i := range 500 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 250)
		disc = append(disc, xy(10+15*cos, 5+15*sin))
	}
	backward := slices.Clone(square(10, 0))
	slices.Reverse(backward)
	for name, c := range map[string]struct {
		faces [][]space.Vec
		want  float64
	}{
		"both sides of each face": {[][]space.Vec{square(0, 0), square(10, 0), backward, square(0, 0)}, 18},
		"a polygon of 500 sides":  {[][]space.Vec{disc}, 18},
		"faces with no area":      {[][]space.Vec{square(0, 0), square(10, 0), nil, {xy(10, 0), xy(10, 4), xy(10, 10)}, {xy(3, 3)}}, 18},
		"a hair's gap":            {[][]space.Vec{square(0, 0), square(10.001, 0)}, 18},
		"edges that half overlap": {[][]space.Vec{square(0, 0), square(10, -5)}, 18},
		"a bent quad":             {[][]space.Vec{{xy(0, 0), xy(20, 0), xyz(20, 10, 2), xy(0, 10)}}, 18},
		"a concave polygon": {
			[][]space.Vec{{xy(0, 0), xy(4, 0), xy(4, 5), xy(16, 5), xy(16, 0), xy(20, 0), xy(20, 10), xy(0, 10)}}, 22,
		},
		"a polygon round a hole": {[][]space.Vec{{
			xy(0, -9), xy(20, -9), xy(20, 10), xy(0, 10), xy(0, -9), xy(4, -8), xy(4, 5), xy(16, 5), xy(16, -8), xy(4, -8),
		}}, 22},
		"a ramp over a floor": {[][]space.Vec{square(0, 0), square(10, 0), {xy(10, 0), xyz(20, 0, 0.4), xyz(20, 10, 0.4), xy(10, 10)}}, 18},
		"a real gap":          {[][]space.Vec{square(0, 0), square(10.05, 0)}, 9},
		"a cliff":             {[][]space.Vec{square(0, 0), {xyz(10, 0, 1), xyz(20, 0, 1), xyz(20, 10, 1), xyz(10, 10, 1)}}, 9},
	} {
		path := find(t, build(t, Source{Faces: c.faces}), xy(1, 1), xyz(19, 1, 0.4))
		if math.Abs(lengthFromAbove(path.Points)-c.want) > 0.01 {
			t.Errorf("%s: %v", name, path)
		}
	}
}
