package round

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

// Tick moves the round on. It may be called more often than the game's tick rate.
func (r *Round) Tick(now time.Duration) {
	r.step(now)
	r.advancePhase()
	if r.phase != api.GameStatus_PLAYING {
		return
	}
	r.kickIdlers()
	r.stopQuietAvatars()
	r.fireTimers()
	// A tick that comes a little early still counts, so that jitter does not halve the rate.
	if interval := time.Second / time.Duration(r.setup.Definition.TickRate); r.now >= r.nextTick-min(interval/2, earlyTick) {
		r.nextTick = max(r.nextTick+interval, r.now)
		r.call("Tick", func() { r.game.Tick() })
	}
}

const earlyTick = 50 * time.Millisecond

func (r *Round) advancePhase() {
	countdown := r.setup.Definition.Countdown
	switch phase := r.phase; {
	case phase == api.GameStatus_RESULT:
		return
	case !r.started && !r.hasMinimum(api.Seat_PLAYING):
		if r.now >= r.lobbyEnds {
			r.abort(api.TooFewPlayers, false)
		} else if phase != api.GameStatus_LOBBY {
			r.enter(api.GameStatus_LOBBY, r.lobbyEnds)
		}
	case r.started && r.pauseEnds() > r.now:
		if phase != api.GameStatus_PAUSED {
			r.enter(api.GameStatus_PAUSED, 0)
		}
		if ends := r.pauseEnds(); ends != r.phaseEnds {
			r.phaseEnds, r.changed = ends, true
			r.note("the pause has a new end")
		}
	case phase == api.GameStatus_LOBBY || phase == api.GameStatus_PAUSED:
		r.enter(api.GameStatus_COUNTDOWN, r.now+countdown)
	}
	if r.phase == api.GameStatus_COUNTDOWN && r.now >= r.phaseEnds {
		r.enter(api.GameStatus_PLAYING, 0)
		if r.nextTick = r.now; !r.started {
			r.start()
		}
	}
}

func (r *Round) start() {
	r.started = true
	r.call("Start", func() { r.game.Start() })
	for i := range r.seats {
		r.seats[i].outbox.log.cut()
		r.queueSnapshot(&r.seats[i])
	}
}

func (r *Round) enter(phase api.GameStatus_Phase, ends time.Duration) {
	r.revision++
	r.clockBase = r.clock()
	r.phase, r.phaseBegan, r.phaseEnds, r.changed = phase, r.now, ends, true
	r.note("phase %v", phase)
}

func (r *Round) clock() time.Duration {
	if r.phase == api.GameStatus_PLAYING {
		return r.clockBase + r.now - r.phaseBegan
	}
	return r.clockBase
}

// hasMinimum counts the seats in some states.
func (r *Round) hasMinimum(states ...api.Seat_State) bool {
	present := make([]int, len(r.setup.Definition.Teams))
	for _, s := range r.seats {
		if slices.Contains(states, s.state) {
			present[s.Team]++
		}
	}
	for number, team := range r.setup.Definition.Teams {
		if present[number] < team.Min {
			return false
		}
	}
	return true
}

// pauseEnds returns how long the players who are away can keep the round paused. It is not after now if they cannot.
func (r *Round) pauseEnds() (ends time.Duration) {
	for _, s := range r.seats {
		if s.state == api.Seat_HELD {
			ends = max(ends, min(s.heldUntil, r.now+s.pauseLeft))
		}
	}
	return ends
}

func (r *Round) chargePause(elapsed time.Duration) {
	for i := range r.seats {
		if s := &r.seats[i]; r.phase == api.GameStatus_PAUSED && s.state == api.Seat_HELD {
			s.pauseLeft -= elapsed
		}
	}
}

// fireTimers calls those that are due, earliest first. One that is set meanwhile waits for the next tick.
func (r *Round) fireTimers() {
	if len(r.timers) == 0 {
		return
	}
	due := slices.DeleteFunc(slices.Collect(maps.Keys(r.timers)), func(id int) bool { return r.timers[id] > r.clock() })
	slices.SortFunc(due, func(a, b int) int { return cmp.Or(cmp.Compare(r.timers[a], r.timers[b]), cmp.Compare(a, b)) })
	for _, id := range due {
		if at, set := r.timers[id]; set && at <= r.clock() {
			delete(r.timers, id)
			r.revision++
			r.call("Timer", func() { r.game.Timer(id) })
		}
	}
}
