package tilemap

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/matches/space"
)

// MaxMetres is how far from the origin anything may lie, on each axis.
const MaxMetres = 50_000

// Level is what a map means to Plaza.
type Level struct {
	Min, Max       space.Vec
	PixelsPerMetre float64
	Tiles          []ground.Tiles
	// Walls are the collision shapes of tiles, and the gaps between rooms.
	Walls [][]space.Vec
	// Starts are the middles of the tiles that are spawn points.
	Starts []Start
	Things []Thing
	// Notes say what was left out.
	Notes []string
}

// Start is a tile that is a spawn point.
type Start struct {
	Layer string
	At    space.Vec
}

// Thing is an object with its meaning.
type Thing struct {
	Meaning                       string
	Place, ID, Name, Class, Layer string
	// At is the middle, or the start of a polyline. Radius is that of a circle that fits in a rect or an ellipse which is
	// larger than a tile.
	At             space.Vec
	Radius, Facing float64
	Shape          string
	Points         []space.Vec
	// Outlines are polygons and lines that together cover it. A point has none.
	Outlines [][]space.Vec
	Props    map[string]any
}

type interpreter struct {
	Level
	classes
	tileWidth float64
	corners   int
	// grids finds the entry of Tiles that layers of one size and place share.
	grids map[gridKey]int
}

// Interpret gives a map its meaning. meanings has one of Meanings for each name, as Fold spells it. tileSize is the
// metres to one tile.
func Interpret(name string, m *Map, meanings map[string]string, tileSize float64) (*Level, error) {
	in := &interpreter{classes: classes{meanings, map[string]bool{}}, tileWidth: m.TileWidth, grids: map[gridKey]int{}}
	in.PixelsPerMetre, in.Notes = m.TileWidth/tileSize, m.Notes
	if err := in.rooms(m.Rooms); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, g := range m.Grids {
		if err := in.grid(g); err != nil {
			return nil, fmt.Errorf("%s: %w", g.Place, err)
		}
	}
	for _, o := range m.Objects {
		if err := in.object(o); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Place, err)
		}
	}
	for _, class := range slices.Sorted(maps.Keys(meanings)) {
		if !in.met[class] {
			in.Notes = append(in.Notes, fmt.Sprintf("%s: nothing in the map is named %q, which is in classes", name, class))
		}
	}
	return &in.Level, nil
}

// metres adds to zero to keep -0 out.
func (in *interpreter) metres(p Point) space.Vec {
	return space.Vec{X: 0 + p.X/in.PixelsPerMetre, Y: 0 - p.Y/in.PixelsPerMetre}
}

// place converts points, which must be in range and within the map's limit.
func (in *interpreter) place(points ...Point) ([]space.Vec, error) {
	if in.corners += len(points); in.corners > MaxCorners {
		return nil, fmt.Errorf("the map's shapes have more than %d corners; tiles that block as a whole cost none", MaxCorners)
	}
	placed := make([]space.Vec, len(points))
	for i, p := range points {
		if placed[i] = in.metres(p); !(max(math.Abs(placed[i].X), math.Abs(placed[i].Y)) <= MaxMetres) {
			return nil, fmt.Errorf("the pixel (%g, %g) is not within %d m of the origin", p.X, p.Y, MaxMetres)
		}
	}
	return placed, nil
}

// outlines appends what covers some shapes. A polyline is a thin wall for each of its lines.
func (in *interpreter) outlines(to [][]space.Vec, shapes ...Shape) ([][]space.Vec, error) {
	for _, shape := range shapes {
		points, err := in.place(shape.Points...)
		switch {
		case err != nil:
			return nil, err
		case shape.Kind == Polyline:
			for i := range points[1:] {
				to = append(to, points[i:i+2])
			}
		case shape.Kind != Dot:
			to = append(to, points)
		}
	}
	return to, nil
}

