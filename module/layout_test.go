package module

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestALevelMayBeEmbeddedAndASettingOverridesIt(t *testing.T) {
	const text = `{"version": 1, "spaces": [{"name": "embedded", "navmesh": "levels/floor.obj", "spawns": [{"at": [1, 1]}]}]}`
	const floor = "v 0 0 0\nv 9 0 0\nv 0 0 -9\nf 1 2 3\n"
	embedded := fstest.MapFS{"layout.json": {Data: []byte(text)}, "levels/floor.obj": {Data: []byte(floor)}}
	onDisk := filepath.Join(t.TempDir(), "mounted.obj")
	if err := os.WriteFile(onDisk, []byte(floor), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		config        Config
		setting, want string
	}{
		{Config{LayoutFS: embedded, Layout: "./layout.json"}, "", "embedded"},
		{Config{LayoutFS: embedded, LayoutJSON: []byte(text)}, "", "embedded"},
		{Config{LayoutFS: embedded, Layout: "layout.json"}, onDisk, "mounted"},
	} {
		if err := c.config.readSettings(map[string]string{"PLAZA_LAYOUT": c.setting}); err != nil {
			t.Fatal(err)
		}
		if plan, _, err := c.config.loadLayout(nil); err != nil || plan.Spaces[0].Name != c.want {
			t.Errorf("got %v, %v; want the space %s", plan, err, c.want)
		}
	}
	if _, _, err := (&Config{LayoutFS: embedded}).loadLayout(nil); err == nil || !strings.Contains(err.Error(), "must name a file") {
		t.Errorf("files with no name gave %v", err)
	}
}

func TestInstancesThatCouldNotBeHiddenAreRefused(t *testing.T) {
	unhidden := errors.New("another module has the hook")
	for instanced, want := range map[string]error{"false": nil, "true": unhidden} {
		config := Config{LayoutJSON: []byte(`{"version": 1, "spaces": [{"name": "a", "instanced": ` + instanced + `,
			"bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"at": [1, 1]}]}]}`)}
		if _, _, err := config.layoutLoader(nil, unhidden)(); !errors.Is(err, want) {
			t.Errorf("with instanced %s, got %v", instanced, err)
		}
	}
}
