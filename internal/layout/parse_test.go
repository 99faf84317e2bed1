package layout

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

const sample = `{
  "version": 1,
  "spaces": [
    {
      "name": "café",
      "bounds": {"min": [-20, -20], "max": [20, 20]},
      "spawns": [{"name": "door", "at": [0, 0]}],
      "blocked": [{"name": "bar", "rect": {"min": [5, 5], "max": [9, 9]}}],
      "portals": [{"name": "out", "circle": {"at": [-9, 0], "radius": 1}, "to": "yard", "spawn": "gate"}],
      "stations": [{"name": "table", "game": "duel", "at": [0, 9], "props": {"url": "a//b, ]"}}]
    },
    {"name": "yard", "bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"name": "gate", "at": [1, 1]}]}
  ]
}`

var games = []string{"tag", "duel"}

func parse(t *testing.T, text string) *Layout {
	t.Helper()
	layout, err := Parse("my.json", []byte(text), games)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestAFileAsDesignersSaveItReadsLikeACleanOne(t *testing.T) {
	var content any
	if err := json.Unmarshal([]byte(sample), &content); err != nil {
		t.Fatal(err)
	}
	sortedKeys, _ := json.Marshal(content)
	clean := parse(t, sample)
	for name, text := range map[string]string{
		"byte order mark and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16 LE":                asUTF16(sample, binary.LittleEndian),
		"UTF-16 BE":                asUTF16(sample, binary.BigEndian),
		"other key order":          string(sortedKeys),
		"comments":                 "// My \"town\"\n" + strings.Replace(sample, `"spaces"`, `/* two, ] */ "spaces"`, 1),
		"trailing commas":          strings.Replace(sample, "]}]}\n", "],},],},\n", 1),
		"no-break spaces":          strings.ReplaceAll(sample, "  ", "\u00a0\u00a0"),
		"decimal points":           strings.NewReplacer(`"version": 1`, `"version": 1.0`, "[0, 9]", "[0.0, 9e0]").Replace(sample),
	} {
		got := parse(t, text)
		station := got.Space("café").Stations[0]
		if got.Hash != clean.Hash || station.At.Y != 9 || !strings.Contains(string(station.Props), `"a//b, ]"`) {
			t.Errorf("%s: hash %s, station %+v", name, got.Hash, station)
		}
	}
	if moved := parse(t, strings.Replace(sample, "[0, 9]", "[0, 8]", 1)); moved.Hash == clean.Hash {
		t.Error("the hash ignores a change")
	}
}

func TestAMistakeIsNamedWithItsPlaceAndCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"blocked"`, `"bloked"`, `my.json:8:7: spaces[0].bloked: unknown key "bloked"; the keys here are name, bounds,`},
		{`"duel"`, `"chess"`, `my.json:10:38: spaces[0].stations[0].game: unknown game "chess"; the games are tag, duel`},
		{`"at": [0, 0]`, `"at": [6, 6]`, `my.json:7:35: spaces[0].spawns[0].at: this spawn point is inside the blocked area "bar"`},
		{`"at": [0, 0]`, `"at": [-9, 0]`, `inside the portal "out"`},
		{`"at": [0, 0]`, `"at": [0, 21]`, `outside the bounds of "café"`},
		{`"at": [0, 0]`, `"at": [0, 1e999]`, `at[1]: is 1e999, and must be from`},
		{`"at": [0, 0]`, `"at": [0, NaN]`, `my.json:7:45: not valid JSON`},
		{`"at": [0, 0]`, `"at": [0, "1"]`, `must be a number`},
		{`"at": [0, 0]`, `"at": {"x": 0, "y": 0}`, `must be a point`},
		{`"at": [0, 0]`, `"at": [0, 0], "at": [1, 1]`, `appears twice`},
		{`"at": [0, 0]`, `"at": [0, 0], "portal_only": true`, `needs a spawn point`},
		{`, "at": [0, 0]`, ``, `spawns[0]: "at" is missing`},
		{`"to": "yard"`, `"to": "yrad"`, `unknown space "yrad"; the spaces are café, yard`},
		{`"spawn": "gate"`, `"spawn": "door"`, `"yard" has no spawn point "door"`},
		{`"name": "yard"`, `"name": "café"`, `already the name of spaces[0]`},
		{`"min": [5, 5]`, `"min": [9, 5]`, `min must be less than max`},
		{`"name": "bar",`, `"name": "bar", "height": [3, 0],`, `with the floor lower`},
		{`"name": "bar",`, `"name": "bar", "polygon": [],`, `exactly one of`},
		{`"version": 1,`, `"version": 2, "weather": [],`, `reads version 1, and the file has version 2`},
		{`"a//b, ]"`, `1e999`, `my.json:10:`},
		{`"bar"`, `“bar”`, `my.json:8:28: not valid JSON: '“' (U+201C)`},
		{`café`, "caf\xe9", `my.json:5:19: this is not UTF-8`},
		{sample, " \n", `the file is empty`},
		{sample, "[]", `must be an object`},
	} {
		_, err := Parse("my.json", []byte(strings.Replace(sample, c.old, c.new, 1)), games)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("with %s\n got %v\nwant %s", c.new, err, c.want)
		}
	}
}

func TestTheTownHasSeveralStationsOfEachGameOnOpenGround(t *testing.T) {
	layout, err := Load("", games)
	if err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	for _, s := range layout.Spaces {
		for _, station := range s.Stations {
			count[s.Name+" "+station.Game]++
			// Tag uses the whole square around its station.
			for x := -station.Radius; x <= station.Radius; x++ {
				from, to := station.At, station.At
				from.X, to.X, from.Y, to.Y = from.X+x, to.X+x, from.Y-station.Radius, to.Y+station.Radius
				if !s.Ground.Bounds().Contains(from) || !s.Ground.Bounds().Contains(to) || !s.Ground.Clear(from, to) {
					t.Errorf("%s is obstructed from %v to %v", station.Name, from, to)
				}
			}
		}
	}
	if layout.Spaces[0].Name != "town" || count["town tag"] < 3 || count["town duel"] < 3 {
		t.Errorf("stations: %v", count)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		layout, err := Parse("my.json", data, games)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "my.json:") {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		for _, s := range layout.Spaces {
			if !s.Ground.Free(s.Spawns[0].At) {
				t.Fatal("accepted a spawn point that is not free")
			}
		}
	})
}

func TestPortalsIntoInstances(t *testing.T) {
	const file = `{"version": 1, "spaces": [
		{"name": "road", "bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"at": [1, 1]}],
		 "portals": [{"name": "door", "circle": {"at": [5, 5], "radius": 1}, "to": "hall", "instance": "guild"}]},
		{"name": "hall", "instanced": true, "bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"at": [1, 1]}]}]}`
	plan, err := Parse("file", []byte(file), nil)
	if err != nil {
		t.Fatal(err)
	}
	door := plan.Spaces[0].Portals[0]
	if got := []string{door.Instance, door.Target.InstanceFor("ada", ""), door.Target.InstanceFor("ada", "ben"), plan.Spaces[0].InstanceFor("ada", "ben")}; !slices.Equal(got, []string{"guild", "ada", "ben", ""}) {
		t.Fatal(got)
	}
	if _, err := Parse("file", []byte(strings.Replace(file, "true", "false", 1)), nil); !strings.Contains(fmt.Sprint(err), `instance: "hall" is not instanced`) {
		t.Fatal(err)
	}
}

func TestCommentsAndNoBreakSpacesMoveNothing(t *testing.T) {
	_, err := Parse("my.json", []byte("/* é \" */\u00a0{\"version\": 1,\u00a0oops}"), nil)
	if want := "my.json:1:26: not valid JSON"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
	spaced := parse(t, strings.Replace(sample, `"a//b, ]"`, "\"a\u00a0b\",\u00a0", 1))
	if props := string(spaced.Space("café").Stations[0].Props); !strings.Contains(props, "\"a\u00a0b\"") {
		t.Errorf("the props are %s", props)
	}
}
