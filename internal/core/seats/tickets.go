package seats

import (
	"cmp"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

const (
	maxTickets = 50_000
	// A ticket whose round falls through is placed again after a wait that doubles each time, up to maxAttempts in all.
	firstRetry  = 200 * time.Millisecond
	maxAttempts = 5
)

// Ask is a request for seats.
type Ask struct {
	Game string
	Group
	// GameID, if set, is the only round that will do.
	GameID string
	// Space is where a new round should be, if it has a free station.
	Space string
}

type ticket struct {
	Ask
	serial             uint64
	notBefore, expires time.Duration
	attempts           int
	// fresh means that the one who asked still waits for the reply.
	fresh bool
}

// News is something to tell a user: a seat or a notice.
type News struct {
	UserID, Game string
	Seat         *Reservation
	Notice       api.Notice
	// Answered means that the user learns of the seat from a reply. Its round must be started all the same.
	Answered bool
}

// Holding is what a user has: a seat, a ticket or neither.
type Holding struct {
	Seat   *Reservation
	Queued bool
}

func (d *Directory) rulesFor(game string) (Rules, error) {
	rules, known := d.config.Games[game]
	switch {
	case !known:
		return rules, api.NotFound.Errorf("there is no game %.64q", game)
	case rules.NoBackfill:
		return rules, api.Forbidden.Errorf("%s is not joined through backfill", game)
	}
	return rules, nil
}

// CheckBackfill returns why a game cannot be asked for, or nil.
func (d *Directory) CheckBackfill(game string) error {
	_, err := d.rulesFor(game)
	return err
}

// Enqueue gives a group a ticket, for the next Plan to place. If the one who asks has such a seat or ticket already,
// it does nothing.
func (d *Directory) Enqueue(now time.Duration, ask Ask) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, err := d.rulesFor(ask.Game); err != nil || d.hasAlready(now, ask) {
		return err
	}
	if err := d.checkFree(now, ask.Group, ask.Game); err != nil {
		return err
	}
	if ask.GameID != "" {
		if err := d.canWaitFor(now, ask); err != nil {
			return err
		}
	}
	if len(d.queue) >= maxTickets {
		return api.Full.Errorf("too many players wait for a game; try again later")
	}
	d.lastTicket++
	d.insert(&ticket{Ask: ask, serial: d.lastTicket, expires: now + d.config.TicketTTL, fresh: true})
	return nil
}

func (d *Directory) hasAlready(now time.Duration, ask Ask) bool {
	asker := ask.Players[0].UserID
	var has Ask
	if l := d.liveLedgerOf(now, asker); l != nil {
		has = Ask{Game: l.Game, GameID: l.GameID, Group: Group{Party: l.seatOf(asker).Party}}
	} else if t := d.ticketOf[asker]; t != nil {
		has = t.Ask
	}
	return has.Game == ask.Game && cmp.Or(ask.GameID, has.GameID) == has.GameID && cmp.Or(ask.Party, has.Party) == has.Party
}

// canWaitFor fails if waiting will not get a group into the one round that it wants.
func (d *Directory) canWaitFor(now time.Duration, ask Ask) error {
	l := d.games[ask.GameID]
	if l == nil {
		return errEnded
	}
	if _, refusal := l.teamFor(now, ask.Group); refusal == errKicked || refusal == errClosed {
		return refusal
	}
	return nil
}

func (d *Directory) insert(t *ticket) {
	at, _ := slices.BinarySearchFunc(d.queue, t.serial+1, func(other *ticket, serial uint64) int { return cmp.Compare(other.serial, serial) })
	d.queue = slices.Insert(d.queue, at, t)
	for _, p := range t.Players {
		d.leaveFinished(p.UserID)
		d.ticketOf[p.UserID] = t
	}
}

// HoldingOf returns what a user has now.
func (d *Directory) HoldingOf(now time.Duration, userID string) Holding {
	d.mu.Lock()
	defer d.mu.Unlock()
	if l := d.liveLedgerOf(now, userID); l != nil {
		reservation := l.reservation(l.seatOf(userID))
		return Holding{Seat: &reservation}
	}
	return Holding{Queued: d.ticketOf[userID] != nil}
}

// Withdraw takes a user out of the queue, and reports whether they were in it. If they asked for a party, its ticket
// ends; any other member goes alone.
func (d *Directory) Withdraw(userID string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	t := d.ticketOf[userID]
	if t == nil {
		return false
	}
	delete(d.ticketOf, userID)
	owner := t.Players[0].UserID == userID
	t.Players = slices.DeleteFunc(slices.Clone(t.Players), func(p Player) bool { return p.UserID == userID })
	if owner {
		d.endTicket(t, api.NoticeTicketCancelled)
		d.queue = slices.DeleteFunc(d.queue, func(other *ticket) bool { return other == t })
	}
	return true
}

// endTicket leaves it to the caller to take the ticket out of the queue.
func (d *Directory) endTicket(t *ticket, notice api.Notice) {
	for _, p := range t.Players {
		delete(d.ticketOf, p.UserID)
	}
	d.notify(t.Game, t.Players, notice)
}

func (d *Directory) notify(game string, players []Player, notice api.Notice) {
	for i := 0; notice != "" && i < len(players); i++ {
		d.news = append(d.news, News{UserID: players[i].UserID, Game: game, Notice: notice})
	}
}

// evacuate opens the seats of a round that is over for those who have not come, and with all for those who play too.
// Parties stay together. Someone who had asked for any seat gets their place in the queue back.
func (d *Directory) evacuate(now time.Duration, l *ledger, all bool) {
	for i := range l.seats {
		first := l.seats[i]
		goes := func(s Seat) bool { return s.State == api.Seat_RESERVED || all && s.Connected() }
		if !goes(first) {
			continue
		}
		next := &ticket{Ask: Ask{Game: l.Game, Group: Group{Party: first.Party}}, notBefore: now, expires: now + d.config.TicketTTL}
		for j := range l.seats {
			if s := &l.seats[j]; goes(*s) && (j == i || s.Party != "" && s.Party == first.Party && s.Team == first.Team) {
				next.Players = append(next.Players, Player{UserID: s.UserID, Outfit: s.Outfit, Data: s.Data, Attributes: s.Attributes})
				d.vacate(l, s, api.Aborted.Errorf("the round was aborted, and you are back in the queue"))
			}
		}
		if old := first.ticket; old != nil {
			next.serial, next.Space = old.serial, old.Space
			if first.State == api.Seat_RESERVED {
				next.attempts = old.attempts + 1
				next.notBefore += time.Duration(float64(firstRetry<<old.attempts) * (0.5 + d.config.Random.Float64()))
			}
		}
		switch {
		case first.ticket == nil && !all:
			d.notify(l.Game, next.Players, api.NoticeSeatLost)
		case next.attempts >= maxAttempts:
			d.notify(l.Game, next.Players, api.NoticeTicketFailed)
		default:
			d.insert(next)
			d.notify(l.Game, next.Players, api.NoticeRequeued)
		}
	}
}
