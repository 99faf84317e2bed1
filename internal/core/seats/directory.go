package seats

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
)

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
	// Game is what the ticket is for.
	Game string
}

// ErrDraining refuses a seat, or a newcomer's place.
var ErrDraining = api.Draining.Errorf("this world takes nobody new; try another from plaza_worlds, or later")

// Directory knows what each user holds, and what they have yet to be told of it.
type Directory struct {
	ledgers *Ledgers
	mu      sync.Mutex
	// draining means that nobody new gets a place or a seat.
	draining bool
	seated   map[string]*ledger // by user id
	ticketOf map[string]*ticket // by user id
	news     []News
	// moved has those who have lost a seat since TakeMoved.
	moved map[string]struct{}
}

func (d *Directory) lock() *sync.Mutex {
	d.mu.Lock()
	return &d.mu
}

// Kick is that of Ledgers, for spaces.
func (d *Directory) Kick(gameID, userID string, cause *api.Error) {
	d.ledgers.Kick(gameID, userID, cause)
}

// HoldingOf returns what a user has now.
func (d *Directory) HoldingOf(now time.Duration, userID string) Holding {
	defer d.lock().Unlock()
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
	return l.Game, !l.Private() && !l.rules.NoBackfill && l.admitting(now) && l.taken(anyTeam) < len(l.seats)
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

// Withdraw takes a user out of the queue, and reports whether they were in it. If they asked for a party, its ticket
// ends; any other member goes alone.
func (d *Directory) Withdraw(userID string) bool {
	defer d.lock().Unlock()
	t := d.ticketOf[userID]
	if t == nil {
		return false
	}
	delete(d.ticketOf, userID)
	owner := t.Players[0].UserID == userID
	t.Players = slices.DeleteFunc(slices.Clone(t.Players), func(p Player) bool { return p.UserID == userID })
	if owner {
		d.endTicket(t, api.NoticeTicketCancelled)
	}
	return true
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
