package layout

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Defaults, in metres.
const (
	defaultSpeed         = 6
	defaultCellSize      = 32
	defaultStationRadius = 5
	defaultAgentRadius   = 0.25
)

// parser builds a Layout from a document.
type parser struct {
	*document
	files *files.Set
	games []string
	// bare means that the document stands for a map or a mesh that was named in place of a layout.
	bare             bool
	spaces, stations map[string]*node
	// taken hashes what is taken from other files.
	taken hash.Hash
	// builds make the ground of each space, and crossChecks compare one part with another. Each runs only if all before
	// it went well, so that no mistake is reported a second time through its effects.
	builds      []func()
	crossChecks []func(*Layout)
}

// layout reads the text of a layout file. An error has a line for each mistake, with its place and its cause.
func (p *parser) layout(name string, data []byte) (*Layout, error) {
	document, root := readDocument(name, data)
	p.document, p.spaces, p.stations, p.taken = document, map[string]*node{}, map[string]*node{}, sha256.New()
	layout := &Layout{byName: map[string]*Space{}}
	if root != nil && p.knownVersion(root) && p.object(root, "version!", "spaces!", "$schema") {
		for _, n := range p.list(root.get("spaces"), 1, maxListed) {
			if s := p.space(n); s != nil {
				layout.Spaces, layout.byName[s.Name] = append(layout.Spaces, s), s
			}
		}
	}
	if len(p.problems) == 0 {
		for _, build := range p.builds {
			build()
		}
	}
	if len(p.problems) == 0 {
		for _, check := range p.crossChecks {
			check(layout)
		}
		layout.JSON = p.canonical(root)
		content := layout.JSON
		if len(p.files.Names()) > 0 {
			content = p.taken.Sum(slices.Clip(content))
		}
		layout.Hash = fmt.Sprintf("%.8x", sha256.Sum256(content))
	}
	return layout, errors.Join(p.problems...)
}

// knownVersion comes before all other checks: the keys of a newer format are not mistakes.
func (p *parser) knownVersion(root *node) bool {
	n := root.get("version")
	if version := p.number(n, Version, 1, 1e9); version != Version {
		p.failAt(n, "this Plaza reads version %d, and the file has version %g", Version, version)
		return false
	}
	return true
}

func (p *parser) space(n *node) *Space {
	bounds, spawns := "bounds!", "spawns!"
	if n.get("navmesh") != nil {
		bounds = "bounds"
	}
	if !p.object(n, "name!", bounds, spawns, "instanced", "height", "speed", "cell_size", "blocked", "portals", "triggers", "stations",
		"navmesh", "agent_radius") {
		return nil
	}
	s := &Space{
		Name:         p.uniqueName(n, p.spaces),
		Instanced:    p.flag(n.get("instanced")),
		Props:        p.props(n),
		Speed:        p.number(n.get("speed"), defaultSpeed, 0.1, 200),
		CellSize:     p.number(n.get("cell_size"), defaultCellSize, 8, 1000),
		AgentRadius:  p.number(n.get("agent_radius"), defaultAgentRadius, 0, ground.MaxRadius),
		spawnsByName: map[string][]*Spawn{},
	}
	l := &level{Source: ground.Source{Radius: s.AgentRadius}}
	if n.get("bounds") != nil {
		l.Min, l.Max = p.rect(n.get("bounds"))
		l.Min.Z, l.Max.Z = p.height(n.get("height"))
	}
	p.readNavmesh(s, l, n.get("navmesh"))
	p.builds = append(p.builds, func() { p.build(s, l, n) })

	blocked := p.objects(n.get("blocked"), append(slices.Clone(areaKeys), "name")...)
	for _, n := range blocked {
		s.Blocked = append(s.Blocked, &Blocked{Name: p.identifier(n.get("name")), Area: p.area(n), Props: p.props(n)})
	}
	p.readSpawns(s, n.get("spawns"), blocked)
	p.readPortals(s, n.get("portals"))
	p.readStations(s, n.get("stations"))
	triggers := map[string]*node{}
	for _, n := range p.objects(n.get("triggers"), append(slices.Clone(areaKeys), "name!")...) {
		s.Triggers = append(s.Triggers, &Trigger{Trigger: space.Trigger{Name: p.uniqueName(n, triggers), Props: p.props(n)}, Area: p.area(n)})
	}
	return s
}

// objects returns the entries of a list that are objects with the right keys.
func (p *parser) objects(list *node, keys ...string) []*node {
	return slices.DeleteFunc(slices.Clone(p.list(list, 0, maxListed)), func(n *node) bool { return !p.object(n, keys...) })
}

