package ground

import (
	"fmt"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Tiles is a grid of tiles, of which the solid ones block at all heights.
type Tiles struct {
	// TopLeft is the grid's corner. Columns run toward greater x, and rows toward lesser y.
	TopLeft space.Vec
	// Width and Height are those of one tile.
	Width, Height float64
	Columns       int
	// Solid holds row after row.
	Solid []bool
}

func (t Tiles) check() error {
	if len(t.Solid) > 0 && (t.Columns <= 0 || len(t.Solid)%t.Columns != 0 || !(min(t.Width, t.Height) > 0)) {
		return fmt.Errorf("%d tiles of %v by %v m do not make rows of %d", len(t.Solid), t.Width, t.Height, t.Columns)
	}
	return nil
}

// merged covers the solid tiles with rectangles: each run in a row, with the same runs in the rows below it. Every
// rectangle starts at a corner of the outline, so their number follows the outline.
func (t Tiles) merged() (walls []*area.Area) {
	if len(t.Solid) == 0 {
		return nil
	}
	rows := len(t.Solid) / t.Columns
	solid := func(row, column int) bool {
		return row >= 0 && row < rows && column >= 0 && column < t.Columns && t.Solid[row*t.Columns+column]
	}
	// runEnd returns where the run that starts at a tile ends, or 0 if none starts there.
	runEnd := func(row, column int) int {
		if !solid(row, column) || solid(row, column-1) {
			return 0
		}
		for solid(row, column) {
			column++
		}
		return column
	}
	x := func(column int) float64 { return t.TopLeft.X + float64(column)*t.Width }
	y := func(row int) float64 { return t.TopLeft.Y - float64(row)*t.Height }
	for top := range rows {
		for left := range t.Columns {
			if right := runEnd(top, left); right != 0 && runEnd(top-1, left) != right {
				bottom := top + 1
				for runEnd(bottom, left) == right {
					bottom++
				}
				walls = append(walls, area.Rect(x(left), y(bottom), x(right), y(top)))
			}
		}
	}
	return walls
}
