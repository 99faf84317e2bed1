package ground

import (
	"errors"
	"slices"
	"testing"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/internal/core/ground/search"
	"github.com/nakama-plaza/plaza/matches/space"
)

func TestASearchKeepsToItsBudget(t *testing.T) {
	g := build(t, noisyMap(40))
	e, err := g.ends(xy(1.5, -1.5), xy(37.5, -27.5))
	if err != nil {
		t.Fatal(err)
	}
	shortest, _ := search.Find(nil, g.walkable, search.Request{From: e.first, To: e.last, Budget: searchBudget})

	request := search.Request{From: e.first, To: e.last, Budget: 600}
	part, arrived := search.Find(nil, g.walkable, request)
	if checkWalk(t, g, Path{Points: part}); arrived || plane.Distance(part[len(part)-1], e.goal) > 40 {
		t.Fatalf("a short search gives %v", part)
	}
	request.Haste = 0.5
	hasty, arrived := search.Find(nil, g.walkable, request)
	if checkWalk(t, g, Path{Points: hasty}); !arrived || lengthFromAbove(hasty) > 1.5*lengthFromAbove(shortest) {
		t.Fatalf("a hasty search gives %v", hasty)
	}
}

func TestWallsThatCrossTooOftenAreRefused(t *testing.T) {
	var lattice []*area.Area
	for i := range 40 {
		lattice = append(lattice, area.Rect(float64(i), 0, float64(i), 40), area.Rect(0, float64(i), 40, float64(i)))
	}
	g := build(t, Source{Max: xyz(40, 40, 1)})
	blocks, sides := blocksFor(lattice, g.radius, levelSides)
	if _, err := g.walkable.Patched(blocks, sides); !errors.Is(err, ErrTooIntricate) {
		t.Fatalf("got %v", err)
	}
}

func TestALevelThatIsTooIntricateForPathsStillBlocks(t *testing.T) {
	var saw []space.Vec
	for i := range 1000 {
		saw = append(saw, xy(float64(i)/100, 2+float64(i%2)))
	}
	walls := slices.Repeat([]*area.Area{area.New(saw, 0, 1)}, levelSides/8/len(saw)+1)
	g := build(t, Source{Max: xyz(10, 10, 1), Blocked: walls})
	if _, err := g.Path(xy(1, 1), xy(2, 1)); !errors.Is(err, ErrTooIntricate) || g.Clear(xy(1, 1), xy(1, 5)) || !g.Clear(xy(1, 1), xy(2, 1)) {
		t.Fatalf("got %v", err)
	}
	if _, err := g.With(walls[:5]...); !errors.Is(err, ErrTooIntricate) {
		t.Fatalf("as obstacles: %v", err)
	}
}
