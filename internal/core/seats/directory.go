package seats

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
)

// News is something to tell a user: a seat or a notice.
type News struct {
	UserID, Game string
	Seat         *Reservation
	Notice       api.Notice
	// About is the user whom the notice names, if any.
	About string
	// Waited is set on the seats of a party that has been in the queue, and so may have changed since it was last read.
	Waited *Wait
	// Answered means that the user learns of the seat from a reply. Its round must be started all the same.
	Answered bool
}

// Holding is what a user has: a seat, a ticket or neither.
type Holding struct {
	Seat   *Reservation
	Queued bool
	// Game is what the ticket is for.
	Game string
}

// ErrDraining refuses a seat, or a newcomer's place.
var ErrDraining = api.Draining.Errorf("this world takes nobody new; try another from plaza_worlds, or later")

// maxOusted bounds the sockets of one user that are remembered as taken over.
const maxOusted = 8

// Directory knows what each user holds, and what they have yet to be told of it.
type Directory struct {
	mu sync.Mutex
	// draining means that nobody new gets a place or a seat.
	draining bool
	// closed is the refusal of a server that shuts down.
	closed   error
	seated   map[string]*ledger // by user id
	ticketOf map[string]*ticket // by user id
	news     []News
	// moved has those who have lost a seat since TakeMoved.
	moved map[string]struct{}
	// ousted has each user's sessions that were taken over, and have not joined a match since.
	ousted map[string][]string
}

func (d *Directory) lock() *sync.Mutex {
	d.mu.Lock()
	return &d.mu
}

// HoldingOf returns what a user has now.
func (d *Directory) HoldingOf(now time.Duration, userID string) Holding {
	defer d.lock().Unlock()
	return d.holdingOf(now, userID)
}

// Holds reports whether a user has a seat or a ticket.
func (d *Directory) Holds(now time.Duration, userID string) bool {
	holding := d.HoldingOf(now, userID)
	return holding.Seat != nil || holding.Queued
}

func (d *Directory) holdingOf(now time.Duration, userID string) Holding {
	if l := d.seated[userID]; l != nil && !l.finished && !l.seatOf(userID).overdue(now) {
		return Holding{Seat: new(l.reservation(userID))}
	}
	if t := d.ticketOf[userID]; t != nil {
		return Holding{Queued: true, Game: t.Game}
	}
	return Holding{}
}

// GameOf returns the name of the game in which a user has a seat, or "", and whether backfill could give another one there.
func (d *Directory) GameOf(now time.Duration, userID string) (name string, joinable bool) {
	defer d.lock().Unlock()
	l := d.seated[userID]
	if l == nil {
		return "", false
	}
	return l.Game, !l.InInstance() && l.PrivateTo == "" && !l.rules.NoBackfill && l.admitting(now) && l.taken(anyTeam) < len(l.seats)
}

// TakeMoved returns the users of whom GameOf may name something else than at the last call, in no set order.
// All who have a seat are among them, since time alone can close a game to newcomers.
func (d *Directory) TakeMoved() []string {
	defer d.lock().Unlock()
	defer clear(d.moved)
	return slices.AppendSeq(slices.Collect(maps.Keys(d.moved)), maps.Keys(d.seated))
}

// Seated returns the users who have a seat in a round that goes on, in no set order.
func (d *Directory) Seated() (userIDs []string) {
	defer d.lock().Unlock()
	for userID, l := range d.seated {
		if !l.finished {
			userIDs = append(userIDs, userID)
		}
	}
	return userIDs
}

// SeatedIn returns the users who have a seat in an instance, in no set order.
func (d *Directory) SeatedIn(id space.ID) (userIDs []string) {
	defer d.lock().Unlock()
	for userID, l := range d.seated {
		if l.Instance == id {
			userIDs = append(userIDs, userID)
		}
	}
	return userIDs
}

// SetDraining stops or starts the giving out of seats, and of places to those who have none. Tickets wait.
func (d *Directory) SetDraining(draining bool) {
	defer d.lock().Unlock()
	d.draining = draining
}

// Draining reports what SetDraining has set.
func (d *Directory) Draining() bool {
	defer d.lock().Unlock()
	return d.draining
}

// Closed returns an error once the server has begun to shut down.
func (d *Directory) Closed() error {
	defer d.lock().Unlock()
	return d.closed
}

// checkOpen returns why no seat or ticket is given just now, or nil.
func (d *Directory) checkOpen() error {
	if d.closed == nil && d.draining {
		return ErrDraining
	}
	return d.closed
}

// Withdraw takes a user out of the queue at their own wish, and reports whether they were in it.
func (d *Directory) Withdraw(userID string) bool {
	defer d.lock().Unlock()
	return d.withdraw(userID, "")
}

// Lapse ends the ticket of a user who has gone offline.
func (d *Directory) Lapse(userID string) {
	defer d.lock().Unlock()
	delete(d.ousted, userID)
	d.withdraw(userID, api.NoticeTicketExpired)
}

// withdraw ends a party's ticket if the user asked for it. Any other member goes alone.
func (d *Directory) withdraw(userID string, notice api.Notice) bool {
	t := d.ticketOf[userID]
	if t == nil {
		return false
	}
	delete(d.ticketOf, userID)
	d.notify(t.Game, []Player{{UserID: userID}}, notice)
	owner := t.Players[0].UserID == userID
	t.Players = slices.DeleteFunc(slices.Clone(t.Players), func(p Player) bool { return p.UserID == userID })
	if owner {
		d.endTicket(t, api.NoticeTicketCancelled)
	}
	return true
}

// Joined records that a socket has joined a match, and the session, if any, from which it took the avatar or the seat.
func (d *Directory) Joined(client model.Client, ousted string) {
	defer d.lock().Unlock()
	d.joined(client.UserID, client.SessionID, ousted)
}

func (d *Directory) joined(userID, sessionID, ousted string) {
	sessions := slices.DeleteFunc(d.ousted[userID], func(id string) bool { return id == sessionID || id == ousted })
	if ousted != "" {
		sessions = append(sessions[max(0, len(sessions)-maxOusted+1):], ousted)
	}
	if d.ousted[userID] = sessions; len(sessions) == 0 {
		delete(d.ousted, userID)
	}
}

// CheckSocket refuses a socket that was taken over what would cost another device its holding: leaving, or asking for a
// game while a result is shown. alone means that the user has no other socket. One that asks afresh is in use again.
func (d *Directory) CheckSocket(asker model.Asker, leaving, alone bool) error {
	defer d.lock().Unlock()
	l, seat := d.seated[asker.UserID], &Seat{}
	if l != nil {
		seat = l.seatOf(asker.UserID)
	}
	switch free := l == nil && d.ticketOf[asker.UserID] == nil; {
	case !slices.Contains(d.ousted[asker.UserID], asker.SessionID) || seat.Client.SessionID == asker.SessionID:
	case free && !leaving:
		d.joined(asker.UserID, asker.SessionID, "")
	case free || alone && seat.State != api.Seat_HELD:
	case leaving || l != nil && l.finished:
		return api.TakenOver.Errorf("another device has taken over; to play on this one, call plaza_reconnect and join")
	}
	return nil
}

// endTicket leaves it to the next plan to drop the ticket from the queue.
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

func (d *Directory) waits(t *ticket) bool {
	return len(t.Players) > 0 && d.ticketOf[t.Players[0].UserID] == t
}
