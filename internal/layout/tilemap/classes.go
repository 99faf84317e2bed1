package tilemap

import (
	"slices"
	"strings"
)

// What a name in a map can mean.
const (
	Spawn   = "spawn"
	Blocked = "blocked"
	Portal  = "portal"
	Trigger = "trigger"
	Station = "station"
	Route   = "route"
	Marker  = "marker"
	Ignore  = "ignore"
)

// Meanings lists them. The first six are also the classes that need no mapping.
var Meanings = []string{Spawn, Blocked, Portal, Trigger, Station, Route, Marker, Ignore}

// classes looks up meanings, and remembers which of the studio's names were met.
type classes struct {
	given map[string]string
	met   map[string]bool
}

// mapped returns what the studio says that the first known of some names means.
func (c classes) mapped(names ...string) (meaning string) {
	for _, name := range slices.Backward(names) {
		if name = Fold(name); c.given[name] != "" {
			meaning, c.met[name] = c.given[name], true
		}
	}
	return meaning
}

// Fold returns the one spelling of a name in which it is compared.
func Fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// builtIn returns the meaning of the first class that has one with no mapping.
func builtIn(classes ...string) string {
	for _, class := range classes {
		if class = Fold(class); slices.Contains(Meanings[:6], class) {
			return class
		}
	}
	return ""
}

// ofLayer returns the meaning of a layer, or else of the nearest group round it that has one. All in an ignored group is
// ignored.
func (c classes) ofLayer(l *Layer, ofTiles bool) string {
	if l == nil {
		return ""
	}
	outer, own := c.ofLayer(l.Group, ofTiles), c.mapped(l.Name, l.Class)
	switch name := Fold(l.Name); {
	case outer == Ignore:
		return Ignore
	case own != "":
		return own
	case builtIn(l.Class) != "":
		return builtIn(l.Class)
	case ofTiles && (name == "collision" || name == "collisions"):
		return Blocked
	case ofTiles && name == "start":
		return Spawn
	}
	return outer
}
