package layout

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
	"github.com/nakama-plaza/plaza/matches/space"
)

// spaceReader fills in one Space.
type spaceReader struct {
	*parser
	*Space
	node *node
	// level is the space's map, or an empty one.
	level  tilemap.Level
	source ground.Source
	// meshFile and meshLines say where each of the source's faces is written.
	meshFile  string
	meshLines []int
	// blockedNodes has the node of each of Blocked.
	blockedNodes []*node
}

// entries returns the objects of a list that have the right keys, and after them those of the map with a meaning.
func (s *spaceReader) entries(list, meaning string, keys ...string) []*node {
	nodes := slices.Clone(s.list(s.node.get(list), 0, maxListed))
	for i := range s.level.Things {
		if thing := &s.level.Things[i]; thing.Meaning == meaning {
			nodes = append(nodes, nodeFor(thing, keys))
		}
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return !s.object(n, keys...) })
}

// nameIn reads the name of a spawn, a portal or a trigger. In a map those may repeat, as copies do in an editor.
func (s *spaceReader) nameIn(n *node, taken map[string]*node) string {
	if n.thing != nil {
		return s.identifier(n.get("name"))
	}
	return s.uniqueName(n, taken)
}

func (s *spaceReader) readBlocked() {
	for _, n := range s.entries("blocked", tilemap.Blocked, append(slices.Clone(areaKeys), "name")...) {
		name, props := s.identifier(n.get("name")), s.props(n)
		for _, part := range s.areas(n) {
			s.Blocked, s.blockedNodes = append(s.Blocked, &Blocked{Name: name, Area: part, Props: props}), append(s.blockedNodes, n)
		}
	}
}

// readSpot puts the spot on the floor, unless it has a height of its own to keep.
func (s *spaceReader) readSpot(spot *Spot, n *node, name string, radius float64, keepsHeight bool) {
	*spot = Spot{
		Name: name, At: s.point(n.get("at"), 3), Props: s.props(n),
		Radius: s.number(n.get("radius"), radius, 0, maxMetres), Facing: s.number(n.get("facing"), 0, -360, 360),
	}
	s.later(func(*Layout) {
		if !keepsHeight || len(n.get("at").children) < 3 {
			spot.At = s.onFloor(spot.At)
		}
		if !s.Ground.Bounds().Contains(spot.At) {
			s.failAt(n.get("at"), "is outside the bounds of %q", s.Name)
		}
	})
}

func (s *Space) onFloor(p space.Vec) space.Vec {
	if s.Ground.Gravity() {
		if height, ok := s.Ground.Floor(p); ok {
			p.Z = toCentimetre(height)
		}
	}
	return p
}

func (s *spaceReader) readSpawns() {
	names := map[string]*node{}
	for _, n := range s.entries("spawns", tilemap.Spawn, "at!", "name", "radius", "facing", "portal_only") {
		spawn := &Spawn{}
		s.readSpot(&spawn.Spot, n, s.nameIn(n, names), 0, false)
		spawn.PortalOnly = s.flag(n.get("portal_only"))
		s.addSpawn(spawn)
		s.later(func(*Layout) { s.checkSpawn(n.get("at"), spawn.At) })
	}
	s.later(func(*Layout) {
		if s.spawnsByName[""] != nil {
			return
		}
		n := s.node.get("spawns")
		if n == nil {
			n = s.node
		}
		s.failAt(n, "needs a spawn point that is not portal_only")
	})
}

func (s *spaceReader) checkSpawn(n *node, at space.Vec) {
	if !s.Ground.Clear(at, at) {
		if i := slices.IndexFunc(s.Blocked, func(b *Blocked) bool { return b.Contains(at) }); i >= 0 {
			s.failAt(n, "this spawn point is inside the blocked area %s", describe(s.blockedNodes[i]))
		} else {
			s.failAt(n, "this spawn point is inside a tile that blocks, or outside the map's levels")
		}
	} else if s.Ground.Bounds().Contains(at) && !s.Ground.Free(at) {
		s.failAt(n, "this spawn point is not on the navmesh")
	}
	if portal := s.PortalOn(at, at); portal != nil {
		s.failAt(n, "this spawn point is inside the portal %q", portal.Name)
	}
}

