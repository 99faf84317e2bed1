package online

import (
	"maps"
	"time"
)

// retryWindow is how long a message's id is remembered. The limit on messages bounds how many that makes.
const retryWindow = 5 * time.Minute

// Receipts remember the private messages that were delivered lately, so that one which is sent again arrives once.
type Receipts struct{ at map[receipt]time.Duration }

type receipt struct{ id, from, to string }

// Has reports whether a message with the same sender, recipient and id was delivered lately.
func (r Receipts) Has(m Message) bool {
	_, delivered := r.at[receipt{m.ID, m.From, m.To}]
	return delivered
}

// Note records a delivery, by this world or another.
func (r Receipts) Note(now time.Duration, m Message) { r.at[receipt{m.ID, m.From, m.To}] = now }

func (r Receipts) expire(now time.Duration) {
	maps.DeleteFunc(r.at, func(_ receipt, at time.Duration) bool { return now-at > retryWindow })
}
