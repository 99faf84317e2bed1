package main

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func run(t *testing.T, file string) (report, picture string, verdict error) {
	t.Helper()
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "picture.svg")
	verdict = check(&out, file, path)
	drawn, err := os.ReadFile(path)
	if err == nil {
		err = xml.Unmarshal(drawn, new(struct{}))
	}
	if err != nil {
		t.Fatal(verdict, err)
	}
	return out.String(), string(drawn), verdict
}

func TestTheSampleLevelsAreSound(t *testing.T) {
	for file, want := range map[string]string{
		"layout.json":   `station  "on-the-bridge" at (0, 0, 3), for "duel"`,
		"courtyard.tmx": `layer "Grass": ignored`,
		"bridge.obj":    "there is no spawn point",
	} {
		report, picture, err := run(t, "../../examples/levels/"+file)
		if err != nil || !strings.Contains(report, want) || !strings.Contains(picture, `<path class="walkable"`) {
			t.Errorf("%s: %v\n%s", file, err, report)
		}
	}
}

func TestWhatCannotBeReachedIsNamed(t *testing.T) {
	// In the yard, a wall shuts off all beyond x = 20. The loft is a floor 6 m above another, with no stairs.
	const text = `{"version": 1, "spaces": [
	{"name": "yard", "bounds": {"min": [0, 0], "max": [60, 10]},
	 "blocked": [{"rect": {"min": [20, 0], "max": [20.1, 10]}}, {"rect": {"min": [40, 0], "max": [41, 10]}}],
	 "spawns": [{"at": [1, 1]}, {"name": "<shut & in>", "at": [30, 1]}, {"name": "lobby", "at": [50, 1], "portal_only": true}],
	 "portals": [{"name": "on the wall", "rect": {"min": [19.9, 4], "max": [20, 5]}, "to": "loft"},
	             {"name": "behind the wall", "rect": {"min": [20.15, 7], "max": [21, 8]}, "to": "loft"},
	             {"name": "out of the lobby", "circle": {"at": [55, 5], "radius": 1}, "to": "loft"}],
	 "stations": [{"name": "within reach", "game": "duel", "at": [22, 5]}, {"name": "far", "game": "duel", "at": [30, 5]}]},
	{"name": "loft", "navmesh": "loft.obj", "spawns": [{"at": [1, 1]}],
	 "stations": [{"name": "down", "game": "duel", "at": [2, 2]}, {"name": "up", "game": "duel", "at": [2, 2, 6]}]}]}`
	const loft = "v 0 0 0\nv 9 0 0\nv 0 0 -9\nf 1 2 3\nv 0 6 0\nv 9 6 0\nv 0 6 -9\nf 4 5 6"
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("l.json", []byte(text), 0o600), os.WriteFile("loft.obj", []byte(loft), 0o600)); err != nil {
		t.Fatal(err)
	}
	report, _, err := run(t, "l.json")
	var named []string
	for line := range strings.Lines(report) {
		if _, what, ok := strings.Cut(line, "CANNOT BE REACHED: "); ok {
			named = append(named, what[:strings.Index(what, " at (")])
		}
	}
	if want := `spawn "<shut & in>", portal "behind the wall", station "far", station "up"`; strings.Join(named, ", ") != want || !errors.Is(err, errUnreachable) {
		t.Errorf("got %v, %v\nwant %s", named, err, want)
	}
}
