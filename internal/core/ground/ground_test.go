package ground

import (
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// verdicts sums up what some movement checks say of 20,000 moves in random levels.
func verdicts(checks func(Source) (free func(space.Vec) bool, passable func(a, b space.Vec) bool, trace func(a, b space.Vec) space.Vec)) uint64 {
	sum, random := fnv.New64(), rand.New(rand.NewPCG(1, 5))
	digit := map[bool]byte{true: 1}
	for range 40 {
		s := Source{Min: xyz(0, 0, -1), Max: xyz(yardSize, yardSize, 9)}
		for range 12 {
			s.Blocked = append(s.Blocked, randomShape(random))
		}
		free, passable, trace := checks(s)
		for range 500 {
			from := randomPoint(random).Add(xyz(0, 0, float64(random.IntN(6))))
			to := rounded(from.Add(randomPoint(random).Sub(xyz(10, 10, float64(random.IntN(3)-1))).Scale([]float64{0.1, 1}[random.IntN(2)])))
			// Rounding to a third of a metre keeps the last bit of a number from mattering.
			end := trace(from, to).Scale(math.Pi)
			sum.Write([]byte{digit[free(to)], digit[passable(from, to)], digit[trace(from, to) == to], byte(int(end.X)), byte(int(end.Y))})
		}
	}
	return sum.Sum64()
}

func TestVerdictsOnShapesAreThoseOfTheFirstRelease(t *testing.T) {
	const released = 0x7da219c423dc9252
	got := verdicts(func(s Source) (func(space.Vec) bool, func(a, b space.Vec) bool, func(a, b space.Vec) space.Vec) {
		g := build(t, s)
		return g.Free, g.Passable, g.Trace
	})
	if got != released {
		t.Fatalf("the verdicts sum up to %#x", got)
	}
}

func TestIndexAgreesWithALookAtEveryArea(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	var areas []*area.Area
	for range 40 {
		areas = append(areas, randomShape(random))
	}
	index := area.NewIndex(areas)
	for range 500 {
		from, to := randomPoint(random), randomPoint(random)
		if random.IntN(3) == 0 {
			to = from
		}
		first, touched := math.Inf(1), []int{99}
		for i, a := range areas {
			if fraction, hit := a.Hit(from, to); hit {
				first, touched = min(first, fraction), append(touched, i)
			}
		}
		if index.First(from, to) != first || !slices.Equal(index.Touched([]int{99}, from, to), touched) ||
			from == to && index.Contains(to) != (len(touched) > 1) {
			t.Fatalf("from %v to %v touches %v", from, to, touched[1:])
		}
	}
}

func drawn(rows ...string) Source {
	tiles := Tiles{Width: 1, Height: 1, Columns: len(rows[0])}
	for _, tile := range strings.Join(rows, "") {
		tiles.Solid = append(tiles.Solid, tile == '#')
	}
	return Source{Min: xy(0, -float64(len(rows))), Max: xyz(float64(tiles.Columns), 0, 9), Tiles: []Tiles{tiles}, Radius: 0.25, Gravity: true}
}

func TestTilesAreMergedAndCoverWhatIsSolid(t *testing.T) {
	s := drawn(
		"###..#",
		"###..#",
		"###.##",
		".....#")
	g := build(t, s)
	for i, solid := range s.Tiles[0].Solid {
		if at := xy(float64(i%6)+0.5, -float64(i/6)-0.5); g.Free(at) == solid {
			t.Errorf("%v is wrong", at)
		}
	}
	if len(g.Walls()) != 4 {
		t.Errorf("there are %d walls", len(g.Walls()))
	}
}

func TestGapsAgainstTheRadius(t *testing.T) {
	s := drawn(
		".....",
		"##.##",
		".....",
		"##...",
		"..###")
	for radius, want := range map[float64]bool{0.25: true, 0.5: true, 0.51: false} {
		s.Radius = radius
		g := build(t, s)
		if g.Connected(xy(0.5, -0.2), xy(3.5, -3)) != want || g.Connected(xy(3.5, -3), xy(0.5, -4.8)) {
			t.Errorf("a radius of %v is wrong", radius)
		}
		// One who stands in the gap gets out on either side, whether paths fit through it or not.
		if !g.Connected(xy(2.5, -1.5), xy(0.5, -0.2)) || !g.Connected(xy(2.5, -1.5), xy(3.5, -3)) {
			t.Errorf("a radius of %v shuts the gap's own ground in", radius)
		}
	}
}

func TestWalkableIsTheGroundLessTheWalls(t *testing.T) {
	g := build(t, Source{Max: xyz(10, 10, 1), Blocked: []*area.Area{area.Rect(4, -1, 5, 11)}, Radius: 0.5})
	sum := 0.0
	for face := range g.Walkable() {
		sum += plane.Area(face)
	}
	if math.Abs(sum-80) > 0.01 || len(slices.Collect(g.Faces())) != 0 {
		t.Fatalf("the area is %v", sum)
	}
}

func TestPathsWithNoGravity(t *testing.T) {
	bridge := area.New(area.Rect(4, 0, 6, 10).Corners(), 2.8, 3)
	g := build(t, Source{Max: xyz(10, 10, 9), Blocked: []*area.Area{bridge}})
	for name, want := range map[string][]space.Vec{
		"under a bridge":          {xy(1, 5), xy(9, 5)},
		"along it":                {xyz(5, 1, 3), xyz(5, 9, 3)},
		"where it is in the way":  {xyz(1, 5, 2.9), xy(1, 5), xy(9, 5)},
		"to where one is already": {xy(1, 5)},
	} {
		goal := want[len(want)-1]
		goal.Z = want[0].Z
		if path := find(t, g, want[0], goal); !slices.Equal(path.Points, want) || path.Outcome != Reached {
			t.Errorf("%s: %v", name, path)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	nan, triangle := math.NaN(), []space.Vec{xy(0, 0), xy(1, 0), xy(0, 1)}
	for want, s := range map[string]Source{
		"above their max":             {Min: xy(1, 1)},
		"the radius is NaN":           {Radius: nan},
		"wall 1 has no corners":       {Blocked: []*area.Area{area.New(nil, 0, 1)}},
		"wall 2 has a corner":         {Blocked: []*area.Area{area.Rect(0, 0, 1, 1), area.Rect(0, 0, 1e9, 1)}},
		"do not make rows of 2":       {Tiles: []Tiles{{Width: 1, Height: 1, Columns: 2, Solid: make([]bool, 3)}}},
		"face 2 has a corner":         {Faces: [][]space.Vec{triangle, {xy(0, 0), xy(1, 0), xy(nan, 1)}}},
		"face 2 crosses itself":       {Faces: [][]space.Vec{triangle, {xy(5, 0), xy(9, 4), xy(9, 0), xy(5, 2)}}},
		"no face has any area":        {Faces: [][]space.Vec{{xy(0, 0), xy(1, 0), xyz(1, 0, 1)}}},
		"has a height that is not a ": {Blocked: []*area.Area{area.New(triangle, nan, 1)}},
	} {
		if _, err := New(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	g := build(t, drawn("."))
	if _, err := g.With(slices.Repeat([]*area.Area{area.Rect(0, 0, 1, 1)}, MaxObstacles+1)...); err == nil {
		t.Error("any number of obstacles is taken")
	}
	if _, err := g.Path(xy(0.5, -0.5), xy(nan, 0)); !errors.Is(err, ErrOutOfRange) {
		t.Errorf("a path to nowhere: %v", err)
	}
}

func TestInstancesShareALevelWithoutChangingIt(t *testing.T) {
	g := build(t, noisyMap(30))
	before := slices.Collect(g.Walkable())
	var group sync.WaitGroup
	for x := range 4 {
		group.Go(func() {
			shut, err := g.With(area.Rect(float64(10+x), -40, float64(11+x), 10))
			from, _ := g.Nearest(xy(2, -15))
			to, _ := g.Nearest(xy(28, -15))
			if path, _ := g.Path(from, to); err != nil || path.Outcome != Reached || shut.Open(path.Points) || shut.Connected(from, to) {
				t.Errorf("%v, %v", path, err)
			}
		})
	}
	if group.Wait(); !slices.EqualFunc(before, slices.Collect(g.Walkable()), slices.Equal) {
		t.Fatal("the level has changed")
	}
}
