package presence

import (
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

// maxNotices bounds the notices that wait for one socket. The oldest go, since the last says how things stand.
const maxNotices = 16

// seatNews is what a client has yet to be told of its seat or ticket. The notices come before the seat.
type seatNews struct {
	Notices []notice     `json:"notices,omitempty"`
	Seat    *wiring.Seat `json:"seat,omitempty"`
}

type notice struct {
	Type api.Notice `json:"type"`
	Game string     `json:"game"`
}

func (n *seatNews) empty() bool { return n.Seat == nil && n.Notices == nil }

// add also drops a seat that is yet to be told of, since any later news means that it is gone.
func (n *seatNews) add(news wiring.SeatNews) {
	if n.Seat = news.Seat; news.Notice != "" {
		n.Notices = append(n.Notices[max(0, len(n.Notices)-maxNotices+1):], notice{news.Notice, news.Game})
	}
}

// Tell queues news for all a user's sockets. For someone who is reconnecting, it waits for the next socket.
func (c *Core) Tell(now time.Duration, userID string, news wiring.SeatNews) {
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
