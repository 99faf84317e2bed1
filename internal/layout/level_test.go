package layout

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nakama-plaza/plaza/matches/space"
)

// ramp rises by 2 m from x = 4 to x = 8, between two floors.
const ramp = `v 0 0 0
v 4 0 0
v 4 0 -4
v 0 0 -4
v 8 2 0
v 8 2 -4
v 12 2 0
v 12 2 -4
f 1 2 3 4
f 2 5 6 3
f 5 7 8 6
`

func TestAMeshAsExportersWriteItGivesTheSameWalk(t *testing.T) {
	for name, text := range map[string]string{
		"clean":            ramp,
		"Windows":          "\ufeff" + strings.ReplaceAll(ramp, "\n", " \r\n"),
		"Blender":          "# Blender\nmtllib a b.mtl\no Plane\nvt 0 0\nvn 0 1 0\ns off\nusemtl x\nl 1 2\n" + strings.Replace(ramp, "f 1 2 3 4", "f 1/1/1 2//1\t3/1 4 # floor", 1),
		"negative indices": strings.Replace(ramp, "f 5 7 8 6", "f -4 -2 -1 -3", 1),
		"other winding":    strings.Replace(ramp, "f 2 5 6 3", "f 3 6 5 2", 1),
		"decimal commas":   strings.Replace(ramp, "v 8 2 0", "v 8,0 2,00 0 1 0.5 0.5", 1),
		"a continued line": strings.Replace(ramp, "f 2 5", "f 2 \\\n 5", 1),
		"faces first":      "f 5 7 8 6\n" + strings.TrimSuffix(ramp, "\nf 5 7 8 6\n"),
		"a T-junction":     strings.Replace(ramp, "f 1 2 3 4", "v 4 0 -2\nv 4 0 -2\nf 1 2 9\nf 1 10 3 4", 1),
		"a wall":           ramp + "v 0 3 0\nf 1 2 9\n",
	} {
		s := folder{"m.obj": text, "l.json": with(`"navmesh": "m.obj", "spawns": [{"at": [1, 2]}, {"at": [11, 2]}]`)}.space(t, "l.json")
		path, err := s.Ground.Path(s.Spawns[0].At, s.Spawns[1].At)
		wantText(t, name+" {11 2 2} 10.47 <nil>", name, s.Spawns[1].At, toCentimetre(path.Length()), err)
	}
}

func TestOnAMeshAllThatHasNoHeightStandsOnTheFloor(t *testing.T) {
	s := folder{"m.obj": ramp, "l.json": with(`"navmesh": "m.obj", "height": [-1, 9], "spawns": [{"at": [6, 2], "radius": 5}],
		"stations": [{"name": "a", "game": "tag", "at": [10, 2]}, {"name": "b", "game": "tag", "at": [10, 2, 3]}],
		"markers": [{"class": "lamp", "at": [5, 1]}], "routes": [{"name": "up", "points": [[1, 1], [9, 1]]}]`)}.space(t, "l.json")
	wantText(t, "9 2 3 0.5 [{1 1 0} {9 1 2}]", s.Ground.Bounds().Max.Z, s.Stations[0].At.Z, s.Stations[1].At.Z, s.Markers[0].At.Z, s.Markers[1].Points)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		at, _ := s.SpawnPoint("", random)
		if floor := min(max((at.X-4)/2, 0), 2); at.Z > floor+0.02 || at.Z < floor-0.02 || at.Y < -0.02 || at.Y > 4.02 {
			t.Fatalf("%v is not on the mesh", at)
		}
	}
}

