package ldtk

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

type layer struct {
	Identifier                string  `json:"__identifier"`
	Type                      string  `json:"__type"`
	Columns                   float64 `json:"__cWid"`
	Rows                      float64 `json:"__cHei"`
	GridSize                  float64 `json:"__gridSize"`
	OffsetX                   float64 `json:"__pxTotalOffsetX"`
	OffsetY                   float64 `json:"__pxTotalOffsetY"`
	LayerDefUID               float64
	IntGridCSV                []float64
	GridTiles, AutoLayerTiles []struct{ Px [2]float64 }
	EntityInstances           []entity
}

type entity struct {
	Identifier     string     `json:"__identifier"`
	Pivot          [2]float64 `json:"__pivot"`
	IID            string
	Px             []float64
	Width, Height  float64
	FieldInstances []field
}

type field struct {
	Identifier string `json:"__identifier"`
	Value      any    `json:"__value"`
}

// maxValues is how many different values an IntGrid layer may hold.
const maxValues = 10_000

func (r *reader) readLayer(l layer, in *tilemap.Layer, origin tilemap.Point) (err error) {
	if !(l.GridSize >= 1) {
		return fmt.Errorf("its grid is %g pixels, and must be at least 1", l.GridSize)
	}
	if l.Type == "Entities" {
		return r.readEntities(l, in, origin)
	}
	g := &tilemap.Grid{Layer: in, Origin: origin, Cell: tilemap.Point{X: l.GridSize, Y: l.GridSize}, Tiles: map[uint32]*tilemap.Tile{}}
	if g.Cells, err = tilemap.NewCells(r.files, l.Columns, l.Rows); err != nil {
		return err
	}
	g.Columns, r.Grids = int(l.Columns), append(r.Grids, g)
	switch l.Type {
	case "IntGrid":
		return r.readValues(l, g)
	case "Tiles", "AutoLayer":
		g.Tiles[1] = &tilemap.Tile{}
		for _, tile := range append(l.GridTiles, l.AutoLayerTiles...) {
			// A rule may push a tile a little out of its cell, or out of the level.
			column, row := math.Round(tile.Px[0]/l.GridSize), math.Round(tile.Px[1]/l.GridSize)
			if min(column, row) >= 0 && column < l.Columns && row < l.Rows {
				g.Cells[int(row*l.Columns+column)] = 1
			}
		}
		return nil
	}
	return fmt.Errorf("the type %.40q is not that of a layer", l.Type)
}

func (r *reader) readValues(l layer, g *tilemap.Grid) error {
	if len(l.IntGridCSV) != len(g.Cells) {
		return fmt.Errorf("its intGridCsv has %d values, and its size calls for %d", len(l.IntGridCSV), len(g.Cells))
	}
	for i, value := range l.IntGridCSV {
		if value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
			return fmt.Errorf("value %d of its intGridCsv is %g, and must be a whole number from 0", i+1, value)
		}
		if g.Cells[i] = uint32(value); value == 0 || g.Tiles[g.Cells[i]] != nil {
			continue
		}
		if len(g.Tiles) == maxValues {
			return fmt.Errorf("it has more than %d different values", maxValues)
		}
		g.Tiles[g.Cells[i]] = &tilemap.Tile{Classes: []string{l.Identifier + ":" + strconv.Itoa(int(value)), r.valueNames[[2]float64{l.LayerDefUID, value}]}}
	}
	return nil
}

func (r *reader) readEntities(l layer, in *tilemap.Layer, origin tilemap.Point) error {
	for i, e := range l.EntityInstances {
		if len(r.Objects) >= tilemap.MaxObjects {
			return fmt.Errorf("the map has more than %d entities", tilemap.MaxObjects)
		}
		if len(e.Px) != 2 {
			return fmt.Errorf("entity %d, %.80q: its px must be [x, y]", i+1, e.Identifier)
		}
		corner := origin.Add(tilemap.Point{X: e.Px[0] - e.Pivot[0]*e.Width, Y: e.Px[1] - e.Pivot[1]*e.Height})
		box := tilemap.Box{Min: corner, Max: corner.Add(tilemap.Point{X: e.Width, Y: e.Height})}
		o := &tilemap.Object{
			Layer: in, Place: fmt.Sprintf("%s, entity %.80q at (%g, %g)", in.Place, e.Identifier, e.Px[0], e.Px[1]),
			ID: cmp.Or(e.IID, strconv.Itoa(len(r.Objects))), Class: e.Identifier, Shape: box.Shape(),
		}
		var path []tilemap.Point
		if o.Props, path = readFields(e.FieldInstances, origin, l.GridSize); path != nil {
			o.Path = append([]tilemap.Point{box.Middle()}, path...)
		}
		for _, f := range e.FieldInstances {
			if name, ok := f.Value.(string); ok && tilemap.Fold(f.Identifier) == "name" {
				o.Name = name
			}
		}
		r.Objects = append(r.Objects, o)
	}
	return nil
}

// readFields returns the values, with each point as the middle of its cell, and the points of the first field with any.
func readFields(fields []field, origin tilemap.Point, gridSize float64) (props map[string]any, path []tilemap.Point) {
	props = map[string]any{}
	for _, f := range fields {
		var points []tilemap.Point
		convert := func(value any) any {
			cell, _ := value.(map[string]any)
			x, okX := cell["cx"].(float64)
			y, okY := cell["cy"].(float64)
			if !okX || !okY {
				return value
			}
			points = append(points, origin.Add(tilemap.Point{X: (x + 0.5) * gridSize, Y: (y + 0.5) * gridSize}))
			return points[len(points)-1]
		}
		list, _ := f.Value.([]any)
		for i, entry := range list {
			list[i] = convert(entry)
		}
		if props[f.Identifier] = convert(f.Value); path == nil {
			path = points
		}
	}
	return props, path
}
