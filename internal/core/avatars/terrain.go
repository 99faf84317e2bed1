package avatars

import (
	"math/rand/v2"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// terrain says where one avatar can go: where the ground allows, and then the studio's check, if there is one.
type terrain struct {
	ground *ground.Ground
	limits ground.Limits
	check  func(userID string, from, to space.Vec) space.Vec
	userID string
}

// tickTerrain is what a walker has on the tick. That only stops it on lines that have passed the studio's check.
func (v *venue) tickTerrain() terrain { return terrain{ground: v.Level.moves, limits: v.Limits} }

// Settle returns an arrival with places that the avatar can stand at: a former place only if it is free, and for that of
// a friend, one within a metre or two of it. It calls the studio's check, if there is one, so no tick may call it.
func Settle(level *Level, check func(userID string, from, to space.Vec) space.Vec, random *rand.Rand, userID string, arrival rooms.Arrival) rooms.Arrival {
	t := terrain{ground: level.moves, check: check, userID: userID}
	if arrival.At != nil {
		if at, free := level.Place(arrival.At.Position); !free || !t.allows(at, at) {
			arrival.At = nil
		}
	}
	if arrival.Beside != nil {
		friend, _ := level.Place(*arrival.Beside)
		arrival.Beside = new(t.reach(friend, units.Centimetres(level.Plan.PointNear(units.Metres(friend), 1, 2, random))))
	}
	return arrival
}

// reach returns how far a straight line gets. If from is free, so is the result.
func (t terrain) reach(from, to interest.Vec) interest.Vec {
	start := units.Metres(from)
	return t.checked(from, t.ground.Trace(start, units.Metres(to)), to)
}

// checked returns how far the studio lets a line go, which the ground lets go as far as end.
func (t terrain) checked(from interest.Vec, end space.Vec, to interest.Vec) interest.Vec {
	if t.check != nil {
		if end = t.check(t.userID, units.Metres(from), end); !t.ground.Bounds().Contains(end) {
			return from
		}
	}
	// Rounding can push the end of a line that meets a wall at a slant into the wall.
	if reached := units.Centimetres(end); reached == to || t.passable(reached, reached) {
		return reached
	}
	return from
}

// allowed returns as much of a walk over the ground as the studio allows.
func (t terrain) allowed(points []interest.Vec) []interest.Vec {
	for i := 1; t.check != nil && i < len(points); i++ {
		if reached := t.checked(points[i-1], units.Metres(points[i]), points[i]); reached != points[i] {
			return slices.Compact(append(points[:i:i], reached))
		}
	}
	return points
}

// passable reports whether walls and the studio let one position follow another.
func (t terrain) passable(from, to interest.Vec) bool {
	return t.ground.Passable(units.Metres(from), units.Metres(to)) && t.allows(from, to)
}

func (t terrain) allows(from, to interest.Vec) bool {
	if t.check == nil {
		return true
	}
	reached := t.check(t.userID, units.Metres(from), units.Metres(to))
	return units.Check(reached) == nil && units.Centimetres(reached) == to
}
