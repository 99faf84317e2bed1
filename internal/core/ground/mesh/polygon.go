package mesh

import (
	"fmt"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	// perMetre is the grid that corners lie on. Within 100 km of the origin, turn cannot overflow on it.
	perMetre = 10_000
	// maxEarTests bounds the work of cutting one polygon into triangles. Several thousand corners stay below it.
	maxEarTests = 200_000_000
)

// gridPoint is a corner in whole steps of the grid, so that tests on it are exact.
type gridPoint struct{ x, y int64 }

func onGrid(p space.Vec) gridPoint {
	return gridPoint{int64(math.Round(p.X * perMetre)), int64(math.Round(p.Y * perMetre))}
}

// turn is twice a triangle's area, and negative if it goes clockwise.
func turn(a, b, c gridPoint) int64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

// withoutSpikes drops the corners that repeat the one before, or at which the outline doubles back.
func withoutSpikes(corners []space.Vec) []space.Vec {
	spike := func(a, b, c space.Vec) bool {
		return turn(onGrid(a), onGrid(b), onGrid(c)) == 0 && plane.Dot(b.Sub(a), c.Sub(b)) <= 0
	}
	kept := corners[:0]
	for _, p := range corners {
		for len(kept) >= 2 && spike(kept[len(kept)-2], kept[len(kept)-1], p) {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, p)
	}
	for n := len(kept); n >= 3; n = len(kept) {
		switch {
		case spike(kept[n-2], kept[n-1], kept[0]):
			kept = kept[:n-1]
		case spike(kept[n-1], kept[0], kept[1]):
			kept = kept[1:]
		default:
			return kept
		}
	}
	return nil
}

func flat(corners []space.Vec) bool {
	face := make(Face, len(corners))
	for i, at := range corners {
		face[i].At = at
	}
	slope := face.slope()
	return !slices.ContainsFunc(corners, func(p space.Vec) bool {
		return math.Abs(corners[0].Z+plane.Dot(slope, p.Sub(corners[0]))-p.Z) > flatness
	})
}

// convexPieces returns a counter-clockwise polygon as flat, convex ones, or else the reason why it cannot.
func convexPieces(corners []space.Vec) (pieces [][]space.Vec, reason string) {
	if plane.Convex(corners) && flat(corners) {
		return [][]space.Vec{corners}, ""
	}
	count, tests := len(corners), 0
	grid := make([]gridPoint, count)
	for i, p := range corners {
		grid[i] = onGrid(p)
	}
	// Ears that leave no sliver go first.
	for _, room := range [...]float64{seam * perMetre, 0} {
		for i, failures := 0, 0; len(grid) >= 3 && failures < len(grid); i++ {
			if tests += len(grid); tests > maxEarTests {
				return nil, fmt.Sprintf("is too intricate, with %d corners: split it", count)
			}
			i %= len(grid)
			before, after := (i+len(grid)-1)%len(grid), (i+1)%len(grid)
			if failures++; isEar(grid, grid[before], grid[i], grid[after], room) {
				pieces = append(pieces, []space.Vec{corners[before], corners[i], corners[after]})
				corners, grid, failures = slices.Delete(corners, i, i+1), slices.Delete(grid, i, i+1), 0
			}
		}
	}
	if len(withoutSpikes(corners)) > 0 || len(pieces) == 0 {
		return nil, "crosses itself as seen from above"
	}
	return pieces, ""
}

// isEar reports whether a triangle can be cut off a polygon, with some room on both sides of the cut from a to c.
func isEar(polygon []gridPoint, a, b, c gridPoint, room float64) bool {
	least := int64(room * math.Hypot(float64(c.x-a.x), float64(c.y-a.y)))
	return turn(a, b, c) > least && !slices.ContainsFunc(polygon, func(p gridPoint) bool {
		return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= -least
	})
}
