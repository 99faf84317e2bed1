package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// roundCorners is how many corners an ellipse gets, as a layout's circle does.
const roundCorners = 24

// instance is an object with all that it takes from its template.
type instance struct {
	form
	name, class string
	at, size    tilemap.Point
	rotation    float64
	tile        *tile
	props       map[string]any
}

// resolve reads an object of the named file, whose tile is in a palette.
func (r *reader) resolve(name string, o object, tiles palette) (in instance, err error) {
	if o.Template != "" {
		if in, err = r.template(files.Beside(name, o.Template)); err != nil {
			return in, err
		}
	}
	in.at, in.class, in.name = tilemap.Point{X: o.X, Y: o.Y}, cmp.Or(o.class(), in.class), *cmp.Or(o.Name, &in.name)
	in.size = tilemap.Point{X: *cmp.Or(o.Width, &in.size.X), Y: *cmp.Or(o.Height, &in.size.Y)}
	in.rotation, in.form = *cmp.Or(o.Rotation, &in.rotation), cmp.Or(o.form, in.form)
	if in.props = o.Properties.over(in.props); o.Text != nil {
		in.props["text"] = o.Text.Text
	}
	if o.GID != nil && *o.GID != 0 {
		if !isGID(*o.GID) {
			return in, fmt.Errorf("its gid is %g, which is not the id of a tile", *o.GID)
		}
		t, _ := tiles.find(uint32(*o.GID))
		in.tile = &t
	}
	return in, r.files.Count(weigh(in.props))
}

// weigh returns about how many bytes a value takes. Each instance has a copy of what its template and its tile hold.
func weigh(value any) (bytes int) {
	switch v := value.(type) {
	case string:
		bytes = len(v)
	case []any:
		for _, entry := range v {
			bytes += weigh(entry)
		}
	case map[string]any:
		for name, member := range v {
			bytes += len(name) + weigh(member)
		}
	}
	return bytes + 16
}

func (r *reader) template(name string) (instance, error) {
	if known, met := r.templates[name]; met && known == nil {
		return instance{}, fmt.Errorf("the template %s leads back to itself", name)
	} else if met {
		return *known, nil
	}
	r.templates[name] = nil
	var file template
	if err := r.decodeFile(name, &file); err != nil {
		return instance{}, err
	}
	if file.Object == nil || file.Object.Template != "" {
		return instance{}, fmt.Errorf("%s is not a template: it must have an object, with no template of its own", name)
	}
	var sets []tileset
	if file.Tileset != nil {
		sets = append(sets, *file.Tileset)
	}
	tiles, err := r.paletteOf(name, sets)
	if err != nil {
		return instance{}, err
	}
	in, err := r.resolve(name, *file.Object, tiles)
	r.templates[name] = &in
	return in, err
}

// place turns a point about the object's position, and moves it there.
func (in instance) place(p tilemap.Point) tilemap.Point {
	sin, cos := math.Sincos(in.rotation * math.Pi / 180)
	if math.Mod(in.rotation, 90) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	return in.at.Add(tilemap.Point{X: p.X*cos - p.Y*sin, Y: p.X*sin + p.Y*cos})
}

// outline returns the object's shape, before it is placed.
func (in instance) outline() (tilemap.Shape, error) {
	box := tilemap.Box{Max: in.size}
	switch {
	case in.Polygon != nil:
		return in.Polygon.shape(tilemap.Polygon)
	case in.Polyline != nil:
		return in.Polyline.shape(tilemap.Polyline)
	case bool(in.Point) || box.Min == box.Max:
		return tilemap.Box{}.Shape(), nil
	case bool(in.Ellipse):
		return rounded(box, box.Middle()), nil
	case bool(in.Capsule):
		radius := min(in.size.X, in.size.Y) / 2
		return rounded(box, tilemap.Point{X: radius, Y: radius}), nil
	}
	return box.Shape(), nil
}

func (p points) shape(kind string) (tilemap.Shape, error) {
	if len(p) < 2 || len(p) > tilemap.MaxPoints {
		return tilemap.Shape{}, fmt.Errorf("its %s has %d points, and must have from 2 to %d", kind, len(p), tilemap.MaxPoints)
	}
	return tilemap.Shape{Kind: kind, Points: p}, nil
}

// rounded returns a box whose corners are quarters of an ellipse.
func rounded(box tilemap.Box, radius tilemap.Point) tilemap.Shape {
	shape, middle := tilemap.Shape{Kind: tilemap.Ellipse}, box.Middle()
	for quarter, side := range []tilemap.Point{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}} {
		centre := middle.Add(tilemap.Point{X: middle.X - radius.X, Y: middle.Y - radius.Y}.Times(side))
		for step := range roundCorners/4 + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(quarter*roundCorners/4+step) / roundCorners)
			// In an ellipse, each quarter ends where the next starts.
			if step < roundCorners/4 || radius != middle {
				shape.Points = append(shape.Points, centre.Add(radius.Times(tilemap.Point{X: cos, Y: sin})))
			}
		}
	}
	return shape
}

func (r *reader) readObjects(objects []object, layer *tilemap.Layer, offset tilemap.Point) error {
	for _, o := range objects {
		if len(r.Objects) == tilemap.MaxObjects {
			return fmt.Errorf("%s: the map has more than %d objects", layer.Place, tilemap.MaxObjects)
		}
		id := strconv.FormatFloat(o.ID, 'f', -1, 64)
		in, err := r.resolve(r.name, o, r.palette)
		in.at = in.at.Add(offset)
		read := &tilemap.Object{Layer: layer, Place: layer.Place + ", object " + id, ID: id, Name: in.name, Rotation: in.rotation}
		if in.name != "" {
			read.Place += fmt.Sprintf(" %.80q", in.name)
		}
		if err == nil {
			err = r.fill(read, in)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", read.Place, err)
		}
		r.Objects, r.drawn = append(r.Objects, read), append(r.drawn, tilemap.Around(read.Shape.Points...))
	}
	return nil
}

// fill gives an object its shapes, and with a tile, the class and properties that it has from that.
func (r *reader) fill(o *tilemap.Object, in instance) error {
	o.Class, o.Props = in.class, in.props
	if in.tile == nil {
		shape, err := in.outline()
		o.Shape = shape.Moved(in.place)
		return errors.Join(err, r.countShapes(shape))
	}
	t := in.tile
	size := tilemap.Point{X: cmp.Or(in.size.X, t.size.X), Y: cmp.Or(in.size.Y, t.size.Y)}
	corner := size.Times(alignments[t.set.ObjectAlignment]).Times(tilemap.Point{X: -1, Y: -1})
	place := func(p tilemap.Point) tilemap.Point { return in.place(corner.Add(p)) }
	o.Class, o.Props = cmp.Or(in.class, t.class), merged(t.props, in.props)
	o.Shape, o.Solid = tilemap.Box{Max: size}.Shape().Moved(place), t.drawn(size, place)
	if collides(o.Props) && o.Solid == nil {
		o.Solid = []tilemap.Shape{o.Shape}
	}
	return cmp.Or(r.countShapes(o.Solid...), r.files.Count(weigh(t.props)))
}
