// Package ldtk reads the projects of the LDtk editor, from version 0.8 on, with the levels that they keep in files of
// their own. It opens no image.
package ldtk

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// MaxLevels is how many levels one space may be made of.
const MaxLevels = 1000

type project struct {
	DefaultGridSize float64
	Defs            struct {
		Layers []struct {
			UID           float64
			IntGridValues []struct {
				Value      float64
				Identifier string
			}
		}
	}
	// A project has its one world in itself, or else a list of them.
	world
	Worlds []world
}

type world struct {
	Identifier  string
	WorldLayout string
	Levels      []level
}

type level struct {
	Identifier, IID            string
	WorldX, WorldY, WorldDepth float64
	PxWid, PxHei               float64
	ExternalRelPath            string
	FieldInstances             []field
	LayerInstances             []layer
}

func (l level) box() tilemap.Box {
	return tilemap.Box{Min: tilemap.Point{X: l.WorldX, Y: l.WorldY}, Max: tilemap.Point{X: l.WorldX + l.PxWid, Y: l.WorldY + l.PxHei}}
}

type reader struct {
	tilemap.Map
	files *files.Set
	// valueNames has the names of IntGrid values, by the id of their layer's definition and the value.
	valueNames map[[2]float64]string
}

// Read reads the text of a project. With the name of a level, that alone is read, with its top left corner as the
// origin. An error names the file, and the line, level, layer or entity.
func Read(set *files.Set, name string, text []byte, only string) (*tilemap.Map, error) {
	var p project
	if err := files.DecodeJSON(name, text, &p); err != nil {
		return nil, err
	}
	levels, err := p.choose(only)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r := &reader{files: set, valueNames: map[[2]float64]string{}}
	if r.TileWidth = p.DefaultGridSize; r.TileWidth < 0 {
		return nil, fmt.Errorf("%s: defaultGridSize is %g, and must be above 0", name, r.TileWidth)
	}
	for _, def := range p.Defs.Layers {
		for _, value := range def.IntGridValues {
			r.valueNames[[2]float64{def.UID, value.Value}] = value.Identifier
		}
	}
	for _, l := range levels {
		if err := r.readLevel(name, l); err != nil {
			return nil, err
		}
	}
	if len(r.Grids) > 0 {
		r.TileWidth = cmp.Or(r.TileWidth, r.Grids[0].Cell.X)
	}
	r.TileWidth = cmp.Or(r.TileWidth, 16)
	return &r.Map, nil
}

// choose returns the levels to read, each at its place.
func (p *project) choose(only string) ([]level, error) {
	worlds := slices.DeleteFunc(append(p.Worlds, p.world), func(w world) bool { return len(w.Levels) == 0 })
	if len(worlds) == 0 {
		return nil, errors.New("this is not an LDtk project: it has no levels")
	}
	var names []string
	var found []level
	for _, w := range worlds {
		for _, l := range w.Levels {
			name := l.Identifier
			if len(worlds) > 1 {
				name = w.Identifier + "/" + name
			}
			if names = append(names, name); strings.EqualFold(only, name) || strings.EqualFold(only, l.Identifier) {
				l.WorldX, l.WorldY = 0, 0
				found = append(found, l)
			}
		}
	}
	known := fmt.Sprintf("the levels are %.400s", strings.Join(names, ", "))
	switch {
	case only == "" && len(worlds) > 1:
		return nil, fmt.Errorf(`there are %d worlds, so a space must name its "level"; %s`, len(worlds), known)
	case only == "":
		return worlds[0].placed()
	case len(found) != 1:
		return nil, fmt.Errorf("%d levels are named %q; %s", len(found), only, known)
	}
	return found, nil
}

// placed gives levels that only have an order their places, side by side.
func (w world) placed() ([]level, error) {
	if len(w.Levels) > MaxLevels {
		return nil, fmt.Errorf("there are %d levels, and one space takes up to %d", len(w.Levels), MaxLevels)
	}
	along := 0.0
	for i := range w.Levels {
		l := &w.Levels[i]
		switch w.WorldLayout {
		case "LinearHorizontal":
			l.WorldX, l.WorldY, along = along, 0, along+l.PxWid
		case "LinearVertical":
			l.WorldX, l.WorldY, along = 0, along, along+l.PxHei
		}
		for _, other := range w.Levels[:i] {
			a, b := l.box(), other.box()
			if l.WorldDepth != other.WorldDepth && a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y {
				return nil, fmt.Errorf(`the level %q lies over or under %q, and a map is flat; give each a space that names its "level"`, l.Identifier, other.Identifier)
			}
		}
	}
	return w.Levels, nil
}

func (r *reader) readLevel(name string, l level) error {
	place := fmt.Sprintf("%s: level %.80q", name, l.Identifier)
	if !(min(l.PxWid, l.PxHei) >= 1) {
		return fmt.Errorf("%s: it is %g by %g pixels, and each must be at least 1", place, l.PxWid, l.PxHei)
	}
	if l.LayerInstances == nil && l.ExternalRelPath != "" {
		name = files.Beside(name, l.ExternalRelPath)
		text, err := r.files.Read(name)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		var whole level
		if err := files.DecodeJSON(name, text, &whole); err != nil {
			return err
		}
		place, l.LayerInstances, l.FieldInstances = fmt.Sprintf("%s: level %.80q", name, l.Identifier), whole.LayerInstances, whole.FieldInstances
	}
	if l.LayerInstances == nil {
		return fmt.Errorf("%s: it has no layerInstances", place)
	}
	box := l.box()
	props, _ := readFields(l.FieldInstances, box.Min, cmp.Or(r.TileWidth, 16))
	r.Rooms = append(r.Rooms, box)
	r.Objects = append(r.Objects, &tilemap.Object{
		Layer: &tilemap.Layer{}, Place: place, ID: l.IID, Name: l.Identifier, Class: "level", Shape: box.Shape(), Props: props,
	})
	for _, layer := range l.LayerInstances {
		in := &tilemap.Layer{Place: fmt.Sprintf("%s, layer %.80q", place, layer.Identifier), Name: layer.Identifier}
		if err := r.readLayer(layer, in, box.Min.Add(tilemap.Point{X: layer.OffsetX, Y: layer.OffsetY})); err != nil {
			return fmt.Errorf("%s: %w", in.Place, err)
		}
	}
	return nil
}
