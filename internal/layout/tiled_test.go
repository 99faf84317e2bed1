package layout

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/nakama-plaza/plaza/matches/space"
)

// In these tiles 1 is plain, 2 collides, 3 has a shape in the left half of its top quarter, and 4 is a fence.
const tiles = `<tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
<tile id="2" type="Crate"><properties><property name="loot" value="gold"/></properties><objectgroup><object width="8" height="4"/></objectgroup></tile>
<tile id="3"><objectgroup><object y="4" width="16" height="4"/></objectgroup></tile>`

const tsx = `<tileset tilewidth="16" tileheight="16"><image source="missing.png"/>` + tiles + `</tileset>`

func tmx(width, height int, content string) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="%d" height="%d" tilewidth="16" tileheight="16"><tileset firstgid="1" tilewidth="16" tileheight="16">%s</tileset>
%s</map>`, width, height, tiles, content)
}

func tmj(width, height int, layers string) string {
	return fmt.Sprintf(`{"type": "map", "orientation": "orthogonal", "width": %d, "height": %d, "tilewidth": 16, "tileheight": 16,
"tilesets": [{"firstgid": 1, "tiles": [{"id": 1, "properties": [{"name": "collides", "type": "bool", "value": true}]}]}],
"layers": [%s]}`, width, height, layers)
}

func csvLayer(name, csv string) string {
	return `<layer name="` + name + `"><data encoding="csv">` + csv + `</data></layer>`
}

func objects(xml string) string { return `<objectgroup name="things">` + xml + `</objectgroup>` }

func packed(compression string, gids ...uint32) string {
	var out bytes.Buffer
	raw, _ := binary.Append(nil, binary.LittleEndian, gids)
	var w io.WriteCloser
	switch compression {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	default:
		return base64.StdEncoding.EncodeToString(raw)
	}
	_, _ = w.Write(raw)
	w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func everyEncoding() folder {
	gids := []uint32{2, 1, 0, 1, 2 | 1<<31, 2 | 1<<28}
	maps := folder{
		"csv.tmx":   tmx(3, 2, csvLayer("a", "\n2,1,0,\n1,2147483650,268435458\n")),
		"plain.tmx": tmx(3, 2, `<layer><data><tile gid="2"/><tile gid="1"/><tile/><tile gid="1"/><tile gid="2147483650"/><tile gid="2"/></data></layer>`),
		"list.tmj":  tmj(3, 2, `{"type": "tilelayer", "data": [2, 1, 0, 1, 2147483650, 2.0]}`),
	}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		maps["64"+c+".tmx"] = tmx(3, 2, `<layer><data encoding="base64" compression="`+c+`">`+"\n   "+packed(c, gids...)+"\n  </data></layer>")
		maps["64"+c+".tmj"] = tmj(3, 2, `{"type": "tilelayer", "encoding": "base64", "compression": "`+c+`", "data": "`+strings.ReplaceAll(packed(c, gids...), "/", `\/`)+`"}`)
	}
	return maps
}

func TestEveryWayToSaveATiledMapReadsTheSame(t *testing.T) {
	hashes := map[string]bool{}
	for name, text := range everyEncoding() {
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), asUTF16(strings.Replace(text, "UTF-8", "UTF-16", 1), binary.LittleEndian)} {
			t.Run(name, func(t *testing.T) {
				layout := folder{"map": saved, "l.json": with(`"map": "map"`)}.mustLoad(t, "l.json")
				wantPicture(t, layout.Spaces[0], 1, "#..", ".##")
				hashes[layout.Hash] = true
			})
		}
	}
	moved := folder{"map": tmx(3, 2, csvLayer("a", "2,1,0,2,2,2")), "l.json": with(`"map": "map"`)}.mustLoad(t, "l.json")
	if len(hashes) != 1 || hashes[moved.Hash] {
		t.Errorf("the hashes are %v, and with another wall %s", hashes, moved.Hash)
	}
}

var infinite = folder{
	"m.tmx": strings.Replace(tmx(30, 20, `<layer name="empty"><data encoding="csv"/></layer><layer><data encoding="base64" compression="zstd">
