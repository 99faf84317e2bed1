package levels_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/service/levels"
)

// tileMap is a Tiled map of 16-pixel tiles.
func tileMap(side int, solid func(x, y int) bool, objects string) string {
	cells := make([]int, side*side)
	for i := range cells {
		if solid(i%side, i/side) {
			cells[i] = 1
		}
	}
	data, _ := json.Marshal(cells)
	return fmt.Sprintf(`{"type": "map", "orientation": "orthogonal", "width": %d, "height": %[1]d, "tilewidth": 16, "tileheight": 16, "tilesets": [], "layers": [
		{"type": "tilelayer", "name": "collision", "width": %[1]d, "height": %[1]d, "data": %s}, {"type": "objectgroup", "name": "things", "objects": [%s]}]}`, side, data, objects)
}

// ramp rises from 5 m to 6 m.
const ramp = "v 0 5 0\nv 4 5 0\nv 4 6 -4\nv 0 6 -4\nf 1 2 3 4\n"

func TestALevelHasAllThatAClientDrawsAndCollidesWith(t *testing.T) {
	text := layoutOf(open("yard", `"height": [-1, 9], "speed": 4.5, "props": {"sky": "<blue>"}`,
		`"blocked": [{"name": "shed", "rect": {"min": [5, 5], "max": [6, 7]}, "height": [0, 2.5], "props": [1]}]`,
		`"portals": [{"name": "gate", "polygon": [[9, 0], [10, 0], [9, 1]], "to": "hall", "instance": "one"}]`,
		`"triggers": [{"name": "mud", "polygon": [[-9, 0], [-8, 0], [-9, 1]], "props": {"slow": true}}]`,
		`"stations": [{"name": "table", "game": "duel", "at": [1, 2], "facing": -90}]`),
		`{"name": "hall", "instanced": true, "map": "hall.tmj", "agent_radius": 0.3}`, `{"name": "ramp", "navmesh": "ramp.obj", "spawns": [{"at": [2, 2]}]}`)
	hall := tileMap(4, func(x, y int) bool { return x > 0 && y == 3 }, `{"id": 1, "type": "spawn", "x": 8, "y": 8, "point": true},
		{"id": 7, "name": "lamp", "type": "light", "x": 40, "y": 24, "point": true, "properties": [{"name": "lit", "type": "bool", "value": true}]}`)
	story(t, stock, text, func(w world) {
		ann := w.Player("ann")
		var entry object
		ann.MustCall("plaza_enter", nil, &entry)
		w.wantJSON("the first space", w.fetch(ann, ""), `{"space": "yard", "layout_hash": "`+entry["layout_hash"].(string)+`", "page": 0, "pages": 1,
			"bounds": {"min": [-5000, -5000], "max": [5000, 5000], "height": [-100, 900]}, "gravity": false, "agent_radius": 25, "speed": 450,
			"cell_size": 3200, "instanced": false, "props": {"sky": "<blue>"}, "spawns": [{"at": [0, 0, 0], "radius": 0, "facing": 0}],
			"walls": [{"name": "shed", "corners": [[500, 500], [600, 500], [600, 700], [500, 700]], "height": [0, 250], "props": [1]}],
			"portals": [{"name": "gate", "corners": [[900, 0], [1000, 0], [900, 100]], "to": "hall", "instance": "one"}],
			"triggers": [{"name": "mud", "corners": [[-900, 0], [-800, 0], [-900, 100]], "props": {"slow": true}}],
			"stations": [{"name": "table", "game": "duel", "at": [100, 200, 0], "radius": 500, "facing": 270}]}`)

		got := w.fetch(ann, "hall")
		w.wantJSON("a map", []any{got["bounds"], got["gravity"], got["pixels_per_metre"], got["agent_radius"], got["boxes"], got["markers"]},
			`[{"min": [0, -400], "max": [400, 0]}, true, 16, 30, [[100, -400, 300, 100]],
			[{"id": "7", "name": "lamp", "class": "light", "layer": "things", "shape": "point", "at": [250, -150, 0], "facing": 0, "props": {"lit": true}}]]`)

		got = w.fetch(ann, "ramp")
		covered := 0.0
		for _, face := range got["faces"].([]any) {
			corners := face.([]any)
			vertex := func(i int) []any { return got["vertices"].([]any)[int(corners[i%len(corners)].(float64))].([]any) }
			for i := range corners {
				a, b := vertex(i), vertex(i+1)
				w.want("a vertex's height", a[2], 500+a[1].(float64)/4)
				covered += (a[0].(float64)*b[1].(float64) - a[1].(float64)*b[0].(float64)) / 2
			}
		}
		w.want("the area of the faces, counter-clockwise", covered, 400.0*400)

		w.wantRefusal(ann.Call("plaza_layout", object{"space": "moon"}, nil), api.NotFound, "moon")
		for _, cursor := range []string{"x", "1", ".1", "0123.1"} {
			w.wantRefusal(ann.Call("plaza_layout", object{"cursor": cursor}, nil), api.BadRequest, "cursor")
		}
	}, "hall.tmj", hall, "ramp.obj", ramp)
}

