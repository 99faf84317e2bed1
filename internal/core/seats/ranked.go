package seats

import (
	"cmp"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// rankAgainAfter is how soon a ticket that found no round, and could open none, is ranked again.
const rankAgainAfter = 500 * time.Millisecond

// Choice is a ticket whose round the studio chooses. That happens outside the lock, between Offers and Place.
type Choice struct{ ticket *ticket }

func (d *Directory) ranked(t *ticket) bool { return t.GameID == "" && d.config.Games[t.Game].Ranked }

// Choices returns a ranked game's tickets that are due, in order of asking.
func (d *Directory) Choices(now time.Duration, game string) (choices []Choice) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, t := range d.queue {
		if t.Game == game && d.ranked(t) && now >= t.notBefore && !d.draining {
			choices = append(choices, Choice{t})
		}
	}
	return choices
}

// Offers returns a ticket and the rounds with room for it, in the order that Plan would try them.
func (d *Directory) Offers(now time.Duration, c Choice) (ticket minigame.Ticket, offers []minigame.Offer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.waits(c.ticket) {
		return ticket, nil
	}
	for _, p := range c.ticket.Players {
		ticket.Players, ticket.Attributes = append(ticket.Players, p.candidate()), p.Attributes
	}
	for l := range d.withRoom(now, c.ticket) {
		offer := minigame.Offer{GameID: l.GameID, Station: l.Station}
		if l.Site != nil {
			offer.Params = l.Site.Params
		}
		for _, seat := range l.seats {
			if seat.hasPerson() {
				offer.Players = append(offer.Players, seat.candidate())
			}
		}
		offers = append(offers, offer)
	}
	return ticket, offers
}

func (p Player) candidate() minigame.Candidate {
	return minigame.Candidate{UserID: p.UserID, Data: p.Data, Attributes: p.Attributes}
}

func (d *Directory) waits(t *ticket) bool {
	return len(t.Players) > 0 && d.ticketOf[t.Players[0].UserID] == t
}

// Place seats a ticket in the first of some rounds that still has room for it, or else in a new one.
func (d *Directory) Place(now time.Duration, c Choice, gameIDs []string) {
	d.decide(c.ticket, func(t *ticket) bool {
		for _, id := range gameIDs {
			if l := d.games[id]; l != nil {
				if team, refusal := l.teamFor(now, t.Group); refusal == nil {
					d.seatTicket(now, t, l, team)
					return true
				}
			}
		}
		if d.openFor(now, t) {
			return true
		}
		t.notBefore = now + rankAgainAfter
		d.keepWaiting(t)
		return false
	})
}

// Fail ends a ticket that could not be ranked.
func (d *Directory) Fail(c Choice) {
	d.decide(c.ticket, func(t *ticket) bool {
		d.endTicket(t, api.NoticeTicketFailed)
		return true
	})
}

// decide takes a ticket that still waits out of the queue, if settle says so.
func (d *Directory) decide(t *ticket, settle func(*ticket) bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.waits(t) && settle(t) {
		d.queue = slices.DeleteFunc(d.queue, func(other *ticket) bool { return other == t })
	}
}

// Rank is a game's choice among its rounds.
type Rank = func(minigame.Ticket, minigame.Offer) (score float64, ok bool)

// Order returns the game ids of the offers that a Rank accepts, best first.
func Order(rank Rank, ticket minigame.Ticket, offers []minigame.Offer) (gameIDs []string) {
	scores := map[string]float64{}
	for _, offer := range offers {
		if score, ok := rank(ticket, offer); ok {
			gameIDs, scores[offer.GameID] = append(gameIDs, offer.GameID), score
		}
	}
	slices.SortStableFunc(gameIDs, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return gameIDs
}
