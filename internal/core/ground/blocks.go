package ground

import (
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/mesh"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	// leastRadius keeps a path off the walls when its points are rounded to centimetres.
	leastRadius = 0.02
	// squeeze is taken off the radius, so that a gap of exactly twice the radius stays open.
	squeeze = 1e-4
	// arcStep is the most that a path turns at once on its way round a corner. It is then at most 8.3% too far out.
	arcStep = math.Pi / 4
)

// blocksFor returns convex blocks that together cover the areas and all within a radius of them, and how many
// upright sides those have. It stops early if that is more than a limit.
func blocksFor(areas []*area.Area, radius float64, limit int) (blocks []mesh.Block, sides int) {
	blocks = make([]mesh.Block, 0, len(areas))
	add := func(corners []space.Vec, heights []mesh.Side) {
		block := grown(corners, radius-squeeze, heights)
		blocks, sides = append(blocks, block), sides+len(block.Sides)-len(heights)
	}
	var corners []space.Vec
	for _, a := range areas {
		if sides > limit {
			break
		}
		corners = slices.CompactFunc(append(corners[:0], a.Corners()...), plane.Same)
		if last := len(corners) - 1; last > 0 && plane.Same(corners[0], corners[last]) {
			corners = corners[:last]
		}
		if plane.Area(corners) < 0 {
			slices.Reverse(corners)
		}
		heights := heightSides(a)
		if len(corners) <= 2 || plane.Convex(corners) {
			add(corners, heights)
			continue
		}
		for i, from := range corners {
			add([]space.Vec{from, corners[(i+1)%len(corners)]}, heights)
		}
		blocks = append(blocks, mesh.Block{Box: a.Box(), Sides: heights, Covers: func(p space.Vec) bool { return a.Covers(p, 0) }})
	}
	return blocks, sides
}

// heightSides bounds an area from below and above. Ground at its ceiling stays, and ground just under its floor goes,
// since a path may lie a little above that.
func heightSides(a *area.Area) (sides []mesh.Side) {
	floor, ceiling := a.Heights()
	if floor > -MaxMetres {
		sides = append(sides, mesh.Side{Normal: space.Vec{Z: -1}, Offset: 2*heightTolerance - min(floor, 2*MaxMetres)})
	}
	if ceiling < MaxMetres {
		sides = append(sides, mesh.Side{Normal: space.Vec{Z: 1}, Offset: max(ceiling, -2*MaxMetres) - 0.0005})
	}
	return sides
}

// grown returns the block that holds all within a radius of a convex polygon, a line or a point.
func grown(corners []space.Vec, radius float64, heights []mesh.Side) mesh.Block {
	block := mesh.Block{Box: boxes.Around(), Sides: append(make([]mesh.Side, 0, len(corners)+6+len(heights)), heights...)}
	outward := func(from, to space.Vec) float64 { return math.Atan2(from.X-to.X, to.Y-from.Y) }
	for i, at := range corners {
		start, end := outward(corners[(i+len(corners)-1)%len(corners)], at), outward(at, corners[(i+1)%len(corners)])
		turn := math.Mod(end-start+2*math.Pi+1e-9, 2*math.Pi) - 1e-9
		if len(corners) == 1 {
			turn = 2 * math.Pi
		}
		steps := math.Ceil(turn/arcStep - 1e-9)
		for step := range int(steps) {
			sin, cos := math.Sincos(start + turn*float64(step+1)/steps)
			normal := space.Vec{X: cos, Y: sin}
			block.Sides = append(block.Sides, mesh.Side{Normal: normal, Offset: plane.Dot(normal, at) + radius})
			// This side meets the one before it half a step back.
			back := normal.Add(space.Vec{X: sin, Y: -cos}.Scale(math.Tan(turn / steps / 2)))
			block.Box = block.Box.With(at.Add(back.Scale(radius)))
		}
	}
	return block
}

// blocksOutside returns blocks that cover all that is out of bounds.
func blocksOutside(bounds area.Extent) (blocks []mesh.Block) {
	b := inWholeCentimetres(bounds)
	for _, side := range []mesh.Side{
		{Normal: space.Vec{X: 1}, Offset: b.MinX}, {Normal: space.Vec{X: -1}, Offset: -b.MaxX},
		{Normal: space.Vec{Y: 1}, Offset: b.MinY}, {Normal: space.Vec{Y: -1}, Offset: -b.MaxY},
		{Normal: space.Vec{Z: 1}, Offset: max(bounds.Min.Z, -MaxMetres)}, {Normal: space.Vec{Z: -1}, Offset: -min(bounds.Max.Z, MaxMetres)},
	} {
		blocks = append(blocks, mesh.Block{Box: boxes.Box{}.Grown(MaxMetres), Sides: []mesh.Side{side}})
	}
	return blocks
}
