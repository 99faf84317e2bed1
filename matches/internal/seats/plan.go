package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

// Plan places every ticket that can be placed, in order of asking, and returns all news since the last call.
func (d *Directory) Plan(now time.Duration) (news []News) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.plan(now)
	for _, t := range d.queue {
		if t.fresh {
			t.fresh = false
			d.notify(t.Game, t.Players[1:], api.NoticeQueued)
		}
	}
	news, d.news = d.news, nil
	return news
}

func (d *Directory) plan(now time.Duration) {
	if len(d.queue) == 0 {
		return
	}
	// What needs players is worked out from the ledgers each time, so there is no second count to go wrong.
	var wanting []*ledger
	for _, l := range d.ledgers {
		if d.expire(now, l); l.admitting(now) && l.taken(anyTeam) < len(l.seats) {
			wanting = append(wanting, l)
		}
	}
	d.queue = slices.DeleteFunc(d.queue, func(t *ticket) bool { return d.settle(now, t, &wanting) })
}

// settle reports whether a ticket has been placed or has ended.
func (d *Directory) settle(now time.Duration, t *ticket, wanting *[]*ledger) bool {
	switch {
	case now >= t.expires && !t.fresh:
		d.endTicket(t, api.NoticeTicketExpired)
		return true
	case t.GameID != "" && d.canWaitFor(now, t.Ask) != nil:
		d.endTicket(t, api.NoticeTicketFailed)
		return true
	case now < t.notBefore:
		return false
	}
	l, team := bestFor(now, t, *wanting)
	if l == nil && t.GameID == "" && len(d.games) < d.config.MaxGames {
		l = d.open(now, t.Game, d.freeStation(d.config.Games[t.Game], t.Space))
		team, *wanting = l.teamsFor(len(t.Players))[0], append(*wanting, l)
	}
	if l == nil {
		return false
	}
	d.endTicket(t, "")
	origin := t
	if t.GameID != "" { // No other round can make up for this one.
		origin = nil
	}
	if d.seatGroup(now, l, team, t.Group, origin, t.fresh); l.taken(anyTeam) == len(l.seats) {
		*wanting = slices.DeleteFunc(*wanting, func(other *ledger) bool { return other == l })
	}
	return true
}

// bestFor picks the fullest round with room for a ticket, and the oldest of those. The ledgers are oldest first.
func bestFor(now time.Duration, t *ticket, ledgers []*ledger) (best *ledger, team int) {
	fullest := -1
	for _, l := range ledgers {
		if l.Game != t.Game || t.GameID != "" && t.GameID != l.GameID {
			continue
		}
		if taken := l.taken(anyTeam); taken > fullest {
			if fitting, refusal := l.teamFor(now, t.Group); refusal == nil {
				best, team, fullest = l, fitting, taken
			}
		}
	}
	return best, team
}