func TestEachPageFitsAMessageHoweverLargeAThingIs(t *testing.T) {
	awkward := strings.Repeat("\"\\\x01\u2028é😀", 9000)
	props, _ := json.Marshal(awkward)
	var outline, small []string
	for i := range 4000 {
		sin, cos := math.Sincos(float64(i) / 4000 * 2 * math.Pi)
		outline = append(outline, fmt.Sprintf(`{"x": %f, "y": %f}`, 9000*cos, 9000*sin))
	}
	for size := 15_000; size < 16_400; size += 37 { // around the size of a page
		small = append(small, fmt.Sprintf(`{"name": "t%d", "circle": {"at": [1, -1], "radius": 1}, "props": "%s"}`, size, strings.Repeat("a", size)))
	}
	text := layoutOf(fmt.Sprintf(`{"name": %q, "map": "hall.tmj", "props": %s, "triggers": [%s]}`, strings.Repeat(`"`, 64), props, strings.Join(small, ",")))
	story(t, stock, text, func(w world) {
		ann := w.Player("ann")
		got := w.fetch(ann, "")
		w.want("the long property", got["props"], awkward)
		w.want("the triggers", len(got["triggers"].([]any)), len(small))
		w.want("the long outline", len(got["markers"].([]any)[0].(object)["points"].([]any)), len(outline))
		for cursor := any(""); cursor != nil; time.Sleep(time.Second) {
			reply, err := ann.Socket.RPC("plaza_layout", fmt.Sprintf(`{"cursor": %q}`, cursor))
			w.want("a page's error", err, nil)
			message, _ := protojson.Marshal(&rtapi.Envelope{Cid: "123456789", Message: &rtapi.Envelope_Rpc{Rpc: &nakama.Rpc{Id: "plaza_layout", Payload: reply}}})
			var page object
			if w.want("decoding", json.Unmarshal([]byte(reply), &page), nil); len(message) > api.MaxMessageBytes {
				w.Fatalf("page %v has %d bytes on a socket", page["page"], len(message))
			}
			cursor = page["cursor"]
		}
	}, "hall.tmj", tileMap(4, func(int, int) bool { return false }, `{"id": 1, "x": 0, "y": 0, "polyline": [`+strings.Join(outline, ",")+`]}`))
}

