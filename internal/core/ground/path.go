package ground

import (
	"errors"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/mesh"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/internal/core/ground/search"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	// searchBudget is how many views one search may make. Each takes about 80 bytes.
	searchBudget = 200_000
	// heightTolerance is how far from the floor a path may run, apart from at steps.
	heightTolerance = 0.05
	// longestExit is how far, beyond the radius, a path may lead straight out of a place that is too narrow for it.
	longestExit = 8
	// onWalkable is how near to where paths may go a point counts as there.
	onWalkable = 1e-6
)

// ErrOffGround means that a path cannot start from a point: it is in a wall, over no floor, or shut in where the radius
// does not fit. Nearest gives a point that it can start from.
var ErrOffGround = errors.New("the start is not on walkable ground")

// ErrOutOfRange means that a goal is not a number, or lies beyond MaxMetres.
var ErrOutOfRange = errors.New("the goal is out of range")

// Outcome says where a path ends.
type Outcome int

const (
	// Reached means at the goal, on the floor there.
	Reached Outcome = iota
	// Unreachable means that there is no way to the goal, and the path ends at the nearest point that there is a way to.
	Unreachable
	// Unfinished means that there is a way, but the search ran out of its budget. The path ends as near as it came.
	Unfinished
)

// Path is a walk along straight lines.
type Path struct {
	// Points begin with the start. There is only that one if there is nowhere to go.
	Points  []space.Vec
	Outcome Outcome
}

// Length returns the length of the walk, with its heights.
func (p Path) Length() (length float64) {
	for i := 1; i < len(p.Points); i++ {
		length += p.Points[i].Sub(p.Points[i-1]).Length()
	}
	return length
}

// ends is where a path joins and leaves the walkable ground, and where it goes from there.
type ends struct {
	first, last mesh.Spot
	goal        space.Vec
	outcome     Outcome
}

// Path finds the shortest way, as seen from above, that keeps the radius from walls and obstacles. A start or goal
// that is nearer to one is joined to the way by a straight line. The goal's height only picks its storey.
//
// A search that uses up its budget is made once more in haste, for a way that may be up to half as long again.
func (g *Ground) Path(from, to space.Vec) (Path, error) {
	e, err := g.ends(from, to)
	if err != nil {
		return Path{}, err
	}
	var few [32]space.Vec
	request := search.Request{From: e.first, To: e.last, Budget: searchBudget}
	corners, arrived := search.Find(few[:0], g.walkable, request)
	if !arrived {
		request.Haste = 0.5
		corners, arrived = search.Find(few[:0], g.walkable, request)
	}
	points := append(make([]space.Vec, 0, len(corners)+2), from)
	if e.first.Off > onWalkable || g.gravity && from.Z > e.first.At.Z+g.lift() {
		points = append(points, e.first.At)
	}
	points = g.overFloor(points, corners, e.first.Face)
	switch {
	case !arrived:
		e.outcome = Unfinished
	case e.outcome == Reached && e.last.Off > onWalkable:
		points = append(points, e.goal)
	case e.outcome == Reached:
		points[len(points)-1] = e.goal
	}
	if !g.gravity && (from.Z != g.floor || to.Z != g.floor) {
		return g.aloft(Path{slices.Compact(points), e.outcome}, to.Z)
	}
	return Path{slices.Compact(points), e.outcome}, nil
}

// Connected reports whether there is a way from one point to another, without searching for it.
func (g *Ground) Connected(from, to space.Vec) bool {
	e, err := g.ends(from, to)
	return err == nil && e.outcome == Reached
}

func (g *Ground) ends(from, to space.Vec) (e ends, err error) {
	start, onGround := g.onFloor(from)
	switch {
	case g.walkable == nil:
		return e, ErrTooIntricate
	case outOfRange(to):
		return e, ErrOutOfRange
	case !onGround || !g.Free(from):
		return e, ErrOffGround
	}
	leaves := func(at space.Vec) bool {
		if !g.gravity {
			return g.sees(start, at) && g.sees(start, rounded(at))
		}
		return g.sees(from, at) && g.sees(from, rounded(at))
	}
	if e.first = g.entry(start, longestExit, mesh.None, leaves); !e.first.Found() {
		return e, ErrOffGround
	}
	region := g.walkable.Region(e.first.Face)
	if e.goal, onGround = g.onFloor(to); onGround && g.bounds.Contains(e.goal) && g.Clear(e.goal, e.goal) {
		arrives := func(at space.Vec) bool { return g.sees(at, e.goal) && g.sees(rounded(at), rounded(e.goal)) }
		if e.last = g.entry(e.goal, longestExit, mesh.None, arrives); e.last.Found() && g.join(&e, start, leaves, arrives) {
			return e, nil
		}
	}
	e.last, e.outcome = g.walkable.Best(nearestTo(e.goal, math.Inf(1)), region), Unreachable
	return e, nil
}

// join reports whether both ends are in one region. An end in a gap that is too narrow for paths belongs to both sides.
func (g *Ground) join(e *ends, start space.Vec, leaves, arrives func(space.Vec) bool) bool {
	first, last := g.walkable.Region(e.first.Face), g.walkable.Region(e.last.Face)
	if first == last {
		return true
	}
	if e.last.Off > onWalkable {
		if other := g.entry(e.goal, e.last.Off, first, arrives); other.Found() {
			e.last = other
			return true
		}
	}
	if e.first.Off > onWalkable {
		if other := g.entry(start, e.first.Off, last, leaves); other.Found() {
			e.first = other
			return true
		}
	}
	return false
}