func (p *parser) spot(spot *Spot, s *Space, n *node, names map[string]*node, radius float64) {
	*spot = Spot{
		Name: p.uniqueName(n, names), At: p.point(n.get("at"), 3),
		Radius: p.number(n.get("radius"), radius, 0, maxMetres), Facing: p.number(n.get("facing"), 0, -360, 360), Props: p.props(n),
	}
	p.later(func(*Layout) {
		if height, ok := s.Ground.Floor(spot.At); ok && s.Ground.Gravity() {
			spot.At.Z = toCentimetre(height)
		}
		if !s.InBounds(spot.At) {
			p.failAt(n.get("at"), "is outside the bounds of %q", s.Name)
		}
	})
}

func (p *parser) later(check func(*Layout)) { p.crossChecks = append(p.crossChecks, check) }

func (p *parser) readSpawns(s *Space, list *node, blocked []*node) {
	names := map[string]*node{}
	for _, n := range p.objects(list, "at!", "name", "radius", "facing", "portal_only") {
		spawn := &Spawn{}
		p.spot(&spawn.Spot, s, n, names, 0)
		spawn.PortalOnly = p.flag(n.get("portal_only"))
		s.addSpawn(spawn)
		p.later(func(*Layout) {
			if i := slices.IndexFunc(s.Blocked, func(a *Blocked) bool { return a.Contains(spawn.At) }); i >= 0 {
				p.failAt(n.get("at"), "this spawn point is inside the blocked area %s", describe(blocked[i]))
			}
			if portal := s.PortalOn(spawn.At, spawn.At); portal != nil {
				p.failAt(n.get("at"), "this spawn point is inside the portal %q", portal.Name)
			}
		})
	}
	p.later(func(*Layout) {
		if !slices.ContainsFunc(s.Spawns, func(spawn *Spawn) bool { return !spawn.PortalOnly }) {
			p.failAt(list, "needs a spawn point that is not portal_only")
		}
	})
}

func (s *Space) addSpawn(spawn *Spawn) {
	s.Spawns = append(s.Spawns, spawn)
	if spawn.Name != "" {
		s.spawnsByName[spawn.Name] = append(s.spawnsByName[spawn.Name], spawn)
	}
	if !spawn.PortalOnly {
		s.spawnsByName[""] = append(s.spawnsByName[""], spawn)
	}
}

func (p *parser) readPortals(s *Space, list *node) {
	names := map[string]*node{}
	for _, n := range p.objects(list, append(slices.Clone(areaKeys), "name!", "to!", "spawn", "instance")...) {
		portal := &Portal{Area: p.area(n), Name: p.uniqueName(n, names), To: p.identifier(n.get("to")), Spawn: p.identifier(n.get("spawn"))}
		portal.Instance, portal.Props = p.identifier(n.get("instance")), p.props(n)
		s.Portals = append(s.Portals, portal)
		p.later(func(layout *Layout) {
			portal.Target = layout.Space(portal.To)
			switch to := portal.Target; {
			case to == nil:
				p.failAt(n.get("to"), "unknown space %q; the spaces are %s", portal.To, strings.Join(slices.Sorted(maps.Keys(p.spaces)), ", "))
			case portal.Instance != "" && !to.Instanced:
				p.failAt(n.get("instance"), "%q is not instanced", to.Name)
			case to == s && portal.Instance == "":
				p.failAt(n.get("to"), "a portal must lead to another space")
			case !to.HasSpawn(portal.Spawn):
				p.failAt(n.get("spawn"), "%q has no spawn point %q", to.Name, portal.Spawn)
			}
		})
	}
}

func (p *parser) readStations(s *Space, list *node) {
	for _, n := range p.objects(list, "name!", "game!", "at!", "radius", "facing") {
		station := &Station{Space: s.Name}
		p.spot(&station.Spot, s, n, p.stations, defaultStationRadius)
		station.Game = p.identifier(n.get("game"))
		if p.games != nil && !slices.Contains(p.games, station.Game) {
			p.failAt(n.get("game"), "unknown game %q; the games are %s", station.Game, strings.Join(p.games, ", "))
		}
		if station.Radius < 1 {
			p.failAt(n.get("radius"), "must be at least 1")
		}
		s.Stations = append(s.Stations, station)
	}
}

func (p *parser) props(n *node) json.RawMessage {
	if props := n.get("props"); props != nil {
		return bytes.Clone(p.text[props.valueStart:props.end])
	}
	return nil
}

func describe(n *node) string {
	if name := n.get("name"); name != nil {
		return fmt.Sprintf("%q (%s)", name.value, n.path)
	}
	return n.path
}

// canonical returns the file with its keys sorted, its spacing removed and each number in one spelling.
func (p *parser) canonical(root *node) []byte {
	var content any
	err := json.Unmarshal(p.text, &content)
	canonical, _ := json.Marshal(content) // What was just decoded can be encoded.
	if tooLarge, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		p.fail(int(tooLarge.Offset)-1, "%s is too large", tooLarge.Value)
	} else if err != nil {
		p.failAt(root, "%v", err)
	}
	return canonical
}
