// Package tilemap is a 2D map as any editor has it, and what such a map means to Plaza.
//
// The readers of each format make a Map, in the editor's pixels with y down. Interpret turns that into walls and things,
// in metres with y up.
package tilemap

import (
	"fmt"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/layout/files"
)

// Limits of a map.
const (
	MaxCells   = 4096 * 4096
	MaxObjects = 100_000
	MaxPoints  = 4096
	// MaxCorners is for all shapes together, those of each placed tile included.
	MaxCorners = 2_000_000
)

// Map is what an editor saved.
type Map struct {
	// TileWidth is the pixels to one tile.
	TileWidth float64
	// Rooms are where avatars may be. There is at least one.
	Rooms   []Box
	Grids   []*Grid
	Objects []*Object
	Props   map[string]any
	// Notes say what the reader left out.
	Notes []string
}

// Point is a position or a size.
type Point struct{ X, Y float64 }

// Add returns the sum of two points.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Times multiplies each axis by that of another point.
func (p Point) Times(q Point) Point { return Point{p.X * q.X, p.Y * q.Y} }

// Box is an upright rectangle.
type Box struct{ Min, Max Point }

// Around returns the least box that holds one or more points.
func Around(points ...Point) Box {
	b := Box{points[0], points[0]}
	for _, p := range points {
		b = Box{Point{min(b.Min.X, p.X), min(b.Min.Y, p.Y)}, Point{max(b.Max.X, p.X), max(b.Max.Y, p.Y)}}
	}
	return b
}

// Join returns the least box that holds two.
func (b Box) Join(c Box) Box { return Around(b.Min, b.Max, c.Min, c.Max) }

// Size returns the width and the height.
func (b Box) Size() Point { return Point{b.Max.X - b.Min.X, b.Max.Y - b.Min.Y} }

// Middle returns the centre.
func (b Box) Middle() Point { return b.Min.Add(b.Max).Times(Point{0.5, 0.5}) }

// Shape returns the box as a Rect, or as a Dot if it has no size.
func (b Box) Shape() Shape {
	if b.Min == b.Max {
		return Shape{Dot, []Point{b.Min}}
	}
	return Shape{Rect, []Point{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}}}
}

// The kinds of shape.
const (
	Dot      = "point"
	Rect     = "rect"
	Ellipse  = "ellipse"
	Polygon  = "polygon"
	Polyline = "polyline"
)

// Shape is an outline or a line, of one or more points.
type Shape struct {
	Kind   string
	Points []Point
}

// Moved returns the shape with each of its points moved.
func (s Shape) Moved(move func(Point) Point) Shape {
	s.Points = slices.Clone(s.Points)
	for i, p := range s.Points {
		s.Points[i] = move(p)
	}
	return s
}

// Layer is what a layer shares with all that is in it.
type Layer struct {
	// Place names the file and the layer, as the start of a message.
	Place       string
	Name, Class string
	// Group is the layer that it is in, or nil.
	Group *Layer
}

// Grid is a layer of tiles or values.
type Grid struct {
	*Layer
	// Origin is the top left corner, and Cell the size of one cell.
	Origin, Cell Point
	Columns      int
	// Cells holds row after row. Zero is empty, and each other value is in Tiles.
	Cells []uint32
	Tiles map[uint32]*Tile
}

// NewCells returns the cells of an empty grid, which count toward what a layout may hold.
func NewCells(set *files.Set, columns, rows float64) ([]uint32, error) {
	if !(min(columns, rows) >= 1) || columns != math.Trunc(columns) || rows != math.Trunc(rows) {
		return nil, fmt.Errorf("it is %g by %g tiles, and each must be a whole number above 0", columns, rows)
	}
	if columns*rows > MaxCells {
		return nil, fmt.Errorf("it spans %.0f by %.0f tiles, and the most is %d in all", columns, rows, MaxCells)
	}
	if err := set.Count(4 * int(columns*rows)); err != nil {
		return nil, err
	}
	return make([]uint32, int(columns*rows)), nil
}

// Tile is what a cell holds.
type Tile struct {
	// Classes are the names that it goes by, with the most telling first.
	Classes  []string
	Collides bool
	// Shapes are its collision shapes, from the top left corner of its cell.
	Shapes []Shape
}

// Object is an object or an entity.
type Object struct {
	*Layer
	// Place names the file, the layer and the object.
	Place           string
	ID, Name, Class string
	Shape           Shape
	// Rotation is in degrees clockwise. Shape is turned already.
	Rotation float64
	// Solid is where the tile that it shows blocks.
	Solid []Shape
	// Path is the way that its fields give, if they do.
	Path []Point
	// Props holds values that JSON can, and among them Point.
	Props map[string]any
}
