package space

import "math"

// Vec is a position in metres or a velocity in metres a second.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times a factor.
func (v Vec) Scale(factor float64) Vec { return Vec{v.X * factor, v.Y * factor, v.Z * factor} }

// Dot returns the dot product of v and w.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Length returns the length of v.
func (v Vec) Length() float64 { return math.Hypot(math.Hypot(v.X, v.Y), v.Z) }

// Heading returns the facing of someone who walks along v.
func (v Vec) Heading() float64 { return math.Atan2(v.Y, v.X) * 180 / math.Pi }

// Motion is a straight line that starts now. Clients follow it on their own, so set it only when it changes.
type Motion struct {
	Position, Velocity Vec
	// Facing is in degrees from the x axis toward the y axis.
	Facing float64
	// Jump tells clients not to smooth from the old position to this one.
	Jump bool
}

// Route is a way for an entity to walk: from where it is to each point in turn.
type Route struct {
	// Points are from 1 to 1,024.
	Points []Vec
	// Speed is in metres a second, from 0.01 to 200.
	Speed float64
	// Loop goes on from the last point to the first, for ever.
	Loop bool
}
