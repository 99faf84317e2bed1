// Package layout reads the layout file, with the maps and navigation meshes that it refers to, and builds the ground of
// each space.
package layout

import (
	"cmp"
	"encoding/json"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Version is the version of the file format.
const Version = 1

// Layout is the content of a layout file. Nothing changes it once it is read.
type Layout struct {
	// Spaces are in the file's order. Players who name no space enter the first.
	Spaces []*Space
	// Hash changes with the file's content, and not with its spacing, line ends or order of keys. It also changes with
	// all that is taken from maps and meshes.
	Hash string
	// JSON is the layout file as plain JSON, without the content of the files that it refers to.
	JSON []byte
	// Files are the paths of all that was read, in Source.Files or on the disk.
	Files []string

	byName map[string]*Space
}

// Space is one connected area.
type Space struct {
	Name string
	// Instanced means that there is a copy of the space for each key that is asked for.
	Instanced bool
	Props     json.RawMessage
	// Min and Max are the corners of the box that avatars stay in.
	Min, Max space.Vec
	// Speed is the top speed of avatars, in metres a second.
	Speed    float64
	CellSize float64
	// Ground is where avatars can be. It has gravity if the space has a map or a navmesh.
	Ground *ground.Ground
	// AgentRadius is how far paths keep from walls.
	AgentRadius float64
	// PixelsPerMetre is the scale of the space's map, or zero if it has none.
	PixelsPerMetre float64
	Spawns         []*Spawn
	// Blocked are the first of Ground.Walls, in the same order. The rest of those come from tiles.
	Blocked  []*Blocked
	Portals  []*Portal
	Triggers []*Trigger
	Stations []*Station
	Markers  []*Marker
	// TriggerAreas finds triggers by their places in Triggers.
	TriggerAreas area.Index
	// Notes say what was ignored or assumed in the space's files.
	Notes []string

	portalAreas area.Index
	// spawnsByName has the ordinary spawns under the empty name.
	spawnsByName map[string][]*Spawn
}

// Spot is a named point with a radius.
type Spot struct {
	Name   string
	At     space.Vec
	Radius float64
	Facing float64
	Props  json.RawMessage
}

// Spawn is where avatars appear, anywhere within its radius.
type Spawn struct {
	Spot
	// PortalOnly keeps it for those who come through a portal that names it.
	PortalOnly bool
}

// Station is where a game is played. Its radius is how near a player must stand to join.
type Station struct {
	Spot
	Space, Game string
}

// Portal leads to a spawn point of another space.
type Portal struct {
	*area.Area
	Name, To string
	// Target is the space that To names.
	Target *Space
	// Spawn is empty for any of that space's ordinary spawn points.
	Spawn string
	// Instance is the key of the instance that it leads to, if it is always the same.
	Instance string
	Props    json.RawMessage
}

// Trigger is an area that reports who enters and leaves it.
type Trigger struct {
	*area.Area
	space.Trigger
}

// Blocked is an area that avatars cannot enter.
type Blocked struct {
	*area.Area
	Name  string
	Props json.RawMessage
}

// Marker is something in a level that Plaza keeps for server code and clients, and does not act on.
type Marker struct {
	// ID is the editor's own, by which properties refer to it.
	ID string
	// Name need not be unique, and may be empty. Class is the editor's, or Route.
	Name, Class string
	// Layer is the name of the map's layer that it is in.
	Layer string
	// At is the point, the middle of a shape, or the start of a polyline.
	At     space.Vec
	Facing float64
	// Shape is "point", "rect", "ellipse", "polygon" or "polyline".
	Shape string
	// Points are the outline, or the line. A point has none.
	Points []space.Vec
	Props  json.RawMessage
}

// Route is the class of a marker whose Points are a way to walk. Unless it is a polyline, it leads back to its start.
const Route = tilemap.Route

// HasSpawn reports whether a portal can name a spawn point. The empty name stands for any.
func (s *Space) HasSpawn(name string) bool { return name == "" || s.spawnsByName[name] != nil }

// InstanceFor returns the instance that a user in one space comes to in another, if they name none: the one with the
// same key, or else their own.
func (s *Space) InstanceFor(userID, fromInstance string) string {
	if !s.Instanced {
		return ""
	}
	return cmp.Or(fromInstance, userID)
}

// Space returns the space with this name, or nil.
func (l *Layout) Space(name string) *Space { return l.byName[name] }
