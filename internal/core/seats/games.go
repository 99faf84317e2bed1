package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Poll is what a match learns from its ledger.
type Poll struct {
	Changes   []Change
	Admitting bool
	// Deserted means that no person has a seat. The ledger then admits nobody, and has let go of its station.
	Deserted bool
}

// Join admits a socket to the seat that its user has: reserved, held, or still occupied by an older socket.
func (d *Directory) Join(now time.Duration, gameID string, client model.Client) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.games[gameID]; l != nil {
		d.expire(now, l)
		if len(l.changes) >= maxUnreadChanges {
			return errNotTicking
		}
		if seat := l.seatOf(client.UserID); seat != nil {
			var cause *api.Error
			if seat.State == api.Seat_PLAYING && seat.Client != client {
				cause = api.TakenOver.Errorf("another device took over your seat")
			}
			l.advance(seat, api.Seat_PLAYING, client, 0, cause)
			return nil
		}
	}
	return api.NoSeat.Errorf("you have no seat in this game")
}

// Part records that a socket is out of its game. A drop holds the seat, and a leave opens it. News of a socket that
// has been replaced changes nothing.
func (d *Directory) Part(now time.Duration, gameID string, client model.Client, dropped bool) {
	d.withSeat(gameID, client.UserID, func(l *ledger, seat *Seat) {
		switch {
		case seat.Client != client:
		case dropped:
			l.advance(seat, api.Seat_HELD, model.Client{}, now+l.rules.Rejoin, nil)
		default:
			d.vacate(l, seat, nil)
		}
	})
}

// Leave gives up a user's seat, and reports whether there was one. Withdraw does the same for a ticket.
func (d *Directory) Leave(now time.Duration, userID string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.seated[userID]; l != nil {
		d.expire(now, l)
	}
	l := d.seated[userID]
	if l != nil {
		d.vacate(l, l.seatOf(userID), api.Left.Errorf("you gave up your seat"))
	}
	return l != nil
}

// Kick opens a user's seat, and keeps the user out of that game.
func (d *Directory) Kick(gameID, userID string, cause *api.Error) {
	d.withSeat(gameID, userID, func(l *ledger, seat *Seat) {
		d.vacate(l, seat, cause)
		l.kicked = append(l.kicked[max(0, len(l.kicked)-maxKicked+1):], userID)
	})
}

// AdmitFor sets how much longer a game gives out seats: 0 for no longer, and a negative period for always. Seats that
// are reserved or held stay good.
func (d *Directory) AdmitFor(now time.Duration, gameID string, period time.Duration) {
	d.withGame(gameID, func(l *ledger) {
		l.admitFor(now, period)
		l.lapsed = !l.admitting(now)
	})
}

// FillWithBots puts a bot in each open seat.
func (d *Directory) FillWithBots(gameID string) {
	d.withGame(gameID, func(l *ledger) {
		for i := range l.seats {
			if seat := &l.seats[i]; seat.State == api.Seat_OPEN && !l.finished {
				l.change(seat, Seat{State: api.Seat_PLAYING, Bot: true}, nil)
			}
		}
	})
}

// RemoveBot opens a seat, if a bot has it.
func (d *Directory) RemoveBot(gameID string, number int) {
	d.withGame(gameID, func(l *ledger) {
		if seat := &l.seats[number]; seat.Bot {
			l.change(seat, Seat{}, nil)
		}
	})
}

// Finish records that a game has its result, and places elsewhere those who have yet to come. With requeue, its players
// go back in the queue too. It keeps its station for as long as anyone is seated.
func (d *Directory) Finish(now time.Duration, gameID string, requeue bool) {
	d.withGame(gameID, func(l *ledger) {
		d.expire(now, l)
		l.finished = true
		d.evacuate(now, l, requeue)
		d.remember(now, l)
	})
}

