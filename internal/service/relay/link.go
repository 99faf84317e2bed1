package relay

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// queueSize bounds the messages that wait in each queue. Further ones are dropped; a resync makes up for entries.
const queueSize = 8192

const redialWait = time.Second

// Conn is the part of a NATS connection that a Relay needs. It does not echo, and comes back by itself until it is closed.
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
	config   Config
	start    string
	incoming chan *nats.Msg
	outgoing chan gossip.Outgoing
	dropped  atomic.Int64
	// maxPayload is 0 while the link is down. Each Conn has its own, since an old one's last report can be late.
	maxPayload atomic.Pointer[atomic.Int64]
	connected  guard.Wake

	// These belong to the goroutine that publishes.
	conn      Conn
	dialledAt time.Time
}

func newLink(config Config, start string) (*link, error) {
	l := &link{config: config, start: start, incoming: make(chan *nats.Msg, queueSize), outgoing: make(chan gossip.Outgoing, queueSize), connected: guard.NewWake()}
	return l, l.dial()
}

func (l *link) dial() error {
	limit := &atomic.Int64{}
	l.maxPayload.Store(limit)
	l.dialledAt = time.Now()
	conn, err := l.config.Dial(func(maxPayload int64) {
		if limit.Store(maxPayload); maxPayload > 0 {
			l.connected.Signal()
		}
	})
	// One channel for both keeps a world's messages in the order in which it sent them.
	for _, to := range []string{"", l.start} {
		if err == nil {
			l.conn = conn
			_, err = conn.ChanSubscribe(l.subject(to), l.incoming)
		}
	}
	return err
}

func (l *link) subject(to string) string {
	if to == "" {
		return l.config.Prefix + ".all"
	}
	return l.config.Prefix + ".to." + to
}

// publish also replaces a connection that has given up, as NATS's client does at an error that it does not know.
func (l *link) publish(message gossip.Outgoing) {
	err := l.conn.Publish(l.subject(message.To), message.Data)
	if l.count(err == nil); errors.Is(err, nats.ErrConnectionClosed) && time.Since(l.dialledAt) >= redialWait {
		if err := l.dial(); err != nil {
			l.config.Log.Error("plaza: %v. This world goes on by itself, and tries again.", err)
		}
	}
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
