package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

// Plan places every ticket that can be placed, in order of asking, and returns all news since the last call. It leaves
// out the tickets that the studio ranks.
func (d *Directory) Plan(now time.Duration) (news []News) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.plan(now)
	for _, t := range d.queue {
		if !d.ranked(t) {
			d.keepWaiting(t)
		}
	}
	news, d.news = d.news, nil
	return news
}

func (d *Directory) keepWaiting(t *ticket) {
	if t.fresh {
		t.fresh = false
		d.notify(t.Game, t.Players[1:], api.NoticeQueued)
	}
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
	case d.draining || now < t.notBefore || d.ranked(t):
		return false
	}
	for l, team := range d.withRoom(now, t) {
		d.seatTicket(now, t, l, team)
		return true
	}
	return t.GameID == "" && d.openFor(now, t)
}

// openFor seats a ticket in a new round, unless there are too many.
func (d *Directory) openFor(now time.Duration, t *ticket) bool {
	if len(d.games) >= d.config.MaxGames {
		return false
	}
	l := d.open(now, Round{Game: t.Game, Stand: d.freeStation(d.config.Games[t.Game], t.Space)})
	d.seatTicket(now, t, l, l.teamsFor(len(t.Players))[0])
	return true
}

func (d *Directory) seatTicket(now time.Duration, t *ticket, l *ledger, team int) {
	if d.endTicket(t, ""); d.config.Waited != nil {
		d.config.Waited(now, now-(t.expires-d.config.TicketTTL))
	}
	origin := t
	if t.GameID != "" { // No other round can make up for this one.
		origin = nil
	}
	d.seatGroup(now, l, team, t.Group, origin, t.fresh)
}
