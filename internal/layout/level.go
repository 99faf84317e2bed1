package layout

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/ldtk"
	"github.com/nakama-plaza/plaza/internal/layout/obj"
	"github.com/nakama-plaza/plaza/internal/layout/tiled"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
	"github.com/nakama-plaza/plaza/matches/space"
)

// readLevel reads the bounds, and the files that the ground comes from.
func (s *spaceReader) readLevel() {
	source := &s.source
	source.Radius = s.AgentRadius
	s.readNavmesh()
	s.readMap()
	if n := s.node.get("bounds"); n != nil {
		source.Min, source.Max = s.rect(n)
	} else if source.Min, source.Max = s.level.Min, s.level.Max; s.node.get("map") == nil {
		around := boxes.Around()
		for _, face := range source.Faces {
			around = around.Join(boxes.Around(face...))
		}
		around = around.Grown(ground.DefaultMargin + 0.02)
		source.Min = space.Vec{X: toCentimetre(around.MinX), Y: toCentimetre(around.MinY)}
		source.Max = space.Vec{X: toCentimetre(around.MaxX), Y: toCentimetre(around.MaxY)}
	}
	source.Min.Z, source.Max.Z = s.height(s.node.get("height"))
}

// open returns the name and the text of the file that a value refers to.
func (p *parser) open(n *node) (name string, text []byte, ok bool) {
	reference, _ := n.value.(string)
	if reference == "" {
		p.failAt(n, "must be the path of a file, in quotes")
		return "", nil, false
	}
	name = files.Beside(p.name, reference)
	text, err := p.files.Read(name)
	if err != nil && p.bare {
		p.report(err)
	} else if err != nil {
		p.failAt(n, "%v", err)
	}
	return name, text, err == nil
}

func (s *spaceReader) readNavmesh() {
	n := s.node.get("navmesh")
	if n == nil {
		return
	}
	name, text, ok := s.open(n)
	if !ok {
		return
	}
	mesh, err := obj.Read(name, text)
	if err != nil {
		s.report(err)
		return
	}
	s.source.Faces, s.meshFile, s.meshLines = mesh.Faces, name, mesh.Lines
	if mesh.Loose > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%s: ignored %d lines and points, which are not faces", name, mesh.Loose))
	}
	s.takeShapes(mesh.Faces)
}

func (s *spaceReader) readMap() {
	n := s.node.get("map")
	if n == nil {
		for _, key := range []string{"level", "classes", "tile_size"} {
			if stray := s.node.get(key); stray != nil {
				s.failAt(stray, `is for a space with a "map"`)
			}
		}
		return
	}
	before := len(s.problems)
	meanings, tileSize := s.classes(s.node.get("classes")), s.number(s.node.get("tile_size"), defaultTileSize, 0.01, 1000)
	only := s.identifier(s.node.get("level"))
	name, text, ok := s.open(n)
	if !ok || len(s.problems) > before {
		return
	}
	var m *tilemap.Map
	var err error
	switch {
	case strings.EqualFold(path.Ext(name), ".ldtk"):
		m, err = ldtk.Read(s.files, name, text, only)
	case only != "":
		s.failAt(s.node.get("level"), "is for a map whose name ends with .ldtk")
		return
	default:
		m, err = tiled.Read(s.files, name, text)
	}
	var level *tilemap.Level
	if err == nil {
		level, err = tilemap.Interpret(name, m, meanings, tileSize)
	}
	if err != nil {
		s.report(err)
		return
	}
	s.level, s.PixelsPerMetre, s.Notes = *level, level.PixelsPerMetre, append(s.Notes, level.Notes...)
	s.source.Tiles, s.source.Gravity = level.Tiles, true
	if s.Props == nil {
		s.Props = s.encodeProps(name, m.Props)
	}
	s.takeMap()
}

// classes reads what the names in a map mean.
func (d *document) classes(n *node) map[string]string {
	meanings := map[string]string{}
	if n == nil {
		return meanings
	}
	if !n.isObject() {
		d.failAt(n, `must be an object, as in {"Player": "spawn"}`)
		return meanings
	}
	for _, member := range n.children {
		text, _ := member.value.(string)
		switch name, meaning := tilemap.Fold(member.key), tilemap.Fold(text); {
		case !slices.Contains(tilemap.Meanings, meaning):
			d.failAt(member, "must be what this name in the map means: one of %s", strings.Join(tilemap.Meanings, ", "))
		case name == "":
			d.failAt(member, "needs a name from the map")
		case cmp.Or(meanings[name], meaning) != meaning:
			d.failAt(member, "this name appears twice, since letter case does not count")
		default:
			meanings[name] = meaning
		}
	}
	return meanings
}

// takeMap adds to the layout's hash what a map means, and not how it was saved or what it looks like.
func (s *spaceReader) takeMap() {
	level, out := s.level, json.NewEncoder(s.taken)
	_ = out.Encode([]any{level.Min, level.Max, level.PixelsPerMetre, level.Starts, s.Props}) // A hash takes all.
	for _, thing := range level.Things {
		thing.Place = ""
		_ = out.Encode(thing) // Properties that cannot be encoded are reported where they are read.
	}
	for _, tiles := range level.Tiles {
		solid, _ := binary.Append(nil, binary.LittleEndian, tiles.Solid) // It takes bools.
		_ = out.Encode([]any{tiles.TopLeft, tiles.Width, tiles.Height, tiles.Columns, len(solid)})
		s.taken.Write(solid)
	}
	s.takeShapes(level.Walls)
}

func (p *parser) takeShapes(shapes [][]space.Vec) {
	var data []byte
	for _, corners := range shapes {
		data = binary.AppendUvarint(data[:0], uint64(len(corners)))
		for _, c := range corners {
			for _, value := range [...]float64{c.X, c.Y, c.Z} {
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
			}
		}
		p.taken.Write(data)
	}
}

// build makes the space's ground and its indexes, and then the spawn points that depend on those.
func (s *spaceReader) build() {
	s.source.Blocked = areasOf(s.Blocked, func(b *Blocked) *area.Area { return b.Area })
	for _, wall := range s.level.Walls {
		s.source.Blocked = append(s.source.Blocked, area.New(wall, math.Inf(-1), math.Inf(1)))
	}
	var err error
	s.Ground, err = ground.New(s.source)
	if bad, ok := errors.AsType[*ground.FaceError](err); ok {
		s.report(fmt.Errorf("%s:%d: this face %s", s.meshFile, s.meshLines[bad.Face], bad.Reason))
		return
	} else if err != nil {
		s.failAt(cmp.Or(s.node.get("navmesh"), s.node.get("map"), s.node), "%v", err)
		return
	}
	s.Min, s.Max = s.source.Min, s.source.Max
	s.portalAreas = area.NewIndex(areasOf(s.Portals, func(p *Portal) *area.Area { return p.Area }))
	s.TriggerAreas = area.NewIndex(areasOf(s.Triggers, func(t *Trigger) *area.Area { return t.Area }))
	if s.addStarts(s.level.Starts); len(s.Spawns) > 0 || s.node.get("map") == nil && !s.bare {
		return
	}
	if len(s.level.Starts) > 0 {
		s.failAt(s.node.get("map"), "each tile that is to be a spawn point is in a wall, in a portal or out of bounds")
	} else if !s.addAnySpawn() {
		s.failAt(cmp.Or(s.node.get("map"), s.node), "there is no spawn point, and no open ground to put one on")
	}
}

func areasOf[T any](list []T, of func(T) *area.Area) []*area.Area {
	areas := make([]*area.Area, len(list))
	for i, entry := range list {
		areas[i] = of(entry)
	}
	return areas
}
