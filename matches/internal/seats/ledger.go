package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Team is the size of one team, and the least that it starts with.
type Team struct{ Size, Min int }

// Game describes the ledger of one round.
type Game struct {
	ID string
	// Name is the name of the game that the round is of.
	Name string
	// Station is empty for a game that is at none.
	Station string
	Teams   []Team
	Graces
	// AdmissionPeriod is how long after opening seats are given out. Negative means always.
	AdmissionPeriod time.Duration
}

// Player is someone who asks for a seat, with all that was loaded for them beforehand.
type Player struct {
	UserID string
	Outfit
	// Standing is where the player's avatar was, if it was in the game's space.
	Standing *interest.Motion
}

// Seat is one line of a ledger: open → reserved → playing ⇄ held → open.
type Seat struct {
	Number, Team int
	State        api.Seat_State
	Player
	// Client is the player's socket, while playing.
	Client delivery.Client
	// Until is when a reserved or held seat opens.
	Until time.Duration
}

// Change is one step of one seat.
type Change struct {
	Before, After Seat
	// Cause says why a socket that was playing no longer is. It is nil if that socket knows or is gone.
	Cause *api.Error
}

// Limits of a ledger. Both are far above what a game that ticks can reach.
const (
	maxUnreadChanges = 512
	maxKicked        = 1024
)

type ledger struct {
	Game
	seats      []Seat
	kicked     []string
	changes    []Change
	openedAt   time.Duration
	polledAt   time.Duration
	stopAdmits bool
	// finished means that the round has its result. Its players are free to sit down elsewhere.
	finished bool
}

func newLedger(now time.Duration, game Game) *ledger {
	l := &ledger{Game: game, openedAt: now, polledAt: now}
	for number, team := range game.Teams {
		for range team.Size {
			l.seats = append(l.seats, Seat{Number: len(l.seats), Team: number})
		}
	}
	return l
}

func (l *ledger) admitting(now time.Duration) bool {
	return !l.finished && !l.stopAdmits && (l.AdmissionPeriod < 0 || now < l.openedAt+l.AdmissionPeriod)
}

func (l *ledger) seatOf(userID string) *Seat {
	at := slices.IndexFunc(l.seats, func(s Seat) bool { return s.State != api.Seat_OPEN && s.UserID == userID })
	if at < 0 {
		return nil
	}
	return &l.seats[at]
}

func (l *ledger) deserted() bool {
	return !slices.ContainsFunc(l.seats, func(s Seat) bool { return s.State != api.Seat_OPEN })
}

// openSeat picks the seat for a newcomer: in a team below its minimum if there is one, and else in the smallest.
func (l *ledger) openSeat(now time.Duration, userID string) (*Seat, error) {
	switch {
	case slices.Contains(l.kicked, userID):
		return nil, api.Forbidden.Errorf("you were removed from this game")
	case !l.admitting(now):
		return nil, api.Closed.Errorf("this round takes no more players; try again when it has ended")
	case len(l.changes) >= maxUnreadChanges:
		return nil, errNotTicking
	}
	taken := make([]int, len(l.Teams))
	for _, s := range l.seats {
		if s.State != api.Seat_OPEN {
			taken[s.Team]++
		}
	}
	rank := func(s *Seat) int {
		if taken[s.Team] < l.Teams[s.Team].Min {
			return taken[s.Team] - len(l.seats)
		}
		return taken[s.Team]
	}
	var best *Seat
	for i := range l.seats {
		if s := &l.seats[i]; s.State == api.Seat_OPEN && (best == nil || rank(s) < rank(best)) {
			best = s
		}
	}
	if best == nil {
		return nil, api.Full.Errorf("all %d seats are taken", len(l.seats))
	}
	return best, nil
}

var errNotTicking = api.Unavailable.Errorf("this game is not answering")

// change replaces a seat's line, and keeps the step for the match to read.
func (l *ledger) change(seat *Seat, next Seat, cause *api.Error) {
	next.Number, next.Team = seat.Number, seat.Team
	l.changes = append(l.changes, Change{Before: *seat, After: next, Cause: cause})
	*seat = next
}
