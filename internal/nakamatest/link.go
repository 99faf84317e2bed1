package nakamatest

import (
	"slices"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
)

// link is the network between a client and its socket on the server.
type link struct {
	// down is closed once nothing more passes, either way.
	down chan struct{}
	wake chan struct{}

	mu sync.Mutex
	// inbound is what the server has yet to read.
	inbound []func()
	// outgoing is the server's queue, which fills only while the client does not read.
	outgoing []*rtapi.Envelope
	paused   bool
	received []*rtapi.Envelope
	// inFlight counts the last of received that were sent at lastSent, and that the client has not looked at.
	inFlight int
	lastSent time.Time
}

func newLink() *link { return &link{down: make(chan struct{}), wake: make(chan struct{}, 1)} }

func (l *link) toServer(read func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !closed(l.down) {
		l.inbound = append(l.inbound, read)
		offer(l.wake, struct{}{})
	}
}

// next returns nil if there is nothing to read.
func (l *link) next() (read func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.inbound) > 0 {
		read, l.inbound = l.inbound[0], l.inbound[1:]
	}
	return read
}

// toClient reports whether the queue had room.
func (l *link) toClient(message *rtapi.Envelope) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case closed(l.down):
	case l.paused && len(l.outgoing) == outgoingQueue:
		return false
	case l.paused:
		l.outgoing = append(l.outgoing, message)
	default:
		if now := time.Now(); !now.Equal(l.lastSent) {
			l.inFlight, l.lastSent = 0, now
		}
		l.received = append(l.received, message)
		l.inFlight++
	}
	return true
}

func (l *link) pause(paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.paused = paused; !paused && !closed(l.down) {
		l.received, l.outgoing, l.inFlight = append(l.received, l.outgoing...), nil, 0
	}
}

func (l *link) read(from int) []*rtapi.Envelope {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight = 0
	return slices.Clone(l.received[from:])
}

// hangUp ends the link, and reports whether the client was there to notice. It may lose what was sent in this instant,
// and may have a last message.
func (l *link) hangUp(loseInFlight bool, last *rtapi.Envelope) (noticed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if closed(l.down) {
		return false
	}
	close(l.down)
	if loseInFlight && time.Now().Equal(l.lastSent) {
		l.received = l.received[:len(l.received)-l.inFlight]
	}
	if last != nil && !l.paused {
		l.received = append(l.received, last)
	}
	return !l.paused
}
