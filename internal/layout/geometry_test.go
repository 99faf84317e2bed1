package layout

import (
	"math/rand/v2"
	"testing"

	"github.com/nakama-plaza/plaza/matches/space"
)

const obstacles = `{"version": 1, "spaces": [{"name": "yard", "bounds": {"min": [-50, -50], "max": [50, 50]},
  "spawns": [{"at": [-1, 5], "radius": 6}],
  "blocked": [
    {"rect": {"min": [0, 0], "max": [10, 10]}}, {"rect": {"min": [0, 10], "max": [10, 20]}},
    {"rect": {"min": [-20, -10], "max": [-19.9, 10]}},
    {"rect": {"min": [20, 0], "max": [30, 10]}, "height": [2.8, 3]},
    {"polygon": [[0, -30], [20, -30], [20, -10], [15, -10], [15, -25], [5, -25], [5, -10], [0, -10]]},
    {"circle": {"at": [-30, 30], "radius": 8}}
  ]}]}`

func TestPassable(t *testing.T) {
	yard := parse(t, obstacles).Spaces[0]
	for name, c := range map[string]struct {
		from, to space.Vec
		want     bool
	}{
		"beside a wall":                {space.Vec{X: -0.01, Y: 1}, space.Vec{X: -0.01, Y: 19}, true},
		"through a wall":               {space.Vec{X: -1, Y: 5}, space.Vec{X: 11, Y: 5}, false},
		"along the seam of two walls":  {space.Vec{X: -1, Y: 10}, space.Vec{X: 11, Y: 10}, false},
		"through a thin wall":          {space.Vec{X: -20.2}, space.Vec{X: -19.7}, false},
		"round a corner":               {space.Vec{X: -0.1, Y: 0.5}, space.Vec{X: 0.5, Y: -0.1}, true},
		"across a corner":              {space.Vec{X: -0.1, Y: 3}, space.Vec{X: 3, Y: -0.1}, false},
		"under a bridge":               {space.Vec{X: 19, Y: 5}, space.Vec{X: 31, Y: 5}, true},
		"over a bridge":                {space.Vec{X: 19, Y: 5, Z: 3}, space.Vec{X: 31, Y: 5, Z: 3}, true},
		"up through a bridge":          {space.Vec{X: 25, Y: 5}, space.Vec{X: 25, Y: 5, Z: 3}, false},
		"into the hollow of a polygon": {space.Vec{X: 10, Y: -5}, space.Vec{X: 10, Y: -24}, true},
		"out through its side":         {space.Vec{X: 10, Y: -20}, space.Vec{X: 22, Y: -20}, false},
	} {
		if got := yard.Ground.Passable(c.from, c.to); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestReachAgreesWithSmallSteps(t *testing.T) {
	yard, random := parse(t, obstacles).Spaces[0], rand.New(rand.NewPCG(1, 2))
	somewhere := func() space.Vec {
		return space.Vec{X: random.Float64()*100 - 50, Y: random.Float64()*100 - 50, Z: random.Float64() * 5}
	}
	for range 500 {
		from, to := somewhere(), somewhere()
		if !yard.Ground.Free(from) {
			continue
		}
		end := yard.Ground.Trace(from, to)
		for step := range 501 {
			if at := from.Add(end.Sub(from).Scale(float64(step) / 500)); !yard.Ground.Free(at) {
				t.Fatalf("from %v to %v passes %v, which is blocked", from, to, at)
			}
		}
		onward := to.Sub(from).Scale(1 / to.Sub(from).Length())
		if end != to && end != from && yard.Ground.Free(end.Add(onward.Scale(0.05+1e-6))) {
			t.Fatalf("from %v to %v stops at %v for nothing", from, to, end)
		}
	}
}

func TestSpawnPointsAreFreeAndSpreadOut(t *testing.T) {
	yard, random := parse(t, obstacles).Spaces[0], rand.New(rand.NewPCG(1, 2))
	points := map[space.Vec]bool{}
	for range 200 {
		at, _ := yard.SpawnPoint("", random)
		if points[at] = true; !yard.Ground.Free(at) {
			t.Fatalf("%v is blocked", at)
		}
	}
	if len(points) < 190 {
		t.Fatalf("only %d different points", len(points))
	}
}