func TestACursorHoldsThroughADropARestartAndAnOutageButNotAChange(t *testing.T) {
	long := func(letter string) string {
		return layoutOf(open("yard", `"props": "`+strings.Repeat(letter, 40_000)+`"`))
	}
	story(t, stock, long("a"), func(w world) {
		ann := w.Player("ann")
		var first, second, again object
		ann.MustCall("plaza_layout", nil, &first)
		next := object{"cursor": first["cursor"]}
		ann.MustCall("plaza_layout", next, &second)
		w.want("the second page", second["page"], 1.0)
		ann.Drop()
		w.Restart()
		ann.Connect()
		ann.Enter("yard")
		w.DB.Down()
		ann.MustCall("plaza_layout", next, &again)
		w.want("that page again", again, second)

		hash := w.reload(long("b"))
		w.wantRefusal(ann.Call("plaza_layout", next, nil), api.Closed, "begin again")
		got := w.fetch(ann, "yard")
		w.want("the new level", []any{got["layout_hash"], got["props"]}, []any{hash, strings.Repeat("b", 40_000)})
		w.DB.Up()
	})
}

func TestPagesAreEncodedOnceAndAreFull(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	d := &disk{files: fstest.MapFS{}}
	d.save("noise.tmj", tileMap(100, func(int, int) bool { return random.IntN(5) == 0 }, ""))
	plan, err := layout.Source{Files: d, Path: "noise.tmj"}.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	current := levels.New(plan, nil)
	text, _ := current.Page("", "")
	var first struct{ Pages int }
	if walls := len(plan.Spaces[0].Ground.Walls()); json.Unmarshal(text, &first) != nil || walls < 1000 || first.Pages > 1+walls/600 {
		t.Errorf("%d walls take %d pages", walls, first.Pages)
	}
	if again, _ := current.Page("noise", ""); &again[0] != &text[0] {
		t.Error("a page was encoded again")
	}
}

func TestAnOperatorsPath(t *testing.T) {
	text := layoutOf(open("yard", `"agent_radius": 0`, `"blocked": [{"rect": {"min": [4, -3], "max": [4.1, 40]}}, {"rect": {"min": [-30, -50], "max": [-29, 50]}}]`),
		`{"name": "ramp", "navmesh": "ramp.obj", "spawns": [{"at": [2, 2]}]}`)
	story(t, stock, text, func(w world) {
		var path struct {
			Points [][3]float64
			Length float64
		}
		w.MustAdmin("plaza_admin_path", `{"space": "yard", "from": [0, 0], "to": [8.1, 0, 0]}`, &path)
		w.want("the ends", [2][3]float64{path.Points[0], path.Points[len(path.Points)-1]}, [2][3]float64{{}, {8.1}})
		if path.Length < 10.1 || path.Length > 10.2 {
			w.Fatalf("the way round the wall is %v", path)
		}
		w.MustAdmin("plaza_admin_path", `{"space": "ramp", "from": [1, 0.4], "to": [1, 3.6]}`, &path)
		w.want("a path with no heights given", path.Points, [][3]float64{{1, 0.4, 5.1}, {1, 3.6, 5.9}})

		for request, cause := range map[string]string{
			`{"space": "yard", "from": [0, 0], "to": [-40, 0]}`:   "not_found: there is no way; the nearest that one can get is [-28.98, 0, 0]",
			`{"space": "yard", "from": [0, 0], "to": [4.05, 0]}`:  "not_found: there is no way",
			`{"space": "yard", "from": [4.05, 0], "to": [0, 0]}`:  "not_found: there is no way: from is not on",
			`{"space": "moon", "from": [0, 0], "to": [1, 1]}`:     "not_found: there is no space",
			`{"space": "yard", "from": [0, 0]}`:                   "bad_request: to must be",
			`{"space": "yard", "from": [0, null], "to": [1, 1]}`:  "bad_request: from must be",
			`{"space": "yard", "from": [0, 0], "to": [1e300, 1]}`: "bad_request: from and to must lie",
		} {
			token, _, _ := strings.Cut(cause, ":")
			w.wantRefusal(w.Admin("plaza_admin_path", request, nil), api.Token(token), cause)
		}
	}, "ramp.obj", ramp)
}
