package avatars

import (
	"errors"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// stage is a game that is shown in this space. It lends the space's avatars and entities to the game's mirror.
type stage struct {
	sim    *Sim
	mirror *scene.Mirror
	lent   []*owned
}

// Lendable returns some entities of server code as they stand now, or why a game cannot have them all.
func (s *Sim) Lendable(now int64, keys []string) (map[string]interest.Entity, error) {
	entities := map[string]interest.Entity{}
	for _, key := range keys {
		switch o := s.owned[key]; {
		case o == nil:
			return nil, api.NotFound.Errorf("there is no entity %.64q", key)
		case o.stage != nil:
			return nil, api.Closed.Errorf("another game has the entity %.64q", key)
		default:
			entities[key] = s.atRest(now, o)
		}
	}
	return entities, nil
}

func (s *Sim) atRest(now int64, o *owned) interest.Entity {
	entity, _ := s.grid.Entity(o.entity)
	entity.Motion = interest.Motion{Position: entity.Motion.At(now), Facing: entity.Motion.Facing, Since: now}
	return entity
}

// Show starts to show a game, until its feed closes. The game gets those of some entities that are there and free.
func (s *Sim) Show(now int64, feed *scene.Feed, borrowed []string) {
	st := &stage{sim: s}
	st.mirror = scene.NewMirror(feed, s.grid, st)
	s.stages = append(s.stages, st)
	for _, key := range borrowed {
		if o := s.owned[key]; o != nil && o.stage == nil {
			o.stage, o.parked, st.lent = st, s.atRest(now, o), append(st.lent, o)
			must(s.grid.Move(o.entity, o.parked.Motion))
			s.setInside(o, nil)
		}
	}
}

func (s *Sim) showGames(now int64) {
	s.stages = slices.DeleteFunc(s.stages, func(st *stage) bool {
		if st.mirror.Update(now) {
			return false
		}
		// The game may have ended before it showed anything.
		for _, o := range st.lent {
			if !o.removed && o.stage == st {
				s.takeBack(now, o)
			}
		}
		return true
	})
}

// Borrow gives the game an entity that was lent to it, or a player's avatar. A player who is not in this space gets a
// stand-in, which is theirs if they come.
func (st *stage) Borrow(now int64, actor *scene.Actor) (interest.ID, bool) {
	s := st.sim
	if actor.UserID == "" {
		if !st.Lent(actor.Loan()) {
			return 0, false
		}
		return s.owned[actor.Borrowed].entity, true
	}
	a := s.byUser[actor.UserID]
	if a == nil {
		a = s.spawn(now, actor.UserID, actor.Name, rooms.Arrival{Outfit: model.Outfit{Look: actor.Look, State: actor.State}})
	}
	a.walker.halt(now)
	a.stage = st
	must(s.grid.Jump(a.entity, actor.Motion))
	s.correct(now, a, api.Correction_GAME_BEGAN)
	return a.entity, true
}

// Lent reports whether the game still has something. A player's next game can take the avatar before this one has let
// go, and server code can remove an entity.
func (st *stage) Lent(loan scene.Loan) bool {
	if loan.UserID == "" {
		o := st.sim.owned[loan.Key]
		return o != nil && o.stage == st
	}
	a := st.sim.byUser[loan.UserID]
	return a != nil && a.stage == st
}

// Return puts something back where it stood before the game, since the game may have left it anywhere.
func (st *stage) Return(now int64, loan scene.Loan) {
	s := st.sim
	if loan.UserID == "" {
		s.takeBack(now, s.owned[loan.Key])
		return
	}
	a := s.byUser[loan.UserID]
	a.stage = nil
	a.walker.place(now, a.walker.motion.Position, a.walker.motion.Facing)
	s.edit(a.entity, func(d *interest.Details) { d.Anchor, d.Anim = 0, 0 })
	must(s.grid.Jump(a.entity, a.walker.motion))
	s.correct(now, a, api.Correction_GAME_ENDED)
}

func (s *Sim) takeBack(now int64, o *owned) {
	o.stage, o.justBack, o.parked.Motion.Since = nil, true, now
	must(errors.Join(s.grid.Update(o.entity, o.parked.Details), s.grid.Jump(o.entity, o.parked.Motion)))
	if o.route != nil {
		s.beginLeg(now, o, o.parked.Motion.Position)
	}
}
