package space

import "encoding/json"

// Path is a way over the ground, along straight lines.
type Path struct {
	// Points begin with the start. There is only that one if there is nowhere to go.
	Points []Vec
	// Reached means that the last point is the goal, on the floor there. Otherwise it is the nearest point that a way
	// was found to.
	Reached bool
	// Length is in metres, with the heights.
	Length float64
}

// Obstacle is a wall that server code can add and remove, such as a closed door. Plaza does not draw it.
type Obstacle struct {
	// Key names it in its space, with 1 to 128 bytes of text. An entity may have the same.
	Key string
	// Corners are a polygon of 3 to 64, as seen from above.
	Corners []Vec
	// It blocks from the height Floor up to just under Ceiling. If they are equal, it blocks at all heights.
	Floor, Ceiling float64
}

// Marker is something in a level that Plaza keeps and does not act on, such as an object of a map, or a route.
type Marker struct {
	// ID is the editor's own, by which properties refer to it.
	ID string
	// Name need not be unique, and may be empty. Class is the editor's, or "route". Layer is the map's.
	Name, Class, Layer string
	// At is the point, the middle of a shape, or the start of a polyline.
	At     Vec
	Facing float64
	// Shape is "point", "rect", "ellipse", "polygon" or "polyline".
	Shape string
	// Points are the outline, or the line. A point has none.
	Points []Vec
	// Props are its properties, or nil.
	Props json.RawMessage
}
