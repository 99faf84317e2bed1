package avatars

import (
	"math/rand/v2"

	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// ground is the terrain of one avatar: the space's bounds, and then its blocked areas or the studio's own check.
type ground struct {
	layout *layout.Space
	check  func(userID string, from, to space.Vec) space.Vec
	userID string
}

// tickTerrain is what a walker has on the tick. Where the studio checks moves, that only stops it on lines that have
// passed the check.
func (v *venue) tickTerrain() ground {
	if v.CheckMove == nil {
		return ground{layout: v.Layout}
	}
	return ground{layout: v.Layout, check: func(_ string, _, to space.Vec) space.Vec { return to }}
}

// Settle returns an arrival with places that the avatar can stand at: a former place only if it is free, and for that of
// a friend, one within a metre or two of it. It calls the studio's check, if there is one, so no tick may call it.
func Settle(plan *layout.Space, check func(userID string, from, to space.Vec) space.Vec, random *rand.Rand, userID string, arrival rooms.Arrival) rooms.Arrival {
	g := ground{plan, check, userID}
	if at := arrival.At; at != nil && !g.passable(at.Position, at.Position) {
		arrival.At = nil
	}
	if friend := arrival.Beside; friend != nil {
		arrival.Beside = new(g.reach(*friend, units.Centimetres(plan.PointNear(units.Metres(*friend), 1, 2, random))))
	}
	return arrival
}

func (g ground) reach(from, to interest.Vec) interest.Vec {
	start := units.Metres(from)
	end := g.layout.ClipToBounds(start, units.Metres(to))
	if g.check == nil {
		end = g.layout.Reach(start, end)
	} else if end = g.check(g.userID, start, end); !g.layout.InBounds(end) {
		return from
	}
	// Rounding can push the end of a line that meets a wall at a slant into the wall.
	if reached := units.Centimetres(end); reached == to || g.passable(reached, reached) {
		return reached
	}
	return from
}

func (g ground) passable(from, to interest.Vec) bool {
	start, end := units.Metres(from), units.Metres(to)
	switch {
	case !g.layout.InBounds(end):
		return false
	case g.check == nil:
		return g.layout.Passable(start, end)
	}
	reached := g.check(g.userID, start, end)
	return units.Check(reached) == nil && units.Centimetres(reached) == to
}
