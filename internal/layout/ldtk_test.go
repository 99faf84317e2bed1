package layout

import (
	"strings"
	"testing"
)

const cellarLayers = `[{"__identifier": "Collisions", "__type": "Tiles", "__cWid": 2, "__cHei": 1, "__gridSize": 8, "gridTiles": [{"px": [8, 0]}]}]`

// project has a hall of 4 by 2 tiles, and under its right half a cellar that is in a file of its own.
const project = `{"defaultGridSize": 8, "worldLayout": "Free", "worlds": [],
"defs": {"layers": [{"uid": 5, "intGridValues": [{"value": 1, "identifier": "rock"}, {"value": 2, "identifier": null}, {"value": 3, "identifier": "grass"}]}]},
"levels": [
 {"identifier": "Hall", "worldX": -16, "worldY": 0, "pxWid": 32, "pxHei": 16, "externalRelPath": null, "layerInstances": [
  {"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "__pxTotalOffsetX": 8, "entityInstances": [
   {"__identifier": "Player", "iid": "p", "__pivot": [0.5, 1], "px": [4, 16], "width": 8, "height": 8, "fieldInstances": [{"__identifier": "Name", "__value": "west"}]},
   {"__identifier": "Guard", "iid": "g", "__pivot": [0, 0], "px": [0, 0], "width": 8, "height": 8, "fieldInstances": [
    {"__identifier": "patrol", "__value": [{"cx": 2, "cy": 0}]}, {"__identifier": "life", "__value": 3}]}]},
  {"__identifier": "Terrain", "__type": "IntGrid", "layerDefUid": 5, "__cWid": 4, "__cHei": 2, "__gridSize": 8, "intGridCsv": [1, 3, 0, 0, 2, 0, 0, 0]}]},
 {"identifier": "Cellar", "worldX": 0, "worldY": 16, "pxWid": 16, "pxHei": 8, "externalRelPath": "w\\Cellar.ldtkl", "layerInstances": null}]}`

const projectClasses = `"classes": {"Player": "spawn", "Guard": "route", "rock": "blocked", "Terrain:2": "blocked"}`

func world(text, keys string) folder {
	return folder{"w.ldtk": text, "w/Cellar.ldtkl": `{"layerInstances": ` + cellarLayers + `}`, "l.json": with(`"map": "w.ldtk", ` + keys)}
}

func TestLDtkLevelsLieAtTheirPlacesWithNoWayBetweenThem(t *testing.T) {
	s := world(project, projectClasses).space(t, "l.json")
	wantPicture(t, s, 1, "#...", "#...", "##.#")
	wantText(t, "-2 west {-0.5 -1.5 0}", s.Min.X, s.Spawns[0].Name, s.Spawns[0].At)
	hall, guard := s.Markers[0], s.Markers[1]
	wantText(t, "Hall level {0 -1 0}", hall.Name, hall.Class, hall.At)
	wantText(t, `g route [{-0.5 -0.5 0} {1.5 -0.5 0}] {"life":3,"patrol":[[1.5,-0.5]]}`, guard.ID, guard.Class, guard.Points, string(guard.Props))
}

func TestOneLDtkLevelHasItsOwnOrigin(t *testing.T) {
	s := world(project, `"level": "cellar"`).space(t, "l.json")
	wantPicture(t, s, 1, ".#")
	wantText(t, "0 0", s.Min.X, s.Max.Y)
}

func TestLinearLDtkLevelsLieInTheirOrder(t *testing.T) {
	wantPicture(t, world(strings.Replace(project, "Free", "LinearHorizontal", 1), projectClasses).space(t, "l.json"), 1, "#....#", "#...##")
	wantPicture(t, world(strings.Replace(project, "Free", "LinearVertical", 1), projectClasses).space(t, "l.json"), 1, "#...", "#...", ".###")
}

func TestABareMapStartsPlayersAtAMarkerThatIsNamedSo(t *testing.T) {
	s := world(project, "").space(t, "w.ldtk")
	wantText(t, `w {-0.5 -1.5 0} there is no spawn point, so players start at (-0.5, -1.5); add one, or name yours in "classes"`, s.Name, s.Spawns[0].At, s.Notes[len(s.Notes)-1])
}

func TestAMistakeInAnLDtkProjectIsNamedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ old, new, keys, want string }{
		{"", "", `, "level": "Attic"`, `w.ldtk: 0 levels are named "Attic"; the levels are Hall, Cellar`},
		{`2, 0, 0, 0]`, `2]`, "", `w.ldtk: level "Hall", layer "Terrain": its intGridCsv has 5 values, and its size calls for 8`},
		{`"__cWid": 4`, `"__cWid": 4e9`, "", `layer "Terrain": it spans 4000000000 by 2 tiles`},
		{`"pxWid": 32`, `"pxWid": "32"`, "", `w.ldtk:4:`},
		{`Cellar.ldtkl`, `Gone.ldtkl`, "", `w.ldtk: level "Cellar": cannot read w/Gone.ldtkl`},
		{`"worldY": 16`, `"worldY": 8, "worldDepth": -1`, "", `the level "Cellar" lies over or under "Hall"`},
		{`[4, 16]`, `[-4, 16]`, "", `level "Hall", layer "Things", entity "Player" at (-4, 16): this spawn point is inside a tile`},
		{`"worlds": []`, `"worlds": [{"identifier": "Moon", "levels": [{"identifier": "Base"}]}]`, "", `there are 2 worlds, so a space must name its "level"; the levels are Moon/Base,`},
		{project, "{}", "", `this is not an LDtk project`},
	} {
		world(strings.Replace(project, c.old, c.new, 1), projectClasses+c.keys).refuses(t, "l.json", c.want)
	}
}

func FuzzLDtk(f *testing.F) { fuzzFile(f, "w.ldtk", world("", ""), project) }
