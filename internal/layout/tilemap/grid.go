package tilemap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground"
)

// MaxStarts is how many tiles may be spawn points.
const MaxStarts = 10_000

type gridKey struct {
	origin, cell   Point
	columns, cells int
}

// effect is what one kind of tile does in one layer.
type effect struct {
	solid, start bool
	shapes       []Shape
}

func (in *interpreter) grid(g *Grid) error {
	if _, err := in.place(g.Origin, g.corner(g.Columns, len(g.Cells)/g.Columns)); err != nil {
		return err
	}
	ofLayer, effects, acted := in.ofLayer(g.Layer, true), map[uint32]effect{0: {}}, false
	var solid []bool
	var e effect
	var last uint32
	for i, value := range g.Cells {
		var err error
		if value != last {
			var known bool
			if e, known = effects[value]; !known {
				e, err = in.effectOf(g, g.Tiles[value], ofLayer)
				effects[value], acted = e, acted || e.solid || e.start || e.shapes != nil
			}
			last = value
		}
		switch {
		case err != nil:
		case e.solid:
			if solid == nil {
				solid = in.solidCells(g)
			}
			solid[i] = true
		case e.start && len(in.Starts) == MaxStarts:
			err = fmt.Errorf("more than %d tiles are spawn points", MaxStarts)
		case e.start:
			in.Starts = append(in.Starts, Start{g.Name, in.metres(g.corner(i%g.Columns, i/g.Columns).Add(Box{Max: g.Cell}.Middle()))})
		case e.shapes != nil:
			err = in.stamp(g, i, e.shapes)
		}
		if err != nil {
			return err
		}
	}
	if !acted {
		in.Notes = append(in.Notes, g.Place+": ignored, since nothing in it blocks or is a spawn point")
	}
	return nil
}

func (g *Grid) corner(column, row int) Point {
	return g.Origin.Add(g.Cell.Times(Point{float64(column), float64(row)}))
}

func (in *interpreter) effectOf(g *Grid, t *Tile, ofLayer string) (effect, error) {
	// A tile's class may be meant for the objects that show it, so only "blocked" counts unasked.
	own := in.mapped(t.Classes...)
	if own == "" && builtIn(t.Classes...) == Blocked {
		own = Blocked
	}
	switch meaning := cmp.Or(own, ofLayer); {
	case meaning == Ignore || ofLayer == Ignore:
		return effect{}, nil
	case meaning == Spawn:
		return effect{start: true}, nil
	case meaning != "" && meaning != Blocked:
		return effect{}, fmt.Errorf("its tiles are to mean %q, and tiles can only be blocked, spawn or ignore; draw an object there", meaning)
	case meaning == Blocked || t.Collides || slices.ContainsFunc(t.Shapes, g.fills):
		e := effect{solid: true}
		// A shape that is larger than the cell also blocks outside it.
		if meaning == "" && !t.Collides && slices.ContainsFunc(t.Shapes, g.leaves) {
			e = effect{shapes: t.Shapes}
		}
		return e, nil
	}
	return effect{shapes: t.Shapes}, nil
}

// handSlack is by how many pixels a shape that was drawn by hand may miss the edge of its cell.
const handSlack = 0.5

// spans reports whether a shape is an upright rectangle that reaches across its cell, and down it.
func (g *Grid) spans(s Shape) (across, down bool) {
	b := Around(s.Points...)
	if len(s.Points) != 4 || s.Kind == Polyline {
		return false, false
	}
	for i, p := range s.Points {
		// Each edge runs along one axis, and the next along the other.
		next, opposite := s.Points[(i+1)%4], s.Points[(i+2)%4]
		if min(math.Abs(p.X-next.X), math.Abs(p.Y-next.Y)) > 1e-6 || p == opposite {
			return false, false
		}
	}
	return b.Min.X <= handSlack && b.Max.X >= g.Cell.X-handSlack, b.Min.Y <= handSlack && b.Max.Y >= g.Cell.Y-handSlack
}

func (g *Grid) fills(s Shape) bool {
	across, down := g.spans(s)
	return across && down
}

func (g *Grid) leaves(s Shape) bool {
	b := Around(s.Points...)
	return min(b.Min.X, b.Min.Y, g.Cell.X-b.Max.X, g.Cell.Y-b.Max.Y) < -handSlack
}

func (in *interpreter) solidCells(g *Grid) []bool {
	key := gridKey{g.Origin, g.Cell, g.Columns, len(g.Cells)}
	if _, known := in.grids[key]; !known {
		in.grids[key] = len(in.Tiles)
		in.Tiles = append(in.Tiles, ground.Tiles{
			TopLeft: in.metres(g.Origin), Width: g.Cell.X / in.PixelsPerMetre, Height: g.Cell.Y / in.PixelsPerMetre,
			Columns: g.Columns, Solid: make([]bool, len(g.Cells)),
		})
	}
	return in.Tiles[in.grids[key]].Solid
}

// stamp places the shapes of one cell. A rectangle that reaches from side to side, as that of a fence does, is placed once
// for a whole run of its tile.
func (in *interpreter) stamp(g *Grid, cell int, shapes []Shape) (err error) {
	column, row := cell%g.Columns, cell/g.Columns
	same := func(right, down int) bool {
		at := cell + down*g.Columns + right
		return column+right >= 0 && column+right < g.Columns && at >= 0 && at < len(g.Cells) && g.Cells[at] == g.Cells[cell]
	}
	for _, shape := range shapes {
		if across, down := g.spans(shape); across || down {
			x, y := 1, 0
			if !across {
				x, y = 0, 1
			}
			if same(-x, -y) {
				continue
			}
			more := 0
			for same((more+1)*x, (more+1)*y) {
				more++
			}
			run := Around(shape.Points...)
			run.Max = run.Max.Add(g.Cell.Times(Point{float64(more * x), float64(more * y)}))
			shape = run.Shape()
		}
		if in.Walls, err = in.outlines(in.Walls, shape.Moved(g.corner(column, row).Add)); err != nil {
			return err
		}
	}
	return nil
}
