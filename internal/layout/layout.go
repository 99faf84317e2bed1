// Package layout reads the layout file, and answers where in a space one can stand and walk.
package layout

import (
	"cmp"
	_ "embed" // for the default town
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/nakama-plaza/plaza/matches/space"
)

// Version is the version of the file format.
const Version = 1

const maxFileBytes = 16 << 20

//go:embed town.json
var town []byte

// Layout is the content of a layout file. Nothing changes it once it is read.
type Layout struct {
	// Spaces are in the file's order. Players who name no space enter the first.
	Spaces []*Space
	// Hash changes with the file's content, and not with its spacing, line ends or order of keys.
	Hash string
	// JSON is that content as plain JSON, for a client to read.
	JSON []byte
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
	Spawns   []*Spawn
	Blocked  []*Area
	Portals  []*Portal
	Triggers []*Trigger
	Stations []*Station
}

// Spot is a named point with a radius.
type Spot struct {
	Name   string
	At     space.Vec
	Radius float64
	Facing float64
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
	Props       json.RawMessage
}

// Portal leads to a spawn point of another space.
type Portal struct {
	*Area
	Name, To string
	// Target is the space that To names.
	Target *Space
	// Spawn is empty for any of that space's ordinary spawn points.
	Spawn string
	// Instance is the key of the instance that it leads to, if it is always the same.
	Instance string
}

// Trigger is an area that reports who enters and leaves it.
type Trigger struct {
	*Area
	space.Trigger
}

// Load reads a layout file, or the default town if path is empty. games are the names that stations may use;
// nil allows any.
func Load(path string, games []string) (*Layout, error) {
	if path == "" {
		return Parse("the default town", town, games)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileBytes>>20)
	}
	return Parse(path, data, games)
}

// HasSpawn reports whether a portal can name a spawn point. The empty name stands for any.
func (s *Space) HasSpawn(name string) bool {
	return name == "" || slices.ContainsFunc(s.Spawns, func(spawn *Spawn) bool { return spawn.Name == name })
}

// InstanceFor returns the instance that a user in one space comes to in another, if they name none: the one with the
// same key, or else their own.
func (s *Space) InstanceFor(userID, fromInstance string) string {
	if !s.Instanced {
		return ""
	}
	return cmp.Or(fromInstance, userID)
}

// Space returns the space with this name, or nil.
func (l *Layout) Space(name string) *Space {
	for _, s := range l.Spaces {
		if s.Name == name {
			return s
		}
	}
	return nil
}
