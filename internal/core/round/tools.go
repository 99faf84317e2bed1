package round

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/sealed"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const (
	maxTimers   = 256
	maxEntities = 256
)

// tools is the minigame.Round that a Game gets. A call that breaks a limit panics: that aborts the round, and the
// stack in the log points at the Game's own line.
type tools struct {
	sealed.Mark
	r *Round
}

func (t tools) Place() minigame.Place {
	place := t.r.setup.Place
	place.Props = bytes.Clone(place.Props)
	return place
}

func (t tools) Params() []byte { return bytes.Clone(t.r.setup.Params) }

func (t tools) Players() []minigame.Player { return t.r.players() }

func (t tools) Now() time.Duration { return t.r.clock() }
func (t tools) Random() *rand.Rand { return t.r.random }

func (t tools) SetTimer(id int, after time.Duration) {
	if t.r.timers[id] = t.Now() + after; len(t.r.timers) > maxTimers {
		panic(fmt.Sprintf("more than %d timers are set", maxTimers))
	}
}

func (t tools) StopTimer(id int) { delete(t.r.timers, id) }

func (t tools) Emit(audience minigame.Audience, event minigame.Message) { t.r.emit(audience, event) }

func (t tools) Avatar(seat int) space.Motion {
	return units.MotionAt(t.avatar(seat).Motion, t.Now().Milliseconds())
}

func (t tools) Entity(key string) (space.Entity, bool) {
	if a := t.r.cast.byKey[key]; a != nil {
		return units.EntityAt(a.Entity, t.Now().Milliseconds()), true
	}
	return space.Entity{}, false
}

func (t tools) MoveAvatar(seat int, motion space.Motion) {
	t.move(t.avatar(seat), motion)
	st := &t.r.seats[seat].steering
	st.reportedAt, st.reported, st.owed = t.Now(), false, api.Correction_TELEPORTED
}
func (t tools) AnimateAvatar(seat int, anim uint32) { t.changing(t.avatar(seat)).Anim = anim }

func (t tools) Spawn(key string, entity space.Entity) {
	converted, err := units.Entity(entity, t.Now().Milliseconds())
	must(err)
	if t.Remove(key); len(t.r.cast.byKey) >= maxEntities {
		panic(fmt.Sprintf("cannot spawn %q: the round has %d entities already", key, maxEntities))
	}
	t.r.cast.byKey[key] = t.changing(t.r.cast.add(converted))
}

func (t tools) Move(key string, motion space.Motion) { t.move(t.entity(key), motion) }

func (t tools) SetState(key string, state []byte) {
	must(units.CheckDetails(interest.Details{State: state}))
	t.changing(t.entity(key)).State = bytes.Clone(state)
}

func (t tools) SetAnim(key string, anim uint32) { t.changing(t.entity(key)).Anim = anim }

func (t tools) Remove(key string) {
	if a := t.r.cast.byKey[key]; a != nil {
		t.r.cast.remove(t.changing(a))
		delete(t.r.cast.byKey, key)
	}
}

func (t tools) StopAdmission() { t.AdmitFor(0) }

func (t tools) AdmitFor(period time.Duration) {
	t.r.setup.Ledger.AdmitFor(t.r.now, t.r.setup.GameID, period)
}

func (t tools) FillWithBots() { t.r.setup.Ledger.FillWithBots(t.r.setup.GameID) }

func (t tools) Kick(seat int) {
	if s, setup := t.r.seat(seat), t.r.setup; s.Bot {
		setup.Ledger.RemoveBot(setup.GameID, seat)
	} else if s.taken() {
		setup.Ledger.Kick(setup.GameID, s.UserID, api.Kicked.Errorf("the game removed you"))
	}
}

func (t tools) Abort(requeue bool) { t.r.abort(api.Aborted, requeue) }

func (t tools) End(result minigame.Result) { t.r.end(result) }

func (t tools) move(a *actor, motion space.Motion) {
	converted, err := units.Motion(motion, t.Now().Milliseconds())
	must(err)
	if t.changing(a).Motion = converted; motion.Jump {
		a.Jumps++
	}
}

func (t tools) changing(a *actor) *actor {
	t.r.changed = true
	return a
}

func (t tools) avatar(seat int) *actor {
	a := t.r.seat(seat).avatar
	if a == nil {
		panic(fmt.Sprintf("seat %d has no player", seat))
	}
	return a
}

func (t tools) entity(key string) *actor {
	a := t.r.cast.byKey[key]
	if a == nil {
		panic(fmt.Sprintf("there is no entity %q", key))
	}
	return a
}

func (r *Round) seat(number int) *seat {
	if number < 0 || number >= len(r.seats) {
		panic(fmt.Sprintf("there is no seat %d", number))
	}
	return &r.seats[number]
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
