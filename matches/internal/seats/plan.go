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
	d.queue = slices.DeleteFunc(d.queue, func(t *ticket) bool { return d.settle(now, t) })
}

// settle reports whether a ticket has been placed or has ended.
func (d *Directory) settle(now time.Duration, t *ticket) bool {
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
	l, team := d.bestFor(now, t)
	if l == nil && t.GameID == "" && len(d.games) < d.config.MaxGames {
		l = d.open(now, t.Game, d.freeStation(d.config.Games[t.Game], t.Space))
		team = l.teamsFor(len(t.Players))[0]
	}
	if l == nil {
		return false
	}
	d.endTicket(t, "")
	origin := t
	if t.GameID != "" { // No other round can make up for this one.
		origin = nil
	}
	d.seatGroup(now, l, team, t.Group, origin, t.fresh)
	return true
}