func TestAMistakeInAMeshOrInTheKeysOfALevelIsNamed(t *testing.T) {
	const mesh = `"navmesh": "m.obj", "spawns": [{"at": [1, 1]}]`
	for _, c := range []struct{ obj, keys, want string }{
		{ramp + "f 1 2 9", mesh, `m.obj:12: there is no vertex 9; the file has 8`},
		{ramp + "f 1 2 -9", mesh, `m.obj:12: there is no vertex -9`},
		{ramp + "f 0 1 2", mesh, `m.obj:12: "0" is not the number of a vertex`},
		{ramp + "f 1 2", mesh, `m.obj:12: a face has at least 3 corners`},
		{ramp + "v 1 nan 2", mesh, `m.obj:12: "nan" is not a number`},
		{ramp + "v 1 2", mesh, `m.obj:12: a vertex has x, y and z`},
		{ramp + "surf 0 1", mesh, `m.obj:12: curves and free-form surfaces are not read`},
		{"<html>", mesh, `m.obj:1: "<html>" is not a statement`},
		{"v 0 0 0", mesh, `m.obj: there are no faces`},
		{"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", mesh, `spaces[0].navmesh: no face has any area as seen from above`},
		{"v 0 0 0\nv 20 0 0\nv 0 0 -20\nf 1 2 3", strings.Replace(mesh, "1, 1", "19, 19", 1), `spawns[0].at: this spawn point is not on the navmesh`},
		{ramp, `"navmesh": "m.obj"`, `"spawns" is missing`},
		{ramp, strings.Replace(mesh, "m.obj", "n.obj", 1), `l.json:1:41: spaces[0].navmesh: cannot read n.obj`},
		{ramp, strings.Replace(mesh, "m.obj", ".", 1), `it is not a file`},
		{ramp, mesh + `, "tile_size": 2`, `tile_size: is for a space with a "map"`},
		{ramp, `"map": 3`, `map: must be the path of a file`},
		{ramp, `"map": "m.tmx", "level": "a"`, `level: is for a map whose name ends with .ldtk`},
		{ramp, `"map": "m.tmx", "classes": {"spawn": "Player"}`, `classes.spawn: must be what this name in the map means: one of spawn, blocked,`},
	} {
		folder{"m.obj": c.obj, "m.tmx": tmx(1, 1, ""), "l.json": with(c.keys)}.refuses(t, "l.json", c.want)
	}
	folder{"m.json": tmj(1, 1, "")}.refuses(t, "m.json", "this is a Tiled map; end its name with .tmj")
}

func FuzzOBJ(f *testing.F) { fuzzFile(f, "m.obj", folder{}, ramp, ramp+"f -1/1 -2//2 \\\n-3\n") }

func TestALayoutWithNoMapOrMeshKeepsItsHashAndHasNoGravity(t *testing.T) {
	layout := parse(t, sample)
	wantText(t, "2f00e3b89ee5d4f8 false", layout.Hash, layout.Spaces[0].Ground.Gravity())
}

func TestABrokenLayoutListsTheFilesThatMayMendIt(t *testing.T) {
	_, err := folder{"l.json": with(`"map": "m.tmx"`), "m.tmx": tmx(1, 1, `<tileset firstgid="9" source="gone.tsx"/>`)}.load("l.json")
	broken, _ := errors.AsType[*Error](err)
	wantText(t, "[l.json gone.tsx m.tmx]", broken.Files)
}

func TestOnTheDiskATilesetMayLieAboveTheWorkingFolder(t *testing.T) {
	root := t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(root, "maps"), 0o700), os.WriteFile(filepath.Join(root, "set.tsx"), []byte(tsx), 0o600),
		os.WriteFile(filepath.Join(root, "maps", "M.TMX"), []byte(tmx(2, 1, `<tileset firstgid="9" source="../set.tsx"/>`+csvLayer("a", "10,0"))), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "maps"))
	layout, err := Load("M.TMX", nil)
	if err != nil {
		t.Fatal(err)
	}
	wantPicture(t, layout.Spaces[0], 1, "#.")
}

func TestLevelsThatOthersMade(t *testing.T) {
	const shared = "../../../shared/levels"
	if _, err := os.Stat(shared); err != nil {
		t.Skip("the folder of other people's levels is absent:", err)
	}
	for _, c := range []struct {
		keys       string
		open, wall space.Vec
		want       string
	}{
		{`"map": "office.tmj"`, space.Vec{X: 24.5, Y: -5.5}, space.Vec{X: 11.5, Y: -6.5}, "{8.5 -17.5 0} 7"},
		{`"map": "outside.tmx", "classes": {"player-start": "spawn", "Fixture": "blocked"}`, space.Vec{X: 1, Y: -1}, space.Vec{X: 4, Y: -11}, "{12 -10 0} 26"},
		{`"map": "top-down.ldtk", "classes": {"Player": "spawn"}`, space.Vec{X: 54.5, Y: -4.5}, space.Vec{X: 21.5, Y: -7.5}, "{26.5 -10.5 0} 23"},
		{`"navmesh": "battlefield.obj", "spawns": [{"at": [70, -77]}]`, space.Vec{Y: 90}, space.Vec{X: 95, Y: 100}, "{70 -77 0} 0"},
	} {
		layout, err := Source{Files: os.DirFS(shared), Path: "l.json", Text: []byte(with(c.keys))}.Load(nil)
		if err != nil {
			t.Fatal(err)
		}
		s := layout.Spaces[0]
		wantText(t, c.want+" true false", s.Spawns[0].At, len(s.Markers), s.Ground.Connected(s.Spawns[0].At, c.open), s.Ground.Free(c.wall))
	}
}
