package places_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

// withReloads runs a test on a layout of a yard and a shed. reload changes to one of the spaces that it names, of which
// a name that ends in "*" is instanced.
func withReloads(t *testing.T, rules space.Rules, test func(t *testing.T, s *server, reload func(names ...string) error)) {
	path := filepath.Join(t.TempDir(), "level.json")
	save := func(names ...string) error {
		var spaces []string
		for _, name := range names {
			name = strings.Replace(`"`+name+`"`, `*"`, `", "instanced": true`, 1)
			spaces = append(spaces, `{"name": `+name+`, "bounds": {"min": [-9, -9], "max": [9, 9]}, "spawns": [{"at": [0, 0]}]}`)
		}
		return os.WriteFile(path, []byte(`{"version": 1, "spaces": [`+strings.Join(spaces, ",")+`]}`), 0o600)
	}
	must(t, save("yard", "shed"))
	synctest.Test(t, func(t *testing.T) {
		s := plazatest.Start(t, module.Config{Layout: path, Spaces: map[string]space.Rules{"*": rules}})
		test(t, s, func(names ...string) error {
			must(t, save(names...))
			return s.Admin("plaza_admin_reload", object{"layout": true}, nil)
		})
	})
}

func isDone(s space.Space) bool {
	select {
	case <-s.Done():
		return true
	case <-time.After(10 * time.Second):
		return false
	}
}

func TestASpaceThatIsGoneClosesOnceEmptyAndCanComeBack(t *testing.T) {
	var opened notes
	withReloads(t, space.Rules{Open: func(_ context.Context, s space.Space) error {
		_ = opened.add(s.ID().Name)
		return s.AddObstacles(box("crate", 2, -9, 3, 9))
	}}, func(t *testing.T, s *server, reload func(...string) error) {
		ada, bob := enter(s, "ada", "shed"), s.Player("bob")
		shed, _ := s.Plaza.Space(space.ID{Name: "shed"})
		must(t, reload("yard"))
		wantToken(t, bob.Call("plaza_enter", object{"space": "shed"}, nil), api.NotFound)
		must(t, reload("shed", "yard"))
		ada.Await("word of the level", func(t *told) bool { return len(t.Levels) == 1 })
		if ada.Enter("yard"); isDone(shed) || shed.Trace(space.Vec{}, space.Vec{X: 5}).X > 2 {
			t.Fatal("the shed has closed although it came back, or has lost its crate")
		}
		must(t, reload("yard", "shed*"))
		if !isDone(shed) || bob.Enter("shed").Instance != bob.ID {
			t.Fatal("the old shed still runs, or the new one has no instances")
		}
		must(t, reload("yard", "shed"))
		if ada.Enter("shed").Instance != "" || len(bob.Told().Removed) > 0 {
			t.Fatal("the shed still has instances, or one of them was emptied")
		}
		opened.want(t, "yard", "shed", "shed")
	})
}

func TestSpacesThatARefusedLayoutOpenedAreClosedAgain(t *testing.T) {
	var porch space.Space
	withReloads(t, space.Rules{Open: func(_ context.Context, s space.Space) error {
		switch s.ID().Name {
		case "porch":
			porch = s
		case "cellar":
			return api.Forbidden.Errorf("no cellars")
		}
		return nil
	}}, func(t *testing.T, s *server, reload func(...string) error) {
		shed, _ := s.Plaza.Space(space.ID{Name: "shed"})
		if reload("yard", "porch", "cellar") == nil || !isDone(porch) || isDone(shed) {
			t.Fatal("the layout was taken, or a part of it")
		}
		must(t, reload("yard", "porch"))
		enter(s, "ada", "porch").WalkTo(100, 0)
	})
}
