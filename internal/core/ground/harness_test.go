package ground

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

func xy(x, y float64) space.Vec     { return space.Vec{X: x, Y: y} }
func xyz(x, y, z float64) space.Vec { return space.Vec{X: x, Y: y, Z: z} }

func build(t testing.TB, s Source) *Ground {
	t.Helper()
	g, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func find(t testing.TB, g *Ground, from, to space.Vec) Path {
	t.Helper()
	path, err := g.Path(from, to)
	if err != nil {
		t.Fatalf("from %v to %v: %v", from, to, err)
	}
	return path
}

func lengthFromAbove(points []space.Vec) (length float64) {
	for i := 1; i < len(points); i++ {
		length += plane.Distance(points[i-1], points[i])
	}
	return length
}

// checkWalk fails unless every movement check accepts a path, as it is and as the wire carries it.
func checkWalk(t testing.TB, g *Ground, path Path) {
	t.Helper()
	for _, convert := range []func(space.Vec) space.Vec{func(p space.Vec) space.Vec { return p }, rounded} {
		footing := g.Stand(convert(path.Points[0]), 0)
		for i, p := range path.Points[1:] {
			from, to := footing.At(), convert(p)
			var verdict Verdict
			if footing, verdict = g.Step(footing, Move{To: to, Time: int64(i+1) * 1000}, Limits{}); verdict != Accepted {
				t.Fatalf("verdict %d from %v to %v, in %v", verdict, from, to, path)
			}
			if end := g.Trace(from, to); end != to || !g.Free(to) {
				t.Fatalf("from %v to %v ends at %v, in %v", from, to, end, path)
			}
		}
	}
}

// sharedRows returns the words of each line of a file of levels that other people made.
func sharedRows(t testing.TB, name string) (rows [][]string) {
	data, err := os.ReadFile("../../../../shared/levels/" + name)
	if os.IsNotExist(err) {
		t.Skipf("../shared/levels/%s is not here", name)
	} else if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func numbers(t testing.TB, words []string) (values []float64) {
	for _, word := range words {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

type journey struct {
	from, to space.Vec
	shortest float64
}

func battlefield(t testing.TB) (vertices []space.Vec, triangles [][3]int, journeys []journey) {
	for _, row := range sharedRows(t, "battlefield.obj") {
		if v := numbers(t, row[1:]); row[0] == "v" {
			vertices = append(vertices, xyz(v[0], -v[2], v[1]))
		} else {
			triangles = append(triangles, [3]int{int(v[0]) - 1, int(v[1]) - 1, int(v[2]) - 1})
		}
	}
	for _, row := range sharedRows(t, "battlefield-paths.tsv")[1:] {
		v := numbers(t, row)
		journeys = append(journeys, journey{xy(v[0], v[1]), xy(v[2], v[3]), v[4]})
	}
	return vertices, triangles, journeys
}

func facesOf(vertices []space.Vec, triangles [][3]int) (faces [][]space.Vec) {
	for _, t := range triangles {
		faces = append(faces, []space.Vec{vertices[t[0]], vertices[t[1]], vertices[t[2]]})
	}
	return faces
}

func TestBattlefieldPathsHaveThePublishedLengths(t *testing.T) {
	vertices, triangles, journeys := battlefield(t)
	g, worst := build(t, Source{Faces: facesOf(vertices, triangles)}), 0.0
	for i, j := range journeys {
		path := find(t, g, j.from, j.to)
		off := math.Abs(path.Length() - j.shortest)
		if worst = max(worst, off); path.Outcome != Reached || off > min(0.05, j.shortest/100) {
			t.Errorf("%v: outcome %d after %v m", j, path.Outcome, path.Length())
		}
		if i%20 == 0 {
			checkWalk(t, g, path)
		}
	}
	if t.Logf("the worst is %.2g m off", worst); len(journeys) != 1000 {
		t.Fatalf("there are %d paths", len(journeys))
	}
}
