package interest

import "github.com/nakama-plaza/plaza/api"

// MaxCoordinate bounds each axis of a position (100 km) and of a velocity.
const MaxCoordinate = 10_000_000

// Vec is a position in centimetres or a velocity in centimetres a second.
type Vec struct{ X, Y, Z int32 }

// Motion is a straight line through time. It is all integers, so every machine computes the same place from it.
type Motion struct {
	Position, Velocity Vec
	// Facing is in degrees from the x axis toward the y axis, 0 to 359.
	Facing uint32
	// Since is the time, in milliseconds, at which the entity is at Position.
	Since int64
}

// At returns the position at a time in milliseconds.
func (m Motion) At(time int64) Vec {
	elapsed := time - m.Since
	advance := func(position, velocity int32) int32 {
		return int32(min(max(int64(position)+int64(velocity)*elapsed/1000, -MaxCoordinate), MaxCoordinate))
	}
	return Vec{advance(m.Position.X, m.Velocity.X), advance(m.Position.Y, m.Velocity.Y), advance(m.Position.Z, m.Velocity.Z)}
}

// InRange reports whether every axis is within [MaxCoordinate].
func (v Vec) InRange() bool {
	return max(v.X, v.Y, v.Z) <= MaxCoordinate && min(v.X, v.Y, v.Z) >= -MaxCoordinate
}

// VecFromProto converts a message. Nil is zero.
func VecFromProto(v *api.Vec) Vec { return Vec{v.GetX(), v.GetY(), v.GetZ()} }

// Proto converts to a message.
func (v Vec) Proto() *api.Vec { return &api.Vec{X: v.X, Y: v.Y, Z: v.Z} }

// MotionFromProto converts a message. Nil is zero.
func MotionFromProto(m *api.Motion) Motion {
	return Motion{VecFromProto(m.GetPosition()), VecFromProto(m.GetVelocity()), m.GetFacing(), m.GetSince()}
}

// Proto converts to a message.
func (m Motion) Proto() *api.Motion {
	return &api.Motion{Position: m.Position.Proto(), Velocity: m.Velocity.Proto(), Facing: m.Facing, Since: m.Since}
}