func describe(n *node) string {
	if name := n.get("name"); name != nil && n.thing == nil {
		return fmt.Sprintf("%q (%s)", name.value, n.path())
	}
	return n.path()
}

func (s *spaceReader) readPortals() {
	names := map[string]*node{}
	for _, n := range s.entries("portals", tilemap.Portal, append(slices.Clone(areaKeys), "name!", "to!", "spawn", "instance")...) {
		portal := &Portal{Area: s.oneArea(n), Name: s.nameIn(n, names), To: s.identifier(n.get("to")), Spawn: s.identifier(n.get("spawn"))}
		portal.Instance, portal.Props = s.identifier(n.get("instance")), s.props(n)
		s.Portals = append(s.Portals, portal)
		s.later(func(layout *Layout) {
			portal.Target = layout.Space(portal.To)
			switch to := portal.Target; {
			case to == nil:
				s.failAt(n.get("to"), "unknown space %q; the spaces are %s", portal.To, strings.Join(slices.Sorted(maps.Keys(s.spaces)), ", "))
			case portal.Instance != "" && !to.Instanced:
				s.failAt(n.get("instance"), "%q is not instanced", to.Name)
			case to == s.Space && portal.Instance == "":
				s.failAt(n.get("to"), "a portal must lead to another space")
			case !to.HasSpawn(portal.Spawn):
				s.failAt(n.get("spawn"), "%q has no spawn point %q", to.Name, portal.Spawn)
			}
		})
	}
}

func (s *spaceReader) readStations() {
	for _, n := range s.entries("stations", tilemap.Station, "name!", "game!", "at!", "radius", "facing") {
		station := &Station{Space: s.Name}
		s.readSpot(&station.Spot, n, s.uniqueName(n, s.stations), defaultStationRadius, true)
		station.Game = s.identifier(n.get("game"))
		if s.games != nil && !slices.Contains(s.games, station.Game) {
			s.failAt(n.get("game"), "unknown game %q; the games are %s", station.Game, strings.Join(s.games, ", "))
		}
		if station.Radius < 1 {
			s.failAt(n.get("radius"), "must be at least 1")
		}
		s.Stations = append(s.Stations, station)
	}
}

func (s *spaceReader) readTriggers() {
	names := map[string]*node{}
	for _, n := range s.entries("triggers", tilemap.Trigger, append(slices.Clone(areaKeys), "name!")...) {
		s.Triggers = append(s.Triggers, &Trigger{Trigger: space.Trigger{Name: s.nameIn(n, names), Props: s.props(n)}, Area: s.oneArea(n)})
	}
}

func (s *spaceReader) readMarkers() {
	for _, n := range s.entries("markers", "", "at!", "name", "class", "facing") {
		m := &Marker{Name: s.identifier(n.get("name")), Class: s.identifier(n.get("class")), Shape: tilemap.Dot, Props: s.props(n)}
		m.Facing, s.Markers = s.number(n.get("facing"), 0, -360, 360), append(s.Markers, m)
		s.readPlace(&m.At, n.get("at"))
	}
	for _, n := range s.entries("routes", "", "name!", "points!", "loop") {
		m := &Marker{Name: s.identifier(n.get("name")), Class: Route, Shape: tilemap.Polyline, Props: s.props(n)}
		if s.Markers = append(s.Markers, m); s.flag(n.get("loop")) {
			m.Shape = tilemap.Polygon
		}
		points := s.list(n.get("points"), 2, maxRoutePoints)
		m.Points = make([]space.Vec, len(points))
		for i, point := range points {
			s.readPlace(&m.Points[i], point)
		}
		s.later(func(*Layout) { m.At = m.Points[0] })
	}
	for i := range s.level.Things {
		if thing := &s.level.Things[i]; thing.Meaning == tilemap.Marker || thing.Meaning == tilemap.Route {
			s.Markers = append(s.Markers, s.markerFor(thing))
		}
	}
}

// readPlace reads a point, which is on the floor if it has no height.
func (s *spaceReader) readPlace(into *space.Vec, n *node) {
	if *into = s.point(n, 3); len(n.children) == 2 {
		s.later(func(*Layout) { *into = s.onFloor(*into) })
	}
}
