package avatars

import (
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
