package avatars

import (
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/internal/scene"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// stage is a game that is shown in this space. It lends the space's avatars to the game's mirror.
type stage struct {
	sim    *Sim
	mirror *scene.Mirror
}

// Show starts to show a game, until its feed closes.
func (s *Sim) Show(feed *scene.Feed) {
	st := &stage{sim: s}
	st.mirror = scene.NewMirror(feed, s.grid, st)
	s.stages = append(s.stages, st)
}

func (s *Sim) showGames(now int64) {
	s.stages = slices.DeleteFunc(s.stages, func(st *stage) bool { return !st.mirror.Update(now) })
}

// Borrow gives the game a player's avatar. A player who is not in this space gets a stand-in, which is theirs if they
// come.
func (st *stage) Borrow(now int64, actor *interest.Entity) interest.ID {
	s := st.sim
	a := s.byUser[actor.UserID]
	if a == nil {
		a = s.spawn(now, actor.UserID, actor.Name, seats.Arrival{Outfit: seats.Outfit{Look: actor.Look, State: actor.State}})
	}
	a.walker.halt(now)
	a.stage = st
	must(s.grid.Jump(a.entity, actor.Motion))
	s.correct(now, a, api.Correction_GAME_BEGAN)
	return a.entity
}

// Lent reports whether the game still has an avatar. A player's next game can take it before this one has let go.
func (st *stage) Lent(userID string) bool {
	a := st.sim.byUser[userID]
	return a != nil && a.stage == st
}

// Return puts an avatar back where it stood before the game, since the game may have left it anywhere.
func (st *stage) Return(now int64, userID string) {
	s := st.sim
	a := s.byUser[userID]
	a.stage = nil
	a.walker.place(now, a.walker.motion.Position, a.walker.motion.Facing)
	s.edit(a.entity, func(d *interest.Details) { d.Anchor, d.Anim = 0, 0 })
	must(s.grid.Jump(a.entity, a.walker.motion))
	s.correct(now, a, api.Correction_GAME_ENDED)
}
