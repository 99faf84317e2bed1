package online

import (
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// maxWaitingMessages bounds the private messages that wait for one socket.
const maxWaitingMessages = 256

// ErrUnreachable is the one answer about someone who is offline, invisible, has blocked the caller, or is no friend.
var ErrUnreachable = api.NotFound.Errorf("no friend with that user id is online")

// ErrFlooded is the answer about someone for whom too many messages wait.
var ErrFlooded = api.RateLimited.Errorf("that friend is getting too many messages; try again in a moment")

// Message is a private message.
type Message struct {
	ID   string `json:"id"`
	From string `json:"from"`
	To   string `json:"-"`
	Text string `json:"text"`
}

// Deliver queues a message from a mutual friend for all the recipient's sockets, unless it has been already.
func (c *Core) Deliver(now time.Duration, m Message) error {
	if c.Receipts.Has(m) {
		return nil
	}
	c.Look(now, m.To)
	to := c.byID[m.To]
	if to == nil || to.shown == nil {
		return ErrUnreachable
	}
	if len(to.sockets) == 0 {
		return api.Unavailable.Errorf("that friend is reconnecting; try again in a moment")
	}
	for _, s := range to.sockets {
		if len(s.messages) >= maxWaitingMessages {
			return ErrFlooded
		}
	}
	encoded := wire.JSON(m)
	for _, s := range to.sockets {
		s.messages = append(s.messages, encoded)
		c.outbox.schedule(now, s)
	}
	c.Receipts.Note(now, m)
	return nil
}
