// Package tiled reads the orthogonal maps of the Tiled editor, in XML or JSON, with their tilesets and templates. It
// opens no image.
package tiled

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// MaxLayers is how many layers a map may have, groups included.
const MaxLayers = 1000

type reader struct {
	tilemap.Map
	files *files.Set
	name  string
	file  mapFile
	// Each tileset and template is read once, and each tile is worked out once for all layers.
	tilesets  map[string]*tiles
	templates map[string]*instance
	tiles     map[uint32]*tilemap.Tile
	palette   palette
	zstd      *zstd.Decoder
	layers    int
	// drawn has what the map holds, which gives an infinite one its bounds.
	drawn []tilemap.Box
}

// Read reads the text of a map, and the files that it refers to. An error names the file, and the line, layer or object.
func Read(set *files.Set, name string, text []byte) (*tilemap.Map, error) {
	r := &reader{files: set, name: name, tilesets: map[string]*tiles{}, templates: map[string]*instance{}, tiles: map[uint32]*tilemap.Tile{}}
	f := &r.file
	if err := decode(name, text, f); err != nil {
		return nil, err
	}
	switch {
	case cmp.Or(f.XMLName.Local, f.Type, "map") != "map" || f.Orientation == "":
		return nil, fmt.Errorf("%s: this is not a Tiled map: it has no orientation", name)
	case f.Orientation != "orthogonal":
		return nil, fmt.Errorf("%s: the orientation is %.40q, and Plaza reads only orthogonal maps", name, f.Orientation)
	case !(min(f.TileWidth, f.TileHeight) >= 1 && max(f.TileWidth, f.TileHeight) <= 1e6):
		return nil, fmt.Errorf("%s: a tile is %g by %g pixels, and each must be from 1 to 1000000", name, f.TileWidth, f.TileHeight)
	case !f.Infinite && !(min(f.Width, f.Height) >= 1):
		return nil, fmt.Errorf("%s: the map is %g by %g tiles, and each must be at least 1", name, f.Width, f.Height)
	}
	var err error
	if r.palette, err = r.paletteOf(name, f.Tilesets); err != nil {
		return nil, err
	}
	if err := r.readLayers(f.Layers, nil, tilemap.Point{}); err != nil {
		return nil, err
	}
	room := tilemap.Box{Max: r.cell().Times(tilemap.Point{X: f.Width, Y: f.Height})}
	if f.Infinite && len(r.Grids) > 0 {
		room = r.drawn[0]
	}
	for _, box := range r.drawn {
		if f.Infinite {
			room = room.Join(box)
		}
	}
	r.TileWidth, r.Rooms, r.Props = f.TileWidth, []tilemap.Box{room}, f.Properties.over(nil)
	return &r.Map, nil
}

// decode goes by the text, since Tiled lets a file have any name.
func decode(name string, text []byte, into any) error {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return files.DecodeXML(name, text, into)
	}
	return files.DecodeJSON(name, text, into)
}

func (r *reader) decodeFile(name string, into any) error {
	text, err := r.files.Read(name)
	if err != nil {
		return err
	}
	return decode(name, text, into)
}

func (r *reader) cell() tilemap.Point {
	return tilemap.Point{X: r.file.TileWidth, Y: r.file.TileHeight}
}

func (r *reader) readLayers(layers []layer, group *tilemap.Layer, groupOffset tilemap.Point) error {
	for i := range layers {
		l := &layers[i]
		if r.layers++; r.layers > MaxLayers {
			return fmt.Errorf("%s: there are more than %d layers", r.name, MaxLayers)
		}
		in := &tilemap.Layer{Place: fmt.Sprintf("%s: layer %.80q", r.name, l.Name), Name: l.Name, Class: l.Class, Group: group}
		offset := groupOffset.Add(tilemap.Point{X: l.OffsetX, Y: l.OffsetY})
		var err error
		switch kind := cmp.Or(l.XMLName.Local, l.Type); kind {
		case "group":
			err = r.readLayers(l.Layers, in, offset)
		case "layer", "tilelayer":
			err = r.readTiles(l, in, offset)
		case "objectgroup":
			err = r.readObjects(l.Objects, in, offset)
		case "imagelayer":
			r.Notes = append(r.Notes, in.Place+": ignored, since it is an image")
		case "editorsettings":
		default:
			if l.XMLName.Local == "" {
				return fmt.Errorf("%s: the type %.40q is not that of a layer", in.Place, kind)
			}
			r.Notes = append(r.Notes, fmt.Sprintf("%s: ignored the unknown element %.40q", r.name, kind))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readTiles(l *layer, in *tilemap.Layer, offset tilemap.Point) error {
	l.Width, l.Height = cmp.Or(l.Width, r.file.Width), cmp.Or(l.Height, r.file.Height)
	cells, span, err := r.gather(l, r.file.Infinite)
	if err != nil {
		return fmt.Errorf("%s: %w", in.Place, err)
	}
	if cells == nil {
		r.Notes = append(r.Notes, in.Place+": ignored, since it is empty")
		return nil
	}
	var last, stray uint32
	for i, gid := range cells {
		if gid&^flipBits == 0 {
			cells[i] = 0
		} else if gid != last && r.tiles[gid] == nil {
			t, found := r.palette.find(gid)
			if !found {
				stray = gid &^ flipBits
			}
			if r.tiles[gid] = t.inCell(r.cell()); len(r.tiles) > maxKinds {
				return fmt.Errorf("%s: the map uses more than %d different tiles", in.Place, maxKinds)
			}
			if err := r.countShapes(r.tiles[gid].Shapes...); err != nil {
				return fmt.Errorf("%s: %w", in.Place, err)
			}
		}
		last = gid
	}
	if stray != 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s: the tile %d is in no tileset, so it has no shapes or properties", in.Place, stray))
	}
	box := tilemap.Box{Min: offset.Add(span.Min.Times(r.cell())), Max: offset.Add(span.Max.Times(r.cell()))}
	r.Grids = append(r.Grids, &tilemap.Grid{Layer: in, Origin: box.Min, Cell: r.cell(), Columns: int(span.Size().X), Cells: cells, Tiles: r.tiles})
	r.drawn = append(r.drawn, box)
	return nil
}

// maxKinds is how many different tiles a map may use, with each way of flipping one counted.
const maxKinds = 1_000_000

// countShapes counts copies, which a short file can ask for many of.
func (r *reader) countShapes(shapes ...tilemap.Shape) error {
	points := 0
	for _, shape := range shapes {
		points += len(shape.Points)
	}
	return r.files.Count(16 * points)
}
