package seats

import (
	"slices"

	"github.com/nakama-plaza/plaza/api"
)

// ErrDraining refuses a seat, or a newcomer's place.
var ErrDraining = api.Draining.Errorf("this world takes nobody new; try another from plaza_worlds, or later")

// SetDraining stops or starts the giving out of seats, and of places to those who have none. Tickets wait.
func (d *Directory) SetDraining(draining bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.draining = draining
}

// Draining reports what SetDraining has set.
func (d *Directory) Draining() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.draining
}

// Census is all that a directory holds, in numbers.
type Census struct {
	// Rounds are oldest first.
	Rounds []Round
	// Seats and Tickets are by state and by game.
	Seats   map[api.Seat_State]int
	Tickets map[string]int
}

// Census counts.
func (d *Directory) Census() Census {
	d.mu.Lock()
	defer d.mu.Unlock()
	c := Census{Seats: map[api.Seat_State]int{}, Tickets: map[string]int{}}
	for _, l := range d.ledgers {
		c.Rounds = append(c.Rounds, l.Round)
		for i := range l.seats {
			c.Seats[l.seats[i].State]++
		}
	}
	for _, t := range d.queue {
		c.Tickets[t.Game]++
	}
	return c
}

// SeatsOf returns a copy of a game's ledger.
func (d *Directory) SeatsOf(gameID string) (seats []Seat) {
	d.withGame(gameID, func(l *ledger) { seats = slices.Clone(l.seats) })
	return seats
}
