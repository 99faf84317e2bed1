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

func (n *seatNews) empty() bool { return n.Seat == nil && n.Notices == nil }

// add also drops a seat that is yet to be told of, since any later news means that it is gone.
func (n *seatNews) add(news model.SeatNews) {
	if n.Seat = news.Seat; news.Notice != "" {
		n.notify(notice{Type: api.Notice(news.Notice), Game: news.Game})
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
			u.missed.notify(announcement)
		}
		for _, s := range u.sockets {
			s.seatNews.notify(announcement)
			c.schedule(now, s)
		}
	}
}

// Tell queues news for all a user's sockets. For someone who is reconnecting, it waits for the next socket.
func (c *Core) Tell(now time.Duration, userID string, news model.SeatNews) {
	c.Look(now, userID)
	u := c.byID[userID]
	if u == nil {
		return
	}
	if len(u.sockets) == 0 {
		u.missed.add(news)
	}
	for _, s := range u.sockets {
		s.seatNews.add(news)
		c.schedule(now, s)
	}
}
