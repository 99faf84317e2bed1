package layout

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Limits of a layout.
const (
	maxMetres = tilemap.MaxMetres
	// MaxNameBytes is the limit of each name in a layout.
	MaxNameBytes   = 64
	maxListed      = 10_000
	maxCorners     = 256
	maxRoutePoints = 1024
)

// circleCorners make a circle a polygon that lies inside it by under 1% of its radius.
const circleCorners = 24

// Each reader below reports what is wrong with its node and then returns a harmless value, so that one run finds many
// mistakes. Given an absent node, it returns the default.

// object checks that a node is an object with only these keys, and with those of them that end in "!".
func (d *document) object(n *node, keys ...string) bool {
	if !n.isObject() {
		d.failAt(n, "must be an object, as in { ... }")
		return false
	}
	before, known := len(d.problems), make([]string, 0, 24)
	for _, key := range keys {
		known = append(known, strings.TrimSuffix(key, "!"))
	}
	known = append(known, "props")
	for _, member := range n.children {
		if !slices.Contains(known, member.key) {
			d.failAt(member, "unknown key %q; the keys here are %s", member.key, strings.Join(known, ", "))
		}
	}
	for i, key := range keys {
		if key != known[i] && n.get(known[i]) == nil {
			d.failAt(n, "%q is missing", known[i])
		}
	}
	return len(d.problems) == before && before < maxProblems
}

func (d *document) list(n *node, least, most int) []*node {
	switch {
	case n == nil:
	case !n.isList():
		d.failAt(n, "must be a list, as in [ ... ]")
	case len(n.children) < least || len(n.children) > most:
		d.failAt(n, "has %d entries, and must have from %d to %d", len(n.children), least, most)
	default:
		return n.children
	}
	return nil
}

func (d *document) number(n *node, fallback, least, most float64) float64 {
	if n == nil {
		return fallback
	}
	text, ok := n.value.(json.Number)
	if !ok {
		d.failAt(n, "must be a number, without quotes")
		return fallback
	}
	value, err := text.Float64()
	if err != nil || value < least || value > most {
		d.failAt(n, "is %s, and must be from %g to %g", text, least, most)
		return fallback
	}
	return value
}

func (d *document) flag(n *node) bool {
	if n == nil {
		return false
	}
	value, ok := n.value.(bool)
	if !ok {
		d.failAt(n, "must be true or false")
	}
	return value
}

func (d *document) identifier(n *node) string {
	if n == nil {
		return ""
	}
	name, _ := n.value.(string)
	if name == "" || len(name) > MaxNameBytes || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) {
		d.failAt(n, "must be text in quotes, of 1 to %d bytes, with no space at either end", MaxNameBytes)
	}
	return name
}

// uniqueName reads an object's name, and notes it as taken.
func (d *document) uniqueName(n *node, taken map[string]*node) string {
	name := d.identifier(n.get("name"))
	if first := taken[name]; first != nil {
		d.failAt(n.get("name"), "%q is already the name of %s", name, first.path())
	} else if name != "" {
		taken[name] = n
	}
	return name
}

func (d *document) props(n *node) json.RawMessage {
	if n.thing != nil {
		return d.encodeProps(n.thing.Place, n.thing.Props)
	}
	if props := n.get("props"); props != nil {
		return bytes.Clone(d.text[props.valueStart:props.end])
	}
	return nil
}

func (d *document) coordinate(n *node) float64 {
	return toCentimetre(d.number(n, 0, -maxMetres, maxMetres))
}

// point reads [x, y] and, if there are to be three axes, [x, y, z].
func (d *document) point(n *node, axes int) space.Vec {
	if !n.isList() || len(n.children) < 2 || len(n.children) > axes {
		d.failAt(n, "must be a point: %s", map[int]string{2: "[x, y]", 3: "[x, y] or [x, y, z]"}[axes])
		return space.Vec{}
	}
	var xyz [3]float64
	for i, child := range n.children {
		xyz[i] = d.coordinate(child)
	}
	return space.Vec{X: xyz[0], Y: xyz[1], Z: xyz[2]}
}

// height reads [floor, ceiling].
func (d *document) height(n *node) (floor, ceiling float64) {
	if n == nil {
		return -maxMetres, maxMetres + 1
	}
	if n.isList() && len(n.children) == 2 {
		floor, ceiling = d.coordinate(n.children[0]), d.coordinate(n.children[1])
	}
	if floor >= ceiling {
		d.failAt(n, "must be [floor, ceiling], with the floor lower")
	}
	return floor, ceiling
}

func (d *document) rect(n *node) (low, high space.Vec) {
	if !d.object(n, "min!", "max!") {
		return low, high
	}
	before := len(d.problems)
	low, high = d.point(n.get("min"), 2), d.point(n.get("max"), 2)
	if len(d.problems) == before && (low.X >= high.X || low.Y >= high.Y) {
		d.failAt(n, "min must be less than max, in both x and y")
	}
	return low, high
}

// areaKeys are the keys that area reads.
var areaKeys = []string{"rect", "circle", "polygon", "height"}

// area reads the one shape of an object, and its height.
func (d *document) area(n *node) *area.Area {
	var corners []space.Vec
	switch rect, circle, polygon := n.get("rect"), n.get("circle"), n.get("polygon"); {
	case rect != nil && circle == nil && polygon == nil:
		low, high := d.rect(rect)
		corners = []space.Vec{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}}
	case circle != nil && rect == nil && polygon == nil:
		corners = d.circle(circle)
	case polygon != nil && rect == nil && circle == nil:
		for _, corner := range d.list(polygon, 3, maxCorners) {
			corners = append(corners, d.point(corner, 2))
		}
	default:
		d.failAt(n, "must have exactly one of rect, circle and polygon")
	}
	if corners == nil {
		corners = []space.Vec{{}}
	}
	floor, ceiling := d.height(n.get("height"))
	return area.New(corners, floor, ceiling)
}

func (d *document) circle(n *node) (corners []space.Vec) {
	if !d.object(n, "at!", "radius!") {
		return nil
	}
	centre, radius := d.point(n.get("at"), 2), d.number(n.get("radius"), 1, 0.01, maxMetres)
	for i := range circleCorners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / circleCorners)
		corners = append(corners, centre.Add(space.Vec{X: cos, Y: sin}.Scale(radius)))
	}
	return corners
}
