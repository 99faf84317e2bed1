package places

import (
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
)

// All rooms tick together, and each space just after every third of their ticks. So the server wakes once for all of
// them, and an input waits only for the space's tick.
const (
	// TickRate is how many times a second a space ticks.
	TickRate = 10
	// roomTickRate is higher, since Nakama holds only 128 inputs for each tick of a match.
	roomTickRate = 30
	// RoomPeriod is the time between two ticks of a room. Rooms start at multiples of it.
	RoomPeriod = time.Second / roomTickRate
	tickPeriod = RoomPeriod * (roomTickRate / TickRate)
	// lag is enough for the rooms to pass their inputs on. Those of a room that is later make the next tick.
	lag = 8 * time.Millisecond
)

// metronome fires when a space is to tick. It counts from the rooms' first tick after the space opens, so spaces that
// open at different times spread their work over all three.
type metronome struct {
	*time.Timer
	first time.Duration
}

func newMetronome() metronome {
	now := clock.Now()
	wait := clock.UntilMultiple(now, RoomPeriod) + lag
	return metronome{time.NewTimer(wait), now + wait}
}

// rewind sets the timer for the next tick. Ticks that were missed are not made up for.
func (m metronome) rewind() { m.Reset(clock.UntilMultiple(clock.Now()-m.first, tickPeriod)) }
