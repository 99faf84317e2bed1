package layout

import (
	"math"
	"math/rand/v2"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/matches/space"
)

// PortalOn returns a portal that a straight line touches, or nil.
func (s *Space) PortalOn(from, to space.Vec) *Portal {
	var few [4]int
	if touched := s.portalAreas.Touched(few[:0], from, to); len(touched) > 0 {
		return s.Portals[touched[0]]
	}
	return nil
}

// SpawnPoint picks a free point at a spawn of this name. Any other name picks among the ordinary spawns.
func (s *Space) SpawnPoint(name string, random *rand.Rand) (at space.Vec, facing float64) {
	choices := s.spawnsByName[name]
	if choices == nil {
		choices = s.spawnsByName[""]
	}
	spawn := choices[random.IntN(len(choices))]
	return s.PointNear(spawn.At, 0, spawn.Radius, random), spawn.Facing
}

// PointNear picks a point between two distances from a free one, with nothing in between and in no portal. With gravity
// it is on the floor. If it finds none, it returns the one given.
func (s *Space) PointNear(centre space.Vec, least, most float64, random *rand.Rand) space.Vec {
	for range 10 {
		sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
		offset := space.Vec{X: cos, Y: sin}.Scale(least + (most-least)*math.Sqrt(random.Float64()))
		at := space.Vec{X: toCentimetre(centre.X + offset.X), Y: toCentimetre(centre.Y + offset.Y), Z: centre.Z}
		if s.Ground.Gravity() {
			walk := s.Ground.Straight(centre, at)
			if walk.Outcome != ground.Reached {
				continue
			}
			at.Z = toCentimetre(walk.Points[len(walk.Points)-1].Z)
		}
		if s.Ground.Bounds().Contains(at) && s.Ground.Clear(centre, at) && s.PortalOn(at, at) == nil {
			return at
		}
	}
	return centre
}

func toCentimetre(metres float64) float64 { return math.Round(metres*100) / 100 }