// entry returns the nearest walkable spot to a point on the floor that is the point itself, or is accepted. It looks
// as far as twice the radius and a distance.
func (g *Ground) entry(p space.Vec, distance float64, region int32, accept func(space.Vec) bool) mesh.Spot {
	best := math.Inf(1)
	return g.walkable.Best(mesh.Query{Point: p, Within: 2*g.radius + distance, Cost: func(at space.Vec, off float64) float64 {
		climb := math.Abs(at.Z - p.Z)
		if off+climb >= best || climb > mesh.MaxStep+off || off > onWalkable && !accept(at) {
			return math.Inf(1)
		}
		best = off + climb
		return best
	}}, region)
}

// sees reports whether one can walk straight from one point to another.
func (g *Ground) sees(from, to space.Vec) bool {
	return g.Trace(from, to) == to && g.Clear(to, to)
}

// overFloor appends the corners after the first, and between them the points at which the floor's slope changes.
func (g *Ground) overFloor(points, corners []space.Vec, face int32) []space.Vec {
	if g.walkable.Level() {
		return append(points, corners[1:]...)
	}
	var few [32]mesh.Mark
	marks := few[:0]
	for i, to := range corners[1:] {
		marks, face = g.walkable.Follow(marks[:0], mesh.Strip{Start: face, From: corners[i], To: to, Width: squeeze})
		last := &marks[len(marks)-1]
		if i+2 < len(corners) {
			// A corner may be at a step, and have the height of its other side.
			to.Z = (to.Z + last.Height) / 2
		}
		marks[0].Height, last.Height = points[len(points)-1].Z, to.Z
		points = append(bends(points, corners[i], to, marks), to)
	}
	return points
}

// bends appends as few points between the first and the last mark as keep a line near the floor.
func bends(points []space.Vec, from, to space.Vec, marks []mesh.Mark) []space.Vec {
	first, last := marks[0], marks[len(marks)-1]
	worst, most := 0, heightTolerance
	for i := 1; i < len(marks)-1; i++ {
		expected := first.Height + (last.Height-first.Height)*(marks[i].Fraction-first.Fraction)/(last.Fraction-first.Fraction)
		if off := math.Abs(marks[i].Height - expected); off > most {
			worst, most = i, off
		}
	}
	if worst == 0 {
		return points
	}
	at := plane.Between(from, to, marks[worst].Fraction)
	at.Z = marks[worst].Height
	return bends(append(bends(points, from, to, marks[:worst+1]), at), from, to, marks[worst:])
}

// aloft gives heights to a path in a level with no gravity. It climbs evenly from the start's to the goal's if nothing
// is in the way of that, and otherwise goes along the floor.
func (g *Ground) aloft(path Path, height float64) (Path, error) {
	from, even := path.Points[0], slices.Clone(path.Points)
	height = min(max(height, g.bounds.Min.Z), g.bounds.Max.Z)
	whole, walked := 0.0, 0.0
	for i := 1; i < len(even); i++ {
		whole += plane.Distance(even[i-1], even[i])
	}
	for i := 1; i < len(even); i++ {
		if walked += plane.Distance(even[i-1], even[i]); walked < whole {
			even[i].Z = from.Z + (height-from.Z)*walked/whole
		} else {
			even[i].Z = height
		}
	}
	down := space.Vec{X: from.X, Y: from.Y, Z: g.floor}
	for _, points := range [...][]space.Vec{even, slices.Insert(path.Points, 1, down)} {
		if g.Open(points) {
			return Path{slices.Compact(points), path.Outcome}, nil
		}
	}
	return Path{}, ErrOffGround
}

// Straight returns the walk toward a point along one line as seen from above. With gravity it follows the floor up and
// down. Where something is in the way it ends as Trace does, and is Unreachable.
func (g *Ground) Straight(from, to space.Vec) Path {
	wanted, whole := []space.Vec{to}, true
	if g.gravity {
		marks := g.profile(nil, from, to)
		if len(marks) == 0 {
			return Path{[]space.Vec{from}, Unreachable}
		}
		last, end := marks[len(marks)-1], to
		if whole = last.Fraction == 1; !whole {
			end = shortOf(from, space.Vec{X: to.X, Y: to.Y, Z: from.Z}, last.Fraction)
		}
		end.Z = last.Height
		wanted = append(bends(nil, from, to, marks), end)
	}
	path := Path{Points: []space.Vec{from}}
	for _, next := range wanted {
		reached := g.Trace(path.Points[len(path.Points)-1], next)
		if path.Points = append(path.Points, reached); reached != next {
			whole = false
			break
		}
	}
	if path.Points = slices.Compact(path.Points); !whole {
		path.Outcome = Unreachable
	}
	return path
}

// Open reports whether one can walk from each point to the next. Give it an avatar's position and the rest of its path.
// An obstacle that only comes within the radius of the path leaves it open.
func (g *Ground) Open(points []space.Vec) bool {
	for i := 1; i < len(points); i++ {
		if !g.sees(points[i-1], points[i]) {
			return false
		}
	}
	return true
}
