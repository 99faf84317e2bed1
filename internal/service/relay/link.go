package relay

import (
	"context"
	"sync/atomic"

	"github.com/nats-io/nats.go"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// queueSize bounds the messages that wait in each queue. Further ones are dropped; a resync makes up for entries.
const queueSize = 8192

// Conn is the part of a NATS connection that a Relay needs. It does not echo, and comes back by itself.
type Conn interface {
	ChanSubscribe(subject string, incoming chan *nats.Msg) (*nats.Subscription, error)
	Publish(subject string, data []byte) error
	IsConnected() bool
	Close()
}

// Dialer fails only for settings that can never work: a broker that is down is tried for ever. linked is told the
// broker's limit each time that the connection comes up, and 0 when it goes down.
type Dialer func(linked func(maxPayload int64)) (Conn, error)

// link puts queues around a Conn, so that it never holds up the relay.
type link struct {
	conn     Conn
	prefix   string
	incoming chan *nats.Msg
	outgoing chan gossip.Outgoing
	dropped  atomic.Int64
	// maxPayload is 0 while the link is down. The connection's own lock can be held by a write.
	maxPayload atomic.Int64
	connected  guard.Wake
}

func newLink(config Config, start string) (_ *link, err error) {
	l := &link{prefix: config.Prefix, incoming: make(chan *nats.Msg, queueSize), outgoing: make(chan gossip.Outgoing, queueSize), connected: guard.NewWake()}
	l.conn, err = config.Dial(func(maxPayload int64) {
		if l.maxPayload.Store(maxPayload); maxPayload > 0 {
			l.connected.Signal()
		}
	})
	// One channel for both keeps a world's messages in the order in which it sent them.
	for _, to := range []string{"", start} {
		if err == nil {
			_, err = l.conn.ChanSubscribe(l.subject(to), l.incoming)
		}
	}
	return l, err
}

func (l *link) subject(to string) string {
	if to == "" {
		return l.prefix + ".all"
	}
	return l.prefix + ".to." + to
}

func (l *link) publish(message gossip.Outgoing) {
	l.count(l.conn.Publish(l.subject(message.To), message.Data) == nil)
}

func (l *link) count(passed bool) {
	if !passed {
		l.dropped.Add(1)
	}
}

// offer reports whether a queue had room.
func offer[T any](queue chan<- T, item T) bool {
	select {
	case queue <- item:
		return true
	default:
		return false
	}
}

// drain calls take for each item of a queue, until ctx ends.
func drain[T any](ctx context.Context, queue <-chan T, take func(T)) {
	for {
		select {
		case <-ctx.Done():
			return
		case item := <-queue:
			take(item)
		}
	}
}
