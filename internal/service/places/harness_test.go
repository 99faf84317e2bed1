package places_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
	"github.com/nakama-plaza/plaza/streams/interest"
)

type (
	server = plazatest.Server
	player = plazatest.Player
	told   = plazatest.Told
	object = plazatest.JSON
	vec    = interest.Vec
)

// village has a wall from x = -21 m to -20 m, and a portal from x = 9 m to 11 m.
var village = []byte(`{"version": 1, "spaces": [
	{"name": "yard", "bounds": {"min": [-100, -100], "max": [100, 100]}, "spawns": [{"at": [0, 0]}], "props": {"music": "waltz"},
		"blocked": [{"rect": {"min": [-21, -5], "max": [-20, 5]}}],
		"triggers": [{"name": "pond", "rect": {"min": [-2, 10], "max": [2, 12]}}],
		"portals": [{"name": "gate", "rect": {"min": [9, -2], "max": [11, 2]}, "to": "garden", "spawn": "gate"}],
		"stations": [{"name": "duel", "game": "duel", "at": [0, 2], "radius": 4}, {"name": "tag", "game": "tag", "at": [0, -2], "radius": 8}]},
	{"name": "garden", "bounds": {"min": [-20, -20], "max": [20, 20]}, "spawns": [{"name": "gate", "at": [5, 5]}]},
	{"name": "house", "instanced": true, "bounds": {"min": [-5, -5], "max": [5, 5]}, "spawns": [{"at": [1, 1]}]}]}`)

// inVillage runs a test on the whole plugin, with a fake clock.
func inVillage(t *testing.T, config module.Config, test func(*testing.T, *server), settings ...string) {
	synctest.Test(t, func(t *testing.T) {
		config.LayoutJSON = village
		test(t, plazatest.Start(t, config, settings...))
	})
}

func withRules(name string, rules space.Rules) module.Config {
	return module.Config{Spaces: map[string]space.Rules{name: rules}}
}

func enter(s *server, name, where string) *player {
	p := s.Player(name)
	p.Enter(where)
	return p
}

func crowd(s *server, count int) (players []*player) {
	for i := range count {
		players = append(players, enter(s, fmt.Sprint("player", i), "yard"))
	}
	return players
}

func yardOf(s *server) space.Space {
	yard, _ := s.Plaza.Space(space.ID{Name: "yard"})
	return yard
}

func awaitRemoval(p *player, matchID string, token api.Token) {
	p.Await("removal as "+string(token), func(t *told) bool { return t.Removed[matchID].GetToken() == string(token) })
}

func awaitRefusal(p *player, token api.Token) {
	p.Await("the refusal "+string(token), func(t *told) bool {
		return slices.ContainsFunc(t.Refusals, func(r *api.Refusal) bool { return r.GetToken() == string(token) })
	})
}

func wantToken(t *testing.T, err error, token api.Token) {
	t.Helper()
	if plazatest.Token(err) != token {
		t.Fatalf("got %v, want %s", err, token)
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if err != nil {
			t.Fatalf("call %d: %v", i+1, err)
		}
	}
}

// notes is what callbacks write down, from any goroutine.
type notes struct {
	mu    sync.Mutex
	lines []string
}

func (n *notes) add(line string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lines = append(n.lines, line)
	return nil
}

func (n *notes) want(t *testing.T, lines ...string) {
	t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Equal(n.lines, lines) {
		t.Fatalf("\n got %q\nwant %q", n.lines, lines)
	}
}
