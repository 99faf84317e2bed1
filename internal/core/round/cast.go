package round

import (
	"bytes"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// actor is an avatar or an entity. Its motion is on the round's clock, so that it stands still when that does.
type actor = scene.Actor

// cast is the avatars and entities of a round.
type cast struct {
	actors     []*actor
	byKey      map[string]*actor
	lastSerial uint32
}

func (c *cast) add(entity interest.Entity) *actor {
	c.lastSerial++
	a := &actor{Entity: entity, Serial: c.lastSerial}
	c.actors = append(c.actors, a)
	return a
}

func (c *cast) remove(gone *actor) {
	c.actors = slices.DeleteFunc(c.actors, func(a *actor) bool { return a == gone })
}

func (r *Round) placeMotion() interest.Motion {
	return interest.Motion{Position: units.Centimetres(r.setup.Place.Position), Facing: units.Facing(r.setup.Place.Facing)}
}

func (r *Round) addAvatar(player seats.Player, seated minigame.Player) *actor {
	motion := r.placeMotion()
	if player.Pose != nil {
		motion = *player.Pose
	}
	a := r.cast.add(interest.Entity{
		Kind: api.KindPlayer, UserID: player.UserID, Name: seated.Username, Motion: motion,
		Details: interest.Details{Look: player.Look, State: player.State},
	})
	a.Seat = seated.Seat
	return a
}

// TakePublic returns the scene, or nil if it has not changed, and the public events since the last call.
func (r *Round) TakePublic() (changed *scene.Scene, events []*api.GameEvent) {
	if r.game != nil {
		r.guarded("View", func() {
			if view := r.game.View(minigame.ToSpectators()); view.Type != r.view.Type || !bytes.Equal(view.Data, r.view.Data) {
				r.view = minigame.Message{Type: view.Type, Data: payloadOf("the spectators' view", view, interest.MaxState).GetData()}
				r.changed = true
			}
		})
	}
	if r.changed {
		r.changed, changed = false, &scene.Scene{Place: r.placeMotion(), Status: r.status(), View: r.view.Data}
		for _, a := range r.cast.actors {
			shown := *a
			shown.Motion = r.inServerTime(a.Motion)
			changed.Actors = append(changed.Actors, shown)
		}
	}
	events, r.publicEvents = r.publicEvents, nil
	return changed, events
}

// inServerTime converts a motion on the round's clock. Within a phase it always gives the same line, so nothing is
// sent again for an actor that the game has not moved.
func (r *Round) inServerTime(motion interest.Motion) interest.Motion {
	base := r.clockBase.Milliseconds()
	if r.phase != api.GameStatus_PLAYING {
		return interest.Motion{Position: motion.At(base), Facing: motion.Facing, Since: r.phaseBegan.Milliseconds()}
	}
	motion.Since += r.phaseBegan.Milliseconds() - base
	return motion
}

func (r *Round) status() *api.GameStatus {
	status := &api.GameStatus{
		GameId: r.setup.GameID, MatchId: r.setup.MatchID, Game: r.setup.Definition.Name, Station: r.setup.Place.Station,
		Phase: r.phase, PhaseBegan: r.phaseBegan.Milliseconds(), PhaseEnds: r.phaseEnds.Milliseconds(),
		Clock: r.clockBase.Milliseconds(), Admitting: r.admitting, ViewType: r.view.Type, Result: r.result, Steered: r.steered,
	}
	for _, s := range r.seats {
		status.Seats = append(status.Seats,
			&api.Seat{Team: uint32(s.Team), State: s.state, UserId: s.UserID, Bot: s.Bot, HeldUntil: s.heldUntil.Milliseconds()})
	}
	return status
}
