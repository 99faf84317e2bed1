package tiled

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// The highest bits of a tile's id say how it is flipped. The fourth is for hexagonal maps, and may be left from one.
const (
	flipAcross   = 1 << 31
	flipDown     = 1 << 30
	flipDiagonal = 1 << 29
	flipBits     = 0xf << 28
)

// tiles is a tileset as it was read.
type tiles struct {
	*tileset
	byID map[uint32]tile
}

// tile is one tile of a tileset, and how it is flipped where it is used.
type tile struct {
	set    *tileset
	size   tilemap.Point
	class  string
	props  map[string]any
	shapes []tilemap.Shape
	flips  uint32
}

// palette has the tilesets of a map or a template, in the order of their first ids.
type palette []paletteEntry

type paletteEntry struct {
	first uint32
	*tiles
}

func (r *reader) paletteOf(name string, sets []tileset) (p palette, err error) {
	for i := range sets {
		set, from := &sets[i], name
		if !isGID(set.FirstGID) || set.FirstGID < 1 {
			return nil, fmt.Errorf("%s: tileset %d: its firstgid must be a whole number above 0", name, i+1)
		}
		entry := paletteEntry{first: uint32(set.FirstGID)}
		if set.Source != "" {
			from, set = files.Beside(name, set.Source), &tileset{}
			if entry.tiles = r.tilesets[from]; entry.tiles == nil {
				if err := r.decodeFile(from, set); err != nil {
					return nil, fmt.Errorf("%s: tileset %d: %w", name, i+1, err)
				}
				if cmp.Or(set.XMLName.Local, set.Type, "tileset") != "tileset" || set.Source != "" || set.TileWidth == 0 && set.Tiles == nil {
					return nil, fmt.Errorf("%s: tileset %d: %s is not a tileset", name, i+1, from)
				}
			}
		}
		if entry.tiles == nil {
			if entry.tiles, err = r.readTileset(from, set); err != nil {
				return nil, err
			}
		}
		if sets[i].Source != "" {
			r.tilesets[from] = entry.tiles
		}
		p = append(p, entry)
	}
	slices.SortStableFunc(p, func(a, b paletteEntry) int { return cmp.Compare(a.first, b.first) })
	return p, nil
}

func (r *reader) readTileset(name string, set *tileset) (*tiles, error) {
	if _, known := alignments[set.ObjectAlignment]; !known {
		return nil, fmt.Errorf("%s: the objectalignment %.40q is unknown", name, set.ObjectAlignment)
	}
	set.TileWidth, set.TileHeight = cmp.Or(set.TileWidth, r.file.TileWidth), cmp.Or(set.TileHeight, r.file.TileHeight)
	all := &tiles{set, map[uint32]tile{}}
	for _, info := range set.Tiles {
		if !isGID(info.ID) {
			return nil, fmt.Errorf("%s: %g is not the id of a tile", name, info.ID)
		}
		t := tile{set: set, class: info.class(), props: info.Properties.over(nil), size: tilemap.Point{
			X: cmp.Or(info.Width, info.ImageWidth, info.XMLImage.Width, set.TileWidth),
			Y: cmp.Or(info.Height, info.ImageHeight, info.XMLImage.Height, set.TileHeight),
		}}
		for _, o := range info.ObjectGroup.Objects {
			in, err := r.resolve(name, o, nil)
			var shape tilemap.Shape
			if err == nil {
				shape, err = in.outline()
			}
			if err == nil {
				err = r.countShapes(shape)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: tile %g, object %g: %w", name, info.ID, o.ID, err)
			}
			if shape.Kind != tilemap.Dot {
				t.shapes = append(t.shapes, shape.Moved(in.place))
			}
		}
		all.byID[uint32(info.ID)] = t
	}
	return all, nil
}

// find returns the tile with an id, or a plain one if it is in no tileset.
func (p palette) find(gid uint32) (t tile, found bool) {
	id := gid &^ flipBits
	after := sort.Search(len(p), func(i int) bool { return p[i].first > id })
	if after == 0 {
		return tile{set: &tileset{}, size: tilemap.Point{X: 1, Y: 1}}, false
	}
	entry := p[after-1]
	if t, found = entry.byID[id-entry.first]; !found {
		t = tile{set: entry.tileset, size: tilemap.Point{X: entry.TileWidth, Y: entry.TileHeight}}
	}
	t.flips = gid & flipBits
	return t, true
}

// collides takes the text "true" too, since a new property in Tiled is a string.
func collides(props map[string]any) bool {
	for name, value := range props {
		if text, _ := value.(string); tilemap.Fold(name) == "collides" && (value == true || value == 1.0 || tilemap.Fold(text) == "true") {
			return true
		}
	}
	return false
}

// inCell returns the tile as it lies in a layer: on the bottom left corner of its cell.
func (t tile) inCell(cell tilemap.Point) *tilemap.Tile {
	size := t.size
	if t.set.TileRenderSize == "grid" {
		size = cell
	}
	height := size.Y
	if t.flips&flipDiagonal != 0 {
		height = size.X
	}
	return &tilemap.Tile{Classes: []string{t.class}, Collides: collides(t.props), Shapes: t.drawn(size, tilemap.Point{Y: cell.Y - height}.Add)}
}

// drawn returns the tile's shapes when it is drawn at a size. place gets each point from the picture's top left corner.
func (t tile) drawn(size tilemap.Point, place func(tilemap.Point) tilemap.Point) (shapes []tilemap.Shape) {
	scale := tilemap.Point{X: size.X / t.size.X, Y: size.Y / t.size.Y}
	if t.set.FillMode == "preserve-aspect-fit" {
		scale.X, scale.Y = min(scale.X, scale.Y), min(scale.X, scale.Y)
	}
	middle := tilemap.Box{Max: size}.Middle()
	if t.flips&flipDiagonal != 0 {
		middle.X, middle.Y = middle.Y, middle.X
	}
	middle = middle.Add(tilemap.Point(t.set.TileOffset).Times(scale))
	for _, shape := range t.shapes {
		shapes = append(shapes, shape.Moved(func(p tilemap.Point) tilemap.Point {
			p = tilemap.Point{X: p.X - t.size.X/2, Y: p.Y - t.size.Y/2}.Times(scale)
			if t.flips&flipDiagonal != 0 {
				p.X, p.Y = p.Y, p.X
			}
			if t.flips&flipAcross != 0 {
				p.X = -p.X
			}
			if t.flips&flipDown != 0 {
				p.Y = -p.Y
			}
			return place(middle.Add(p))
		}))
	}
	return shapes
}

// alignments has where in its picture a tile object's position is, as parts of its size.
var alignments = map[string]tilemap.Point{
	"topleft": {X: 0, Y: 0}, "top": {X: 0.5, Y: 0}, "topright": {X: 1, Y: 0},
	"left": {X: 0, Y: 0.5}, "center": {X: 0.5, Y: 0.5}, "right": {X: 1, Y: 0.5},
	"bottomleft": {X: 0, Y: 1}, "bottom": {X: 0.5, Y: 1}, "bottomright": {X: 1, Y: 1},
	"unspecified": {X: 0, Y: 1}, "": {X: 0, Y: 1},
}
