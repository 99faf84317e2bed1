package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// How far outside its radius, and how far above or below it, a station takes a player.
const (
	stationSlack  = 1
	stationHeight = 2.5
)

// survey is what can be walked to in a space, from the point where its players start.
type survey struct {
	*layout.Space
	reached, cutOff [][]space.Vec
	unreachable     []problem
	intricate       bool
}

type problem struct {
	what string
	at   space.Vec
}

func surveyOf(s *layout.Space) survey {
	found := survey{Space: s}
	start := s.Spawns[slices.IndexFunc(s.Spawns, func(spawn *layout.Spawn) bool { return !spawn.PortalOnly })].At
	if _, err := s.Ground.Path(start, start); errors.Is(err, ground.ErrTooIntricate) {
		found.intricate = true
		return found
	}
	// One who comes through a portal may be in a part that is shut off on purpose, so long as there is a way on from it.
	starts := []space.Vec{start}
	connected := func(p space.Vec) bool {
		return slices.ContainsFunc(starts, func(from space.Vec) bool { return s.Ground.Connected(from, p) })
	}
	var apart []*layout.Spawn
	for _, spawn := range s.Spawns {
		if !s.Ground.Connected(start, spawn.At) {
			apart = append(apart, spawn)
		}
	}
	for _, spawn := range apart {
		if !spawn.PortalOnly {
			found.unreachable = append(found.unreachable, problem{fmt.Sprintf("spawn %q", spawn.Name), spawn.At})
			continue
		}
		part := slices.DeleteFunc(slices.Collect(s.Ground.Walkable()), func(face []space.Vec) bool { return !s.Ground.Connected(spawn.At, middle(face)) })
		if !slices.ContainsFunc(s.Portals, func(p *layout.Portal) bool { return touches(part, p.Area, s) }) {
			found.unreachable = append(found.unreachable, problem{fmt.Sprintf("spawn %q", spawn.Name), spawn.At})
		} else if !connected(spawn.At) {
			starts = append(starts, spawn.At)
		}
	}
	for face := range s.Ground.Walkable() {
		if connected(middle(face)) {
			found.reached = append(found.reached, face)
		} else {
			found.cutOff = append(found.cutOff, face)
		}
	}
	for _, portal := range s.Portals {
		if !touches(found.reached, portal.Area, s) {
			found.unreachable = append(found.unreachable, problem{fmt.Sprintf("portal %q", portal.Name), middle(portal.Corners())})
		}
	}
	for _, station := range s.Stations {
		if !slices.ContainsFunc(found.reached, func(face []space.Vec) bool { return serves(station, face, s.Ground.Gravity()) }) {
			found.unreachable = append(found.unreachable, problem{fmt.Sprintf("station %q", station.Name), station.At})
		}
	}
	return found
}

func middle(corners []space.Vec) (sum space.Vec) {
	for _, corner := range corners {
		sum = sum.Add(corner)
	}
	return sum.Scale(1 / float64(len(corners)))
}

// nearest returns the point of a flat, convex face that is nearest to a point, as seen from above.
func nearest(face []space.Vec, p space.Vec) space.Vec {
	best, inside := face[0], true
	var normal space.Vec
	for i, from := range face {
		to := face[(i+1)%len(face)]
		way := to.Sub(from)
		on := plane.Between(from, to, plane.Fraction(p, from, to))
		if plane.Distance(on, p) < plane.Distance(best, p) {
			best = on
		}
		inside = inside && plane.Cross(way, p.Sub(from)) >= 0
		normal = normal.Add(space.Vec{X: -way.Y * (from.Z + to.Z), Y: -way.Z * (from.X + to.X), Z: -way.X * (from.Y + to.Y)})
	}
	if !inside || normal.Z == 0 {
		return best
	}
	return space.Vec{X: p.X, Y: p.Y, Z: face[0].Z - plane.Dot(normal, p.Sub(face[0]))/normal.Z}
}

func serves(station *layout.Station, face []space.Vec, gravity bool) bool {
	at := nearest(face, station.At)
	return plane.Distance(at, station.At) <= station.Radius+stationSlack && (!gravity || math.Abs(at.Z-station.At.Z) <= stationHeight)
}

// touches reports whether someone on one of the faces can step into an area. Faces keep the radius from walls, and an
// avatar need not.
func touches(faces [][]space.Vec, a *area.Area, s *layout.Space) bool {
	floor, ceiling := a.Heights()
	atHeight := func(p space.Vec) space.Vec {
		if !s.Ground.Gravity() {
			p.Z = min(max(p.Z, floor), ceiling-0.01)
		}
		return p
	}
	return slices.ContainsFunc(faces, func(face []space.Vec) bool {
		for i, from := range face {
			if _, hit := a.Hit(atHeight(from), atHeight(face[(i+1)%len(face)])); hit {
				return true
			}
		}
		return slices.ContainsFunc(append(slices.Clip(a.Corners()), middle(a.Corners())), func(corner space.Vec) bool {
			from := atHeight(nearest(face, corner))
			if corner.Z = from.Z; plane.Distance(from, corner) > 2*s.AgentRadius+0.05 {
				return false
			}
			fraction, hit := a.Hit(from, corner)
			return hit && s.Ground.Clear(from, plane.Between(from, corner, fraction))
		})
	})
}

func areaOf(faces [][]space.Vec) (sum float64) {
	for _, face := range faces {
		sum += plane.Area(face)
	}
	return sum
}

func (s survey) print(out io.Writer) {
	line := func(format string, args ...any) { fmt.Fprintf(out, "  "+format+"\n", args...) }
	fmt.Fprintf(out, "Space %q, from %s to %s\n", s.Name, position(space.Vec{X: s.Min.X, Y: s.Min.Y}), position(space.Vec{X: s.Max.X, Y: s.Max.Y}))
	line("ground   %.0f m² that players reach, %.0f m² cut off; %d walls, %d faces of a navmesh",
		areaOf(s.reached), areaOf(s.cutOff), len(s.Ground.Walls()), len(slices.Collect(s.Ground.Faces())))
	for _, spawn := range s.Spawns {
		line("spawn    %q at %s", spawn.Name, position(spawn.At))
	}
	for _, portal := range s.Portals {
		line("portal   %q at %s, to %q", portal.Name, position(middle(portal.Corners())), portal.To)
	}
	for _, station := range s.Stations {
		line("station  %q at %s, for %q", station.Name, position(station.At), station.Game)
	}
	for _, trigger := range s.Triggers {
		line("trigger  %q at %s", trigger.Name, position(middle(trigger.Corners())))
	}
	for _, m := range s.Markers {
		about := fmt.Sprintf("%q at %s, %s", m.Name, position(m.At), m.Shape)
		if m.Class == layout.Route {
			line("route    %s of %d points", about, len(m.Points))
		} else if len(m.Props) > 0 {
			line("marker   %s, class %q, %.100s", about, m.Class, m.Props)
		} else {
			line("marker   %s, class %q", about, m.Class)
		}
	}
	for _, note := range s.Notes {
		line("note     %s", note)
	}
	if s.intricate {
		line("note     the walls are too intricate to find paths among, so what can be reached was not checked")
	}
	for _, p := range s.unreachable {
		line("CANNOT BE REACHED: %s at %s", p.what, position(p.at))
	}
}

func position(p space.Vec) string {
	round := func(metres float64) float64 { return 0 + math.Round(metres*100)/100 }
	if round(p.Z) == 0 {
		return fmt.Sprintf("(%g, %g)", round(p.X), round(p.Y))
	}
	return fmt.Sprintf("(%g, %g, %g)", round(p.X), round(p.Y), round(p.Z))
}