// rooms sets the bounds, and walls off all of them that is in no room.
func (in *interpreter) rooms(rooms []Box) (err error) {
	all := rooms[0]
	var edges []float64
	for _, room := range rooms {
		all, edges = all.Join(room), append(edges, room.Min.X, room.Max.X)
	}
	corners, err := in.place(Point{all.Min.X, all.Max.Y}, Point{all.Max.X, all.Min.Y})
	if err != nil {
		return err
	}
	in.Min, in.Max = corners[0], corners[1]
	rooms = slices.SortedFunc(slices.Values(rooms), func(a, b Box) int { return cmp.Compare(a.Min.Y, b.Min.Y) })
	rooms = append(rooms, Box{Point{all.Min.X, all.Max.Y}, all.Max})
	edges = slices.Compact(slices.Sorted(slices.Values(edges)))
	var gaps []Shape
	for i, right := range edges[1:] {
		left, top := edges[i], all.Min.Y
		for _, room := range rooms {
			if room.Min.X > left || room.Max.X < right {
				continue
			}
			if room.Min.Y > top {
				gaps = append(gaps, Box{Point{left, top}, Point{right, room.Min.Y}}.Shape())
			}
			top = max(top, room.Max.Y)
		}
	}
	in.Walls, err = in.outlines(in.Walls, gaps...)
	return err
}

func (in *interpreter) object(o *Object) (err error) {
	ofLayer := in.ofLayer(o.Layer, false)
	meaning := cmp.Or(in.mapped(o.Name, o.Class), builtIn(o.Class), ofLayer)
	if meaning == Ignore || ofLayer == Ignore {
		in.Notes = append(in.Notes, o.Place+": ignored, as classes says")
		return nil
	}
	shape := o.Shape
	if meaning == Route && o.Path != nil {
		shape = Shape{Polyline, o.Path}
	}
	t := Thing{Meaning: cmp.Or(meaning, Marker), Place: o.Place, ID: o.ID, Name: o.Name, Class: o.Class, Layer: o.Layer.Name, Shape: shape.Kind}
	if t.Points, err = in.place(shape.Points...); err != nil {
		return err
	}
	t.At, t.Facing = in.metres(Around(shape.Points...).Middle()), 0-math.Mod(o.Rotation, 360)
	switch shape.Kind {
	case Dot:
		t.Points = nil
	case Polyline:
		t.At = t.Points[0]
	case Rect, Ellipse:
		if width := narrowest(shape); width > in.tileWidth {
			t.Radius = width / 2 / in.PixelsPerMetre
		}
	}
	t.Props, _ = in.inMetres(o.Props).(map[string]any)
	switch {
	case meaning == Blocked && len(o.Solid) > 0:
		t.Outlines, err = in.outlines(nil, o.Solid...)
	case meaning == Blocked || meaning == Portal || meaning == Trigger:
		t.Outlines, err = in.outlines(nil, shape)
	case meaning == "" || meaning == Station:
		in.Walls, err = in.outlines(in.Walls, o.Solid...)
	}
	in.Things = append(in.Things, t)
	return err
}

// narrowest returns the width of a convex shape.
func narrowest(s Shape) float64 {
	width, from := math.Inf(1), s.Points[len(s.Points)-1]
	for _, to := range s.Points {
		length, across := math.Hypot(to.X-from.X, to.Y-from.Y), 0.0
		if length == 0 {
			continue
		}
		for _, p := range s.Points {
			across = max(across, math.Abs((to.X-from.X)*(p.Y-from.Y)-(to.Y-from.Y)*(p.X-from.X))/length)
		}
		width, from = min(width, across), to
	}
	if math.IsInf(width, 1) {
		return 0
	}
	return math.Round(width*1000) / 1000
}

// inMetres returns a property with each Point in it as [x, y].
func (in *interpreter) inMetres(value any) any {
	switch v := value.(type) {
	case Point:
		at := in.metres(v)
		return []any{at.X, at.Y}
	case []any:
		list := make([]any, len(v))
		for i, entry := range v {
			list[i] = in.inMetres(entry)
		}
		return list
	case map[string]any:
		members := make(map[string]any, len(v))
		for key, member := range v {
			members[key] = in.inMetres(member)
		}
		return members
	}
	return value
}
