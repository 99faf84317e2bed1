package layout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
	"github.com/nakama-plaza/plaza/matches/space"
)

// nodeFor returns an object of a map as the layout file would have it, so that both are read and checked alike. Its
// properties give the keys, and the others stay in the thing as its props.
func nodeFor(thing *tilemap.Thing, keys []string) *node {
	members := map[string]any{"at": []any{thing.At.X, thing.At.Y}, "facing": thing.Facing, "name": strings.TrimSpace(thing.Name)}
	switch thing.Meaning {
	case tilemap.Spawn:
		members["radius"] = toCentimetre(thing.Radius)
	case tilemap.Portal, tilemap.Trigger, tilemap.Station:
		members["name"] = cmp.Or(strings.TrimSpace(thing.Name), thing.Meaning+"-"+thing.ID)
	}
	takes := func(key string) bool { return slices.Contains(keys, key) || slices.Contains(keys, key+"!") }
	for _, name := range slices.Sorted(maps.Keys(thing.Props)) {
		key, value := tilemap.Fold(name), thing.Props[name]
		if !takes(key) || slices.Contains([]string{"at", "rect", "circle", "polygon"}, key) {
			continue
		}
		// A lone height, such as that of a sprite, is the studio's own.
		if value = asKey(key, value); key == "height" && !isList(value) {
			continue
		}
		if delete(thing.Props, name); value != nil && value != "" {
			members[key] = value
		}
	}
	n := &node{value: json.Delim('{'), thing: thing}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if takes(key) && members[key] != "" {
			n.add(key, members[key])
		}
	}
	return n
}

func isList(value any) bool {
	_, is := value.([]any)
	return is
}

// asKey gives a property the type of its key. In an editor, a new property is text.
func asKey(key string, value any) any {
	if number, ok := value.(float64); ok && slices.Contains([]string{"name", "to", "spawn", "instance", "game"}, key) {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	text, ok := value.(string)
	if !ok {
		return value
	}
	var typed any
	switch text = strings.TrimSpace(text); key {
	case "radius", "facing", "portal_only", "loop":
		if json.Unmarshal([]byte(strings.ToLower(text)), &typed) == nil {
			return typed
		}
	case "height":
		if strings.ContainsAny(text, "[,") {
			_ = json.Unmarshal([]byte("["+strings.Trim(text, "[]")+"]"), &typed) // What is no list of numbers is refused as an empty one.
			list, _ := typed.([]any)
			return list
		}
	}
	return text
}

func (n *node) add(key string, value any) {
	child := &node{parent: n, key: key, index: len(n.children), value: value}
	switch v := value.(type) {
	case float64:
		child.value = json.Number(strconv.FormatFloat(v, 'g', -1, 64))
	case []any:
		child.value = json.Delim('[')
		for _, entry := range v {
			child.add("", entry)
		}
	case map[string]any:
		child.value = json.Delim('{')
	}
	n.children = append(n.children, child)
}

// areas reads the shape of an object. One from a map may have several parts.
func (d *document) areas(n *node) (parts []*area.Area) {
	if n.thing == nil {
		return []*area.Area{d.area(n)}
	}
	floor, ceiling := d.height(n.get("height"))
	for _, outline := range n.thing.Outlines {
		parts = append(parts, area.New(outline, floor, ceiling))
	}
	if parts == nil {
		d.failAt(n, "is a point, and a %s area needs a shape; draw a rectangle, an ellipse or a polygon", n.thing.Meaning)
		return []*area.Area{area.Rect(0, 0, 0, 0)}
	}
	return parts
}

// oneArea reads the shape of a portal or a trigger. A polyline is the polygon that runs along it and back.
func (d *document) oneArea(n *node) *area.Area {
	parts := d.areas(n)
	if len(parts) == 1 {
		return parts[0]
	}
	back := slices.Clone(n.thing.Points[1 : len(n.thing.Points)-1])
	slices.Reverse(back)
	floor, ceiling := parts[0].Heights()
	return area.New(slices.Concat(n.thing.Points, back), floor, ceiling)
}

func (s *spaceReader) markerFor(thing *tilemap.Thing) *Marker {
	m := &Marker{
		ID: thing.ID, Name: thing.Name, Class: thing.Class, Layer: thing.Layer,
		At: thing.At, Facing: thing.Facing, Shape: thing.Shape, Points: thing.Points,
	}
	if thing.Meaning == tilemap.Route {
		n := nodeFor(thing, []string{"name", "loop"})
		if m.Name, m.Class = s.identifier(n.get("name")), Route; s.flag(n.get("loop")) {
			m.Shape = tilemap.Polygon
		}
		if len(m.Points) < 2 || len(m.Points) > maxRoutePoints {
			s.failAt(n, "a route must be a line or a shape of 2 to %d points", maxRoutePoints)
		}
	}
	m.Props = s.encodeProps(thing.Place, thing.Props)
	s.later(func(*Layout) {
		m.At = s.settled(m.At)
		for i, point := range m.Points {
			m.Points[i] = s.settled(point)
		}
	})
	return m
}

func (s *Space) settled(p space.Vec) space.Vec {
	return s.onFloor(space.Vec{X: 0 + toCentimetre(p.X), Y: 0 + toCentimetre(p.Y)})
}

func (d *document) encodeProps(place string, props map[string]any) json.RawMessage {
	if len(props) == 0 {
		return nil
	}
	encoded, err := json.Marshal(props)
	if err != nil {
		d.report(fmt.Errorf("%s: its properties: %w", place, err))
	}
	return encoded
}
