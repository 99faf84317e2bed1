package layout

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
	"github.com/nakama-plaza/plaza/matches/space"
)

func (s *Space) addSpawn(spawn *Spawn) {
	s.Spawns = append(s.Spawns, spawn)
	if spawn.Name != "" {
		s.spawnsByName[spawn.Name] = append(s.spawnsByName[spawn.Name], spawn)
	}
	if !spawn.PortalOnly {
		s.spawnsByName[""] = append(s.spawnsByName[""], spawn)
	}
}

func (s *Space) canSpawnAt(p space.Vec) bool { return s.Ground.Free(p) && s.PortalOn(p, p) == nil }

// addStarts makes spawn points of tiles. A start that was painted over furniture is no mistake.
func (s *Space) addStarts(starts []tilemap.Start) {
	covered := 0
	for _, start := range starts {
		if at := s.settled(start.At); s.canSpawnAt(at) {
			s.addSpawn(&Spawn{Spot: Spot{Name: strings.TrimSpace(start.Layer), At: at}})
		} else {
			covered++
		}
	}
	if covered > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("ignored %d tiles that are spawn points, since they are in a wall, in a portal or out of bounds", covered))
	}
}

var likeASpawn = regexp.MustCompile(`(?i)spawn|player|start`)

// addAnySpawn takes a marker that is named like a spawn point, or else an open place.
func (s *Space) addAnySpawn() bool {
	var at space.Vec
	var found bool
	if i := slices.IndexFunc(s.Markers, func(m *Marker) bool {
		return likeASpawn.MatchString(m.Name+" "+m.Class) && s.canSpawnAt(s.settled(m.At))
	}); i >= 0 {
		at = s.settled(s.Markers[i].At)
	} else if at, found = s.openPlace(); !found {
		return false
	}
	s.addSpawn(&Spawn{Spot: Spot{At: at, Radius: 1}})
	s.Notes = append(s.Notes, fmt.Sprintf(`there is no spawn point, so players start at (%g, %g); add one, or name yours in "classes"`, at.X, at.Y))
	return true
}

// openPlace returns the middle of a large face, in the part of the level that has the most ground.
func (s *Space) openPlace() (_ space.Vec, found bool) {
	type place struct {
		at   space.Vec
		size float64
	}
	var places []place
	for face := range s.Ground.Walkable() {
		var sum space.Vec
		for _, corner := range face {
			sum = sum.Add(corner)
		}
		at := sum.Scale(1 / float64(len(face)))
		places = append(places, place{space.Vec{X: toCentimetre(at.X), Y: toCentimetre(at.Y), Z: toCentimetre(at.Z)}, plane.Area(face)})
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.size, a.size) })
	var parts []place
	for _, p := range places[:min(len(places), 256)] {
		if i := slices.IndexFunc(parts, func(part place) bool { return s.Ground.Connected(part.at, p.at) }); i >= 0 {
			parts[i].size += p.size
		} else if s.canSpawnAt(p.at) {
			parts = append(parts, p)
		}
	}
	if parts == nil {
		return space.Vec{}, false
	}
	return slices.MaxFunc(parts, func(a, b place) int { return cmp.Compare(a.size, b.size) }).at, true
}