<chunk x="-2" y="-2" width="2" height="2">`+packed("zstd", 2, 0, 0, 2)+`</chunk><chunk x="2" y="0" width="2" height="1">`+packed("zstd", 0, 2)+`</chunk></data></layer>`),
		"<map ", `<map infinite="1" `, 1),
	"m.tmj": strings.Replace(tmj(30, 20, `{"type": "tilelayer", "chunks": []}, {"type": "tilelayer", "chunks": [
{"x": -2, "y": -2, "width": 2, "height": 2, "data": [2, 0, 0, 2]}, {"x": 2, "y": 0, "width": 2, "height": 1, "data": [0, 2]}]}`), "{", `{"infinite": true, `, 1),
}

func TestAnInfiniteMapKeepsItsOrigin(t *testing.T) {
	for name := range infinite {
		s := infinite.space(t, name)
		wantPicture(t, s, 1, "#.....", ".#....", ".....#")
		wantText(t, "-2 2", s.Min.X, s.Max.Y)
	}
}

func TestLayersBlockByNameAndMoveWithTheirGroups(t *testing.T) {
	s := folder{"m.tmx": tmx(4, 2, `<group offsetx="16"><group name="COLLISIONS" offsety="16">`+csvLayer("rocks", "1,0,1,0,0,0,0,0")+`</group>`+
		objects(`<object name="sign" x="24" y="8"><point/></object>`)+`</group>`+csvLayer("Start", "1,0,0,0,0,1,0,0")+`<imagelayer name="sky"/>`)}.space(t, "m.tmx")
	wantPicture(t, s, 1, "....", ".#.#")
	wantText(t, "m true 1 Start {0.5 -0.5 0} {2.5 -0.5 0}", s.Name, s.Ground.Gravity(), len(s.Spawns), s.Spawns[0].Name, s.Spawns[0].At, s.Markers[0].At)
	wantText(t, `[m.tmx: layer "sky": ignored, since it is an image ignored 1 tiles that are spawn points, since they are in a wall, in a portal or out of bounds]`, s.Notes)
}

func TestCollisionShapesFlipWithTheirTiles(t *testing.T) {
	var gids []string
	for flips := range uint32(8) {
		gids = append(gids, fmt.Sprint(3|flips<<29))
	}
	wantPicture(t, folder{"m.tmx": tmx(8, 1, csvLayer("a", strings.Join(gids, ",")))}.space(t, "m.tmx"), 0.25,
		"##..#.............##...#........",
		"....#..................#........",
		"............#..................#",
		"........##..#.............##...#")
}

func TestATallTileStandsOnItsCell(t *testing.T) {
	const tall = `<tileset firstgid="9" tilewidth="8" tileheight="8" %s><tileoffset x="%d"/>
<tile id="0"><image width="16" height="32"/><objectgroup><object width="8" height="16"/></objectgroup></tile></tileset>`
	layer := csvLayer("a", "0,0,9,0")
	wantPicture(t, folder{"m.tmx": tmx(2, 2, fmt.Sprintf(tall, "", 8)+layer)}.space(t, "m.tmx"), 0.5, ".#..", ".#..", "....", "....")
	wantPicture(t, folder{"m.tmx": tmx(2, 2, fmt.Sprintf(tall, `tilerendersize="grid"`, 0)+layer)}.space(t, "m.tmx"), 0.5, "....", "....", "#...", "....")
}

func TestWallsFollowTheOutlineAndNotTheTileCount(t *testing.T) {
	whole := `<tileset firstgid="9"><tile id="0"><objectgroup><object x="0.2" y="-0.1" width="15.7" height="16"/></objectgroup></tile></tileset>`
	row := func(gid string) string { return strings.Repeat(gid+",", 100) }
	s := folder{"m.tmx": tmx(100, 5, whole+csvLayer("a", row("2")+row("9")+row("0")+row("4")+row("0"))+csvLayer("b", row("0")+row("0")+row("2")+row("0")+row("0")))}.space(t, "m.tmx")
	wantText(t, "2 false true", len(s.Ground.Walls()), s.Ground.Free(space.Vec{X: 99.9, Y: -3.4}), s.Ground.Free(space.Vec{X: 99.9, Y: -3.6}))
}

func TestObjectsOfEveryShapeBlock(t *testing.T) {
	s := folder{"m.tmx": tmx(12, 4, objects(`<object class="Blocked" x="16" y="0" width="48" height="16" rotation="90"/>
<object type="blocked" x="32" width="64" height="64"><ellipse/></object>
<object type="blocked" x="112" y="0"><polygon points="0,0 40,0 0,40"/></object>
<object type="blocked" x="168" y="0"><polyline points="0,0 0,56 -48,56"/></object>
<object gid="2" x="176" y="32" width="16" height="32"/>`))}.space(t, "m.tmx")
	wantPicture(t, s, 1, "#..##..##.##", "#.####.#..##", "#.####....#.", "...##..####.")
}

func TestATileObjectHasTheShapesClassAndPropertiesOfItsTile(t *testing.T) {
	s := folder{"m.tmx": tmx(4, 4, objects(`<object id="7" gid="2147483651" x="0" y="0" width="64" height="64" rotation="90"/>`))}.space(t, "m.tmx")
	wantPicture(t, s, 1, "....", "....", "...#", "...#")
	m := s.Markers[0]
	wantText(t, `7 Crate things {2 -2 0} -90 rect {"loot":"gold"}`, m.ID, m.Class, m.Layer, m.At, m.Facing, m.Shape, string(m.Props))
	centred := strings.Replace(tmx(4, 4, objects(`<object gid="1" x="16" y="16"/>`)), `firstgid="1"`, `firstgid="1" objectalignment="center"`, 1)
	wantText(t, "{1 -1 0}", folder{"m.tmx": centred}.space(t, "m.tmx").Markers[0].At)
}

func props(pairs ...string) (xml string) {
	for i := 0; i < len(pairs); i += 2 {
		xml += `<property name="` + pairs[i] + `" value="` + pairs[i+1] + `"/>`
	}
	return "<properties>" + xml + "</properties>"
}

var furnished = tmx(20, 20, objects(`<object id="1" name="door" type="Spawn" x="40" y="40">`+props("Facing", "90", "team", "red")+`<point/></object>
<object id="2" name="door" type="spawn" x="64" y="64" width="64" height="32" rotation="30">`+props("portal_only", "True")+`</object>
<object id="3" type="portal" x="160" y="0" width="16" height="16">`+props("to", "cellar", "spawn", "", "height", "0, 2")+`</object>
<object id="4" name="line" type="trigger" x="0" y="160"><polyline points="0,0 64,0 64,64"/></object>
<object id="5" name="table" type="station" x="160" y="160" width="32" height="32">`+props("game", "duel", "radius", "3")+`</object>
<object id="6" name="round" type="route" x="0" y="0">`+props("loop", "true")+`<polyline points="16,16 32,16 32,32"/></object>
<object id="7" name="chest" class="Loot"><properties><property name="n" type="int" value="3"/><property name="say">a
b</property><property name="in" type="class"><properties><property name="open" type="bool" value="true"/></properties></property></properties></object>`))

func TestObjectsTakeTheirKeysFromTheirProperties(t *testing.T) {
	s := folder{"m.tmx": furnished, "l.json": `{"version": 1, "spaces": [{"name": "s", "map": "m.tmx", "spawns": [{"name": "own", "at": [9, -9]}]},
		{"name": "cellar", "bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"at": [1, 1]}]}]}`}.space(t, "l.json")
	door, wide, portal, table := s.Spawns[1], s.Spawns[2], s.Portals[0], s.Stations[0]
	wantText(t, `own door {2.5 -2.5 0} 90 {"team":"red"}`, s.Spawns[0].Name, door.Name, door.At, door.Facing, string(door.Props))
	wantText(t, "true 1 -30", wide.PortalOnly, wide.Radius, wide.Facing)
	wantText(t, "portal-3 cellar true false", portal.Name, portal.Target.Name, portal.Contains(space.Vec{X: 10.5, Y: -0.5}), portal.Contains(space.Vec{X: 10.5, Y: -0.5, Z: 2}))
	_, crossed := s.Triggers[0].Hit(space.Vec{X: 3, Y: -12}, space.Vec{X: 5, Y: -12})
	wantText(t, "true false", crossed, s.Triggers[0].Contains(space.Vec{X: 3, Y: -11}))
	wantText(t, "table duel {11 -11 0} 3", table.Name, table.Game, table.At, table.Radius)
	wantText(t, "route polygon [{1 -1 0} {2 -1 0} {2 -2 0}]", s.Markers[0].Class, s.Markers[0].Shape, s.Markers[0].Points)
	wantText(t, `chest Loot point {"in":{"open":true},"n":3,"say":"a\nb"}`, s.Markers[1].Name, s.Markers[1].Class, s.Markers[1].Shape, string(s.Markers[1].Props))
}

func TestClassesNameObjectsLayersAndTiles(t *testing.T) {
	s := folder{
		"m.tmx": tmx(4, 1, csvLayer("Water", "1,0,0,0")+csvLayer("Roof", "2,2,2,2")+csvLayer("Stuff", "0,3,0,0")+
			objects(`<object name="hero" type="Place" x="40" y="8"/><object type="Place" x="56" y="8"/><object type="trigger" width="9" height="9"/>`)),
		"l.json": with(`"map": "m.tmx", "tile_size": 2, "agent_radius": 0.5,
			"classes": {"water": "Blocked", "Roof": "ignore", "CRATE": "blocked", "hero": "spawn", "trigger": "marker", "Lava": "blocked"}`),
	}.space(t, "l.json")
	wantPicture(t, s, 2, "##..")
	near, _ := s.Ground.Nearest(space.Vec{X: 4.1, Y: -1})
	wantText(t, "1 {5 -1 0} 2 0 8 4.5", len(s.Spawns), s.Spawns[0].At, len(s.Markers), len(s.Triggers), s.PixelsPerMetre, toCentimetre(near.X))
	wantText(t, `m.tmx: nothing in the map is named "lava", which is in classes`, s.Notes[len(s.Notes)-1])
}

func TestTilesetsAndTemplatesAreFoundAsWindowsNamesThem(t *testing.T) {
	f := folder{
		"game/l.json":    with(`"map": ".\\maps\\m.tmx"`),
		"sets/a b.tsx":   tsx,
		"sets/b.tsj":     `{"type": "tileset", "tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 16, "height": 16, "ellipse": true}]}}]}`,
		"sets/t/rock.tx": `<template><tileset firstgid="1" source="..\a b.tsx"/><object name="rock" gid="2" width="16" height="16">` + props("a", "1", "b", "1") + `</object></template>`,
		"sets/t/bar.tj":  `{"type": "template", "object": {"type": "blocked", "width": 16, "height": 16, "rotation": 180}}`,
		"game/maps/m.tmx": tmx(7, 1, `<tileset firstgid="20" source="..\..\sets\a b.tsx"/><tileset firstgid="10" source="../../sets/b.tsj"/>`+csvLayer("a", "21,10,0,0,0,0,0")+
			objects(`<object template="../../sets/t/rock.tx" x="48" y="16">`+props("b", "2")+`</object><object template="../../sets/t/bar.tj" x="80" width="32" rotation="0"/>`)),
	}
	layout := f.mustLoad(t, "game/l.json")
	wantPicture(t, layout.Spaces[0], 1, "##.#.##")
	wantText(t, `rock {"Collides":true,"a":"1","b":"2"}`, layout.Spaces[0].Markers[0].Name, string(layout.Spaces[0].Markers[0].Props))
	wantText(t, "[game/l.json game/maps/m.tmx sets/a b.tsx sets/b.tsj sets/t/bar.tj sets/t/rock.tx]", layout.Files)
}

func TestAMistakeInATiledMapIsNamedWithItsPlace(t *testing.T) {
	spawn := `<object id="4" name="in" type="spawn" x="8" y="8">%s</object>`
	for _, c := range []struct{ text, want string }{
		{strings.Replace(tmx(1, 1, ""), "orthogonal", "isometric", 1), `m.tmx: the orientation is "isometric", and Plaza reads only orthogonal`},
		{tsx, `m.tmx: this is not a Tiled map`},
		{"", `m.tmx: the file is empty`},
		{tmx(1, 1, "<layer>"), `m.tmx:5: not valid XML`},
		{tmx(1, 1, "") + tmx(1, 1, ""), `a second document starts here`},
		{tmx(1, 1, objects(`<object x="1,5"/>`)), `m.tmx:5: "1,5" is not a value`},
		{tmx(1, 1, objects("<object name=\"caf\xe9\"/>")), `m.tmx:5: this is not UTF-8`},
		{tmj(1, 1, `{"type": "objectgroup", "objects": [{"x": "1"}]}`), `m.tmx:3: x must be a number`},
		{tmx(2, 1, csvLayer("a", "1")), `m.tmx: layer "a": its data has 1 tiles, and its size calls for 2`},
		{tmx(1, 1, csvLayer("a", "1,1")), `layer "a": its data has more than the 1 tiles`},
		{tmx(2, 1, csvLayer("a", "1,-1")), `layer "a": tile 2 of its data is "-1"`},
		{tmx(1, 1, `<layer name="a"><data encoding="base64" compression="lzma"/></layer>`), `layer "a": the compression "lzma" is unknown`},
		{tmx(1, 1, `<layer name="a"><data encoding="base64" compression="gzip">`+packed("zlib", 1)+`</data></layer>`), `layer "a": its gzip data is damaged`},
		{tmx(1, 1, `<tileset firstgid="9" source="gone.tsx"/>`), `m.tmx: tileset 2: cannot read gone.tsx: file does not exist`},
		{tmx(1, 1, `<tileset firstgid="9" source="Set.tsx"/>`), `letter case matters here, and the file is named set.tsx`},
		{tmx(1, 1, `<tileset firstgid="9" source="C:\art\set.tsx"/>`), `cannot read C:/art/set.tsx: that is a place on a Windows machine`},
		{tmx(1, 1, `<tileset firstgid="9" source="m.tmx"/>`), `m.tmx is not a tileset`},
		{tmx(1, 1, objects(`<object id="2" template="loop.tx"/>`)), `the template loop.tx leads back to itself`},
		{tmx(2, 1, csvLayer("a", "2,0")+objects(fmt.Sprintf(spawn, ""))), `m.tmx: layer "things", object 4 "in": this spawn point is inside a tile that blocks`},
		{tmx(1, 1, objects(fmt.Sprintf(spawn, props("radius", "wide")))), `object 4 "in": radius: must be a number`},
		{tmx(1, 1, objects(`<object id="2" type="portal" width="1" height="1"/>`)), `m.tmx: layer "things", object 2: "to" is missing`},
		{tmx(1, 1, objects(`<object id="2" type="station">`+props("game", "chess")+`</object>`)), `object 2: game: unknown game "chess"`},
		{tmx(1, 1, objects(`<object id="2" type="trigger"><point/></object>`)), `object 2: is a point, and a trigger area needs a shape`},
		{tmx(1, 1, objects(`<object id="2" type="route"/>`)), `object 2: a route must be a line`},
		{tmx(1, 1, objects(`<object id="2" x="NaN"/>`)), `object 2: the pixel (NaN, 0) is not within 50000 m`},
		{tmx(1, 1, csvLayer("a", "2")), `m.tmx: there is no spawn point, and no open ground`},
		{tmx(1, 1, csvLayer("start", "1")+csvLayer("a", "2")), `m.tmx: each tile that is to be a spawn point is in a wall`},
		{tmx(1, 1, `<layer name="a" class="portal"><data encoding="csv">1</data></layer>`), `layer "a": its tiles are to mean "portal"`},
	} {
		folder{
			"m.tmx": c.text, "set.tsx": tsx, "loop.tx": `<template><tileset firstgid="1" source="loop.tsx"/><object/></template>`,
			"loop.tsx": `<tileset><tile id="0"><objectgroup><object template="loop.tx"/></objectgroup></tile></tileset>`,
		}.refuses(t, "m.tmx", c.want)
	}
}

func TestAMapPastALimitIsRefused(t *testing.T) {
	var templates strings.Builder
	f := folder{"big.tx": `<template><object>` + props("a", strings.Repeat("x", 1<<20)) + `</object></template>`}
	for i := range 4096 {
		f[fmt.Sprint(i)] = "<template><object/></template>"
		fmt.Fprintf(&templates, `<object template="%d"/>`, i)
	}
	for _, c := range []struct{ text, want string }{
		{tmx(40_000, 40_000, csvLayer("a", "1")), `layer "a": it spans 40000 by 40000 tiles, and the most is 16777216`},
		{tmx(1, 1, `<layer><data encoding="csv"><chunk width="1" height="1">1</chunk><chunk x="9000" y="9000" width="1" height="1">1</chunk></data></layer>`), `spans 9001 by 9001`},
		{tmx(2, 2, `<layer><data encoding="base64" compression="zlib">`+packed("zlib", make([]uint32, 1<<18)...)+`</data></layer>`), `more than the 4 tiles`},
		{tmx(1, 1, strings.Repeat("<group>", 5000)), `m.tmx:5: this is nested more than 100 deep`},
		{tmj(1, 1, strings.Repeat(`{"layers": [`, 5000)), `m.tmx:3: this is nested more than 100 deep`},
		{tmx(1, 1, strings.Repeat("<group/>", 1001)), `more than 1000 layers`},
		{tmx(101, 100, csvLayer("start", strings.Repeat("1,", 10_100))), `more than 10000 tiles are spawn points`},
		{tmx(1, 1, objects(`<object><polygon points="`+strings.Repeat("1,1 ", 4097)+`"/></object>`)), `its polygon has 4097 points`},
		{tmx(1, 1, objects(templates.String())), `refers to more than 4096 files`},
		{tmx(1, 1, objects(strings.Repeat(`<object template="big.tx"/>`, 600))), `more than 512 MiB when unpacked`},
	} {
		f["m.tmx"] = c.text
		f.refuses(t, "m.tmx", c.want)
	}
}

func FuzzTiledXML(f *testing.F) {
	all := everyEncoding()
	fuzzFile(f, "m.tmx", folder{"set.tsx": tsx}, all["csv.tmx"], all["plain.tmx"], all["64zlib.tmx"], infinite["m.tmx"], furnished,
		tmx(2, 1, `<tileset firstgid="9" source="set.tsx"/>`+csvLayer("a", "11,12")+objects(`<object gid="11" rotation="10"/><object width="3" height="9"><capsule/></object>`)))
}

func FuzzTiledJSON(f *testing.F) {
	all := everyEncoding()
	fuzzFile(f, "m.tmj", folder{}, all["list.tmj"], all["64gzip.tmj"], infinite["m.tmj"],
		tmj(4, 4, `{"type": "group", "layers": [{"type": "objectgroup", "objects": [{"type": "blocked", "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}, {"x": 0, "y": 9}]}]}]}`))
}