// PollGame hands a game its changes, in order, and shows the watchdog that it is alive. It returns false once the
// game has been ended.
func (d *Directory) PollGame(now time.Duration, gameID string) (poll Poll, open bool) {
	d.withGame(gameID, func(l *ledger) {
		d.expire(now, l)
		poll, open = Poll{Changes: l.changes, Admitting: l.admitting(now), Deserted: l.deserted()}, true
		l.changes, l.polledAt, l.lapsed = nil, now, !poll.Admitting
	})
	return poll, open
}

// End forgets a game, frees its seats and its station, and returns the sockets that have yet to be told.
func (d *Directory) End(now time.Duration, gameID string) (clients []model.Client) {
	d.withGame(gameID, func(l *ledger) {
		d.expire(now, l)
		d.evacuate(now, l, false)
		for i := range l.seats {
			if l.seats[i].hasPerson() {
				d.vacate(l, &l.seats[i], errEnded)
			}
		}
		for _, change := range l.changes {
			if change.Cause != nil && change.Before.Connected() {
				clients = append(clients, change.Before.Client)
			}
		}
		delete(d.games, gameID)
		d.ledgers = slices.DeleteFunc(d.ledgers, func(other *ledger) bool { return other == l })
	})
	return clients
}

// GameOf returns the name of the game in which a user has a seat, or "", and whether backfill could give another one there.
func (d *Directory) GameOf(now time.Duration, userID string) (name string, joinable bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.seated[userID]
	if l == nil {
		return "", false
	}
	return l.Game, !l.Private() && !l.rules.NoBackfill && l.admitting(now) && l.taken(anyTeam) < len(l.seats)
}

// Seated returns the users who have a seat in a round that goes on, in no set order.
func (d *Directory) Seated() (userIDs []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for userID, l := range d.seated {
		if !l.finished {
			userIDs = append(userIDs, userID)
		}
	}
	return userIDs
}

// RoundOf returns a round that is yet to be ended.
func (d *Directory) RoundOf(gameID string) (round Round, running bool) {
	d.withGame(gameID, func(l *ledger) { round, running = l.Round, true })
	return round, running
}

// Stalled returns the games that have not polled since a time.
func (d *Directory) Stalled(since time.Duration) (rounds []Round) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, l := range d.ledgers {
		if l.polledAt < since {
			rounds = append(rounds, l.Round)
		}
	}
	return rounds
}

func (d *Directory) withGame(gameID string, work func(*ledger)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.games[gameID]; l != nil {
		work(l)
		d.reshelve(l)
	}
}

func (d *Directory) withSeat(gameID, userID string, work func(*ledger, *Seat)) {
	d.withGame(gameID, func(l *ledger) {
		if seat := l.seatOf(userID); seat != nil {
			work(l, seat)
		}
	})
}

func (d *Directory) expire(now time.Duration, l *ledger) {
	for i := range l.seats {
		if seat := &l.seats[i]; (seat.State == api.Seat_RESERVED || seat.State == api.Seat_HELD) && now >= seat.Until {
			if seat.State == api.Seat_RESERVED {
				d.notify(l.Game, []Player{seat.Player}, api.NoticeSeatLost)
			}
			d.vacate(l, seat, nil)
		}
	}
}

// vacate opens a seat. When that was the last person's, the round can never go on, so the next caller at its station gets a
// new one.
func (d *Directory) vacate(l *ledger, seat *Seat, cause *api.Error) {
	delete(d.seated, seat.UserID)
	d.moved[seat.UserID] = struct{}{}
	l.change(seat, Seat{}, cause)
	if l.deserted() {
		l.finished = true
		if d.atStation[l.Stand] == l { // A rematch may have it.
			delete(d.atStation, l.Stand)
		}
	}
	d.reshelve(l)
}

// SeatedIn returns the users who have a seat in an instance, in no set order.
func (d *Directory) SeatedIn(id space.ID) (userIDs []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for userID, l := range d.seated {
		if l.Instance == id {
			userIDs = append(userIDs, userID)
		}
	}
	return userIDs
}
