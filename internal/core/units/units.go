// Package units converts between the metres of server code and the centimetres of the wire, and checks what server
// code hands over.
package units

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Metres converts a position or velocity.
func Metres(v interest.Vec) space.Vec {
	return space.Vec{X: float64(v.X) / 100, Y: float64(v.Y) / 100, Z: float64(v.Z) / 100}
}

// Centimetres converts a position or velocity that passes Check.
func Centimetres(v space.Vec) interest.Vec {
	return interest.Vec{X: int32(math.Round(v.X * 100)), Y: int32(math.Round(v.Y * 100)), Z: int32(math.Round(v.Z * 100))}
}

// Check refuses a vector with an axis that is NaN, infinite or out of range.
func Check(v space.Vec) error {
	// With a NaN the greatest is NaN, and the comparison false.
	if max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) <= interest.MaxCoordinate/100 {
		return nil
	}
	return fmt.Errorf("%v has an axis that is not a number within %d of zero", v, interest.MaxCoordinate/100)
}

// Facing converts any finite angle in degrees.
func Facing(degrees float64) uint32 {
	return uint32(math.Mod(math.Mod(math.Round(degrees), 360)+360, 360))
}

// Motion converts a motion that starts at a time in milliseconds.
func Motion(m space.Motion, since int64) (interest.Motion, error) {
	if math.IsNaN(m.Facing) || math.IsInf(m.Facing, 0) {
		return interest.Motion{}, fmt.Errorf("the facing is %v", m.Facing)
	}
	if err := errors.Join(Check(m.Position), Check(m.Velocity)); err != nil {
		return interest.Motion{}, err
	}
	return interest.Motion{Position: Centimetres(m.Position), Velocity: Centimetres(m.Velocity), Facing: Facing(m.Facing), Since: since}, nil
}

// Entity converts an entity of server code. It copies the slices, so that the caller may use them again.
func Entity(e space.Entity, since int64) (interest.Entity, error) {
	if e.Kind == "" || e.Kind == api.KindPlayer || e.Kind == api.KindGame {
		return interest.Entity{}, fmt.Errorf("the kind %q is not one that server code may use", e.Kind)
	}
	motion, err := Motion(e.Motion, since)
	converted := interest.Entity{
		Kind: e.Kind, Name: e.Name, Motion: motion,
		Details: interest.Details{Look: bytes.Clone(e.Look), State: bytes.Clone(e.State), Anim: e.Anim},
	}
	return converted, errors.Join(err, converted.Check())
}

// CheckDetails refuses a look or a state that is too large.
func CheckDetails(details interest.Details) error {
	return (&interest.Entity{Details: details}).Check()
}

// MotionAt converts a motion as it is at a time in milliseconds.
func MotionAt(m interest.Motion, now int64) space.Motion {
	return space.Motion{Position: Metres(m.At(now)), Velocity: Metres(m.Velocity), Facing: float64(m.Facing)}
}

// EntityAt converts an entity as it is at a time in milliseconds. It copies the slices.
func EntityAt(e interest.Entity, now int64) space.Entity {
	return space.Entity{Kind: e.Kind, Name: e.Name, Motion: MotionAt(e.Motion, now), Look: bytes.Clone(e.Look), State: bytes.Clone(e.State), Anim: e.Anim}
}

// Length converts a length or a speed, which must be from least to most.
func Length(what string, metres, least, most float64) (int32, error) {
	if metres >= least && metres <= most {
		return int32(math.Round(metres * 100)), nil
	}
	return 0, fmt.Errorf("the %s is %v, and must be from %g to %g", what, metres, least, most)
}
