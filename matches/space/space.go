// Package space is what server code uses to act in a space: places, motion, and entities of its own.
//
// Everything is in metres and seconds. x and y lie on the ground and z points up. Clients get centimetres, so values
// are rounded to those.
package space

import (
	"math"

	"github.com/nakama-plaza/plaza/internal/sealed"
)

// Vec is a position in metres or a velocity in metres a second.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times a factor.
func (v Vec) Scale(factor float64) Vec { return Vec{v.X * factor, v.Y * factor, v.Z * factor} }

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

// Entity is something that server code shows to players: an NPC, a door, a ball.
type Entity struct {
	// Kind tells clients what to draw. "player" and "game" are Plaza's own.
	Kind   string
	Name   string
	Motion Motion
	// Look is for what rarely changes, up to 512 bytes. State is for what often does, up to 1,024.
	Look, State []byte
	Anim        uint32
}

// Space is a running space. Its methods may be called from any goroutine and never wait: each checks its arguments
// and queues the change for the next tick. A change to something that is not there by then does nothing.
//
// An id is the key that an entity was spawned under, or the user id of a player.
type Space interface {
	sealed.Interface

	// Spawn adds an entity, in place of any other with this key. A space holds up to 100,000.
	Spawn(key string, entity Entity) error
	// Move sets an entity's motion. Walls do not stop it.
	Move(key string, motion Motion) error
	// Remove takes an entity out.
	Remove(key string) error

	// SetLook sets the look of an entity or avatar. An avatar keeps it from space to space.
	SetLook(id string, look []byte) error
	// SetState sets the state of an entity or avatar. An avatar keeps it from space to space.
	SetState(id string, state []byte) error
	// SetAnim sets the animation of an entity or avatar.
	SetAnim(id string, anim uint32) error

	// Teleport puts an avatar at a place that is not blocked. One that is in a game goes there when the game ends.
	Teleport(userID string, to Vec) error
}

// MoveCheck replaces the layout's blocked areas. It returns how far an avatar gets on the straight line between two
// points: to, if the way is clear. The space's bounds and top speed still apply.
//
// It runs on the space's goroutine for every move, and must not block.
type MoveCheck func(space, userID string, from, to Vec) Vec
