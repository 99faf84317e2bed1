package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

// Terms are what a checkpoint needs of a ledger, besides its seats.
type Terms struct {
	// Admission is the time remaining. Negative means always.
	Admission time.Duration
	Kicked    []string
}

// TermsOf returns a game's terms as of now.
func (g *Ledgers) TermsOf(now time.Duration, gameID string) (terms Terms) {
	g.withGame(gameID, func(l *ledger) {
		if terms = (Terms{max(0, l.admitsUntil-now), slices.Clone(l.kicked)}); l.admitsUntil == forever {
			terms.Admission = -1
		}
	})
	return terms
}

// Restore opens the ledger of a round from before a restart, whatever the cap. Each given seat is a bot's or is held,
// but for those that are past their time, and those of people who have another seat or a ticket. The round gets its
// station if that is free, and is otherwise off the map.
func (g *Ledgers) Restore(now time.Duration, round Round, terms Terms, seats []Seat) Round {
	defer g.directory.lock().Unlock()
	l := newLedger(now, round, g.hall.config.Games[round.Game])
	l.admitFor(now, terms.Admission)
	l.kicked = terms.Kicked
	for _, given := range seats {
		switch seat := &l.seats[given.Number]; {
		case given.Bot:
			seat.State, seat.Bot = api.Seat_PLAYING, true
		case given.Until < now || g.hall.busyPlayer(now, Group{Players: []Player{given.Player}}) != "" || l.seatOf(given.UserID) != nil:
			l.change(seat, Seat{}, nil)
		default:
			g.hall.leaveFinished(given.UserID)
			l.change(seat, Seat{State: api.Seat_HELD, Player: given.Player, Party: given.Party, Until: given.Until}, nil)
			g.directory.seated[given.UserID] = l
		}
	}
	if l.finished = l.deserted(); l.finished || g.hall.atStation[l.Stand] != nil {
		l.Station = ""
	}
	g.hall.add(l)
	return l.Round
}
