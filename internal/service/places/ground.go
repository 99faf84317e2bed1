package places

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
)

// surveyor is the part of a space.Space that answers from the level, and changes it.
type surveyor struct {
	level  *level
	places *Places
}

func (s surveyor) Path(ctx context.Context, from, to space.Vec) (space.Path, error) {
	if err := errors.Join(units.Check(from), units.Check(to)); err != nil {
		return space.Path{}, fmt.Errorf("path: %w", err)
	}
	var found ground.Path
	var searchErr error
	if err := s.places.forServerCode.wait(ctx, func() { found, searchErr = s.level.Load().Ground.Path(from, to) }); err != nil {
		return space.Path{}, fmt.Errorf("path: %w", err)
	}
	if searchErr != nil {
		return space.Path{}, fmt.Errorf("path from %v: %w", from, searchErr)
	}
	return space.Path{Points: found.Points, Reached: found.Outcome == ground.Reached, Length: found.Length()}, nil
}

func (s surveyor) Trace(from, to space.Vec) space.Vec {
	if g := s.level.Load().Ground; units.Check(to) == nil && units.Check(from) == nil && g.Free(from) {
		return g.Trace(from, to)
	}
	return from
}

func (s surveyor) Nearest(to space.Vec) (_ space.Vec, found bool) {
	return s.level.Load().Ground.Nearest(to)
}

func (s surveyor) Markers() (markers []space.Marker) {
	for _, m := range s.level.Load().Plan.Markers {
		markers = append(markers, space.Marker{
			ID: m.ID, Name: m.Name, Class: m.Class, Layer: m.Layer, At: m.At, Facing: m.Facing, Shape: m.Shape,
			Points: slices.Clone(m.Points), Props: bytes.Clone(m.Props),
		})
	}
	return markers
}

func (s surveyor) AddObstacles(obstacles ...space.Obstacle) error {
	return s.change("add obstacles", func(old *avatars.Level) (*avatars.Level, error) { return old.With(obstacles) })
}

func (s surveyor) RemoveObstacles(keys ...string) error {
	return s.change("remove obstacles", func(old *avatars.Level) (*avatars.Level, error) { return old.Without(keys) })
}

func (s surveyor) change(what string, next func(*avatars.Level) (*avatars.Level, error)) error {
	s.places.swapping.RLock()
	defer s.places.swapping.RUnlock()
	s.level.changing.Lock()
	defer s.level.changing.Unlock()
	changed, err := next(s.level.Load())
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	s.level.set(changed)
	return nil
}
