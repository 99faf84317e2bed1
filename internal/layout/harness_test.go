package layout

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/nakama-plaza/plaza/matches/space"
)

// folder holds files by their paths.
type folder map[string]string

func (f folder) load(path string) (*Layout, error) {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return Source{Files: fsys, Path: path}.Load(games)
}

func (f folder) mustLoad(t testing.TB, path string) *Layout {
	t.Helper()
	layout, err := f.load(path)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func (f folder) space(t testing.TB, path string) *Space { return f.mustLoad(t, path).Spaces[0] }

func (f folder) refuses(t *testing.T, path, want string) {
	t.Helper()
	if _, err := f.load(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("\n got %v\nwant %s", err, want)
	}
}

// with returns a layout of one space with these keys.
func with(keys string) string { return `{"version": 1, "spaces": [{"name": "s", ` + keys + `}]}` }

// wantPicture compares the walls with a picture of square cells, of which the first is at the space's top left corner.
func wantPicture(t *testing.T, s *Space, cell float64, rows ...string) {
	t.Helper()
	var got []string
	for y := s.Max.Y - cell/2; y > s.Min.Y; y -= cell {
		row := ""
		for x := s.Min.X + cell/2; x < s.Max.X; x += cell {
			row += map[bool]string{true: ".", false: "#"}[s.Ground.Free(space.Vec{X: x, Y: y})]
		}
		got = append(got, row)
	}
	if strings.Join(got, "\n") != strings.Join(rows, "\n") {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(rows, "\n"))
	}
}

// wantText compares values as fmt prints them.
func wantText(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("\n got %s\nwant %s", text, want)
	}
}

// fuzzFile loads any bytes as the named file, among some sound ones.
func fuzzFile(f *testing.F, name string, others folder, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		others[name] = text
		layout, err := others.load(name)
		if err != nil {
			if !strings.HasPrefix(err.Error(), name+":") && !strings.Contains(err.Error(), ".ldtkl:") && !strings.Contains(err.Error(), ".tsx:") {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		for _, spawn := range layout.Spaces[0].Spawns {
			if !layout.Spaces[0].Ground.Free(spawn.At) {
				t.Fatalf("the spawn point %v is not free", spawn.At)
			}
		}
	})
}
