package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
)

// Reservation names a seat that a player has.
type Reservation struct {
	GameID     string
	Seat, Team int
}

// Poll is what a match learns from its ledger.
type Poll struct {
	Changes   []Change
	Admitting bool
	// Deserted means that every seat is open. The ledger then admits nobody, and has let go of its station.
	Deserted bool
}

var errEnded = api.NotFound.Errorf("this game has ended")

// ReserveAtStation gives a player a seat in the game at fresh.Station. If there is none, fresh becomes that game.
func (d *Directory) ReserveAtStation(now time.Duration, player Player, fresh Game) (Reservation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.atStation[fresh.Station]; l != nil {
		if d.expire(now, l); d.atStation[fresh.Station] == l {
			return d.reserve(now, player, l)
		}
	}
	l := newLedger(now, fresh)
	reservation, err := d.reserve(now, player, l)
	if err == nil {
		d.games[l.ID], d.atStation[l.Station] = l, l
	}
	return reservation, err
}

// Reserve gives a player a seat in a game.
func (d *Directory) Reserve(now time.Duration, player Player, gameID string) (Reservation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.games[gameID]
	if l == nil {
		return Reservation{}, errEnded
	}
	d.expire(now, l)
	return d.reserve(now, player, l)
}

// reserve gives a player who asks again the same seat, and extends nothing.
func (d *Directory) reserve(now time.Duration, player Player, l *ledger) (Reservation, error) {
	if other := d.seated[player.UserID]; other != nil {
		d.expire(now, other)
	}
	other := d.seated[player.UserID]
	if other != nil && !other.finished {
		if other != l {
			return Reservation{}, api.AlreadySeated.Errorf("you have a seat in another game; call plaza_leave first")
		}
		seat := l.seatOf(player.UserID)
		return Reservation{l.ID, seat.Number, seat.Team}, nil
	}
	seat, err := l.openSeat(now, player.UserID)
	if err != nil {
		return Reservation{}, err
	}
	if other != nil {
		d.vacate(other, other.seatOf(player.UserID), api.Left.Errorf("you took a seat in another game"))
	}
	l.change(seat, Seat{State: api.Seat_RESERVED, Player: player, Until: now + l.Connect}, nil)
	d.seated[player.UserID] = l
	return Reservation{l.ID, seat.Number, seat.Team}, nil
}

// Join admits a socket to the seat that its user has: reserved, held, or still occupied by an older socket.
func (d *Directory) Join(now time.Duration, gameID string, client delivery.Client) error {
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
			l.change(seat, Seat{State: api.Seat_PLAYING, Player: seat.Player, Client: client}, cause)
			return nil
		}
	}
	return api.NoSeat.Errorf("you have no seat in this game")
}

// Part records that a socket is out of its game. A drop holds the seat, and a leave opens it. News of a socket that
// has been replaced changes nothing.
func (d *Directory) Part(now time.Duration, gameID string, client delivery.Client, dropped bool) {
	d.withSeat(gameID, client.UserID, func(l *ledger, seat *Seat) {
		switch {
		case seat.Client != client:
		case dropped:
			l.change(seat, Seat{State: api.Seat_HELD, Player: seat.Player, Until: now + l.Rejoin}, nil)
		default:
			d.vacate(l, seat, nil)
		}
	})
}

// Leave gives up a user's seat, and reports whether there was one.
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

// StopAdmission makes a game give out no more seats. Those reserved or held stay good.
func (d *Directory) StopAdmission(gameID string) {
	d.withGame(gameID, func(l *ledger) { l.stopAdmits = true })
}

// Finish records that a game has its result. It keeps its station until End.
func (d *Directory) Finish(gameID string) {
	d.withGame(gameID, func(l *ledger) { l.finished = true })
}

// PollGame hands a game its changes, in order, and shows the watchdog that it is alive. It returns false once the
// game has been ended.
func (d *Directory) PollGame(now time.Duration, gameID string) (poll Poll, open bool) {
	d.withGame(gameID, func(l *ledger) {
		d.expire(now, l)
		poll, open = Poll{Changes: l.changes, Admitting: l.admitting(now), Deserted: l.deserted()}, true
		l.changes, l.polledAt = nil, now
	})
	return poll, open
}

// End forgets a game, frees its seats and its station, and returns the sockets that have yet to be told.
func (d *Directory) End(gameID string) (clients []delivery.Client) {
	d.withGame(gameID, func(l *ledger) {
		for i := range l.seats {
			if l.seats[i].State != api.Seat_OPEN {
				d.vacate(l, &l.seats[i], errEnded)
			}
		}
		for _, change := range l.changes {
			if change.Cause != nil && change.Before.State == api.Seat_PLAYING {
				clients = append(clients, change.Before.Client)
			}
		}
		delete(d.games, gameID)
	})
	return clients
}

// StationOf returns the station of the unfinished game in which a user has a seat, or "".
func (d *Directory) StationOf(userID string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.seated[userID]; l != nil && !l.finished {
		return l.Station
	}
	return ""
}

// GameOf returns the name of the game in which a user has a seat, or "", and whether another could take one there.
func (d *Directory) GameOf(now time.Duration, userID string) (name string, joinable bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.seated[userID]
	if l == nil {
		return "", false
	}
	return l.Name, l.admitting(now) && slices.ContainsFunc(l.seats, func(s Seat) bool { return s.State == api.Seat_OPEN })
}

// Stalled returns the games that have not polled since a time.
func (d *Directory) Stalled(since time.Duration) (gameIDs []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, l := range d.games {
		if l.polledAt < since {
			gameIDs = append(gameIDs, id)
		}
	}
	slices.Sort(gameIDs)
	return gameIDs
}

func (d *Directory) withGame(gameID string, work func(*ledger)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.games[gameID]; l != nil {
		work(l)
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
			d.vacate(l, seat, nil)
		}
	}
}

// vacate opens a seat. When that was the last, the round can never go on, so the next caller at its station gets a
// new one.
func (d *Directory) vacate(l *ledger, seat *Seat, cause *api.Error) {
	delete(d.seated, seat.UserID)
	l.change(seat, Seat{}, cause)
	if l.deserted() {
		l.finished = true
		delete(d.atStation, l.Station)
	}
}
