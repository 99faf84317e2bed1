package online

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
)

// maxNotices bounds the notices that wait for one socket. The oldest go, since the last says how things stand.
const maxNotices = 16

// seatNews is what a client has yet to be told of its seat or ticket. The notices come before the seat.
type seatNews struct {
	Notices []notice    `json:"notices,omitempty"`
	Seat    *model.Seat `json:"seat,omitempty"`
}

type notice struct {
	Type api.Notice `json:"type"`
	Game string     `json:"game,omitempty"`
	Text string     `json:"text,omitempty"`
}

func (n *seatNews) empty() bool { return n.Seat == nil && len(n.Notices) == 0 }

// add also drops a seat that is yet to be told of, since any later news of the user's own means that it is gone.
func (n *seatNews) add(news model.SeatNews) {
	if news.About == "" {
		n.Seat = news.Seat
	}
	if news.Notice != "" {
		n.notify(notice{Type: api.Notice(news.Notice), Game: news.Game, Text: news.About})
	}
}

// withdraw drops the word that a user is queued, unless later news says what became of that. holds is asked only then.
func (n *seatNews) withdraw(holds func() bool) {
	for i := len(n.Notices) - 1; i >= 0 && n.Seat == nil; i-- {
		switch n.Notices[i].Type {
		case api.NoticeAnnouncement, api.NoticeLeftOut:
		case api.NoticeQueued, api.NoticeRequeued:
			if holds() {
				return
			}
			n.Notices = slices.Delete(n.Notices, i, i+1)
		default:
			return
		}
	}
}

// notify keeps the last two announcements only, since more could outgrow a message.
func (n *seatNews) notify(next notice) {
	isAnnouncement := func(other notice) bool { return other.Type == api.NoticeAnnouncement }
	if first := slices.IndexFunc(n.Notices, isAnnouncement); isAnnouncement(next) && slices.ContainsFunc(n.Notices[first+1:], isAnnouncement) {
		n.Notices = slices.Delete(n.Notices, first, first+1)
	}
	n.Notices = append(n.Notices[max(0, len(n.Notices)-maxNotices+1):], next)
}

// Announce queues an operator's text for every socket, and for those who are reconnecting.
func (c *Core) Announce(now time.Duration, text string) {
	announcement := notice{Type: api.NoticeAnnouncement, Text: text}
	for _, u := range c.users {
		if len(u.sockets) == 0 {
			c.missed.of(now, u.id).notify(announcement)
		}
		for _, s := range u.sockets {
			s.seatNews.notify(announcement)
			c.outbox.schedule(now, s)
		}
	}
}

// Tell queues news for all a user's sockets, or else for their next. It returns false if too many wait already.
func (c *Core) Tell(now time.Duration, userID string, news model.SeatNews) bool {
	c.Look(now, userID)
	u := c.byID[userID]
	// There is always room for those who count as online.
	if u == nil && !c.missed.hasRoomFor(userID) {
		return false
	}
	if u == nil || len(u.sockets) == 0 {
		c.missed.of(now, userID).add(news)
		return true
	}
	for _, s := range u.sockets {
		s.seatNews.add(news)
		c.outbox.schedule(now, s)
	}
	return true
}
