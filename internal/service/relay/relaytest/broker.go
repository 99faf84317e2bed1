// Package relaytest is a broker in memory, for tests of several worlds. It starts no goroutine, and has no clock.
package relaytest

import (
	"cmp"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/nakama-plaza/plaza/internal/service/relay"
)

// Broker passes each message on at once. The zero value is ready.
type Broker struct {
	// MaxPayload is what worlds are told of the limit. Zero means 1 MiB.
	MaxPayload int64

	mu    sync.Mutex
	conns []*conn
	cut   map[string]bool
}

type conn struct {
	*Broker
	name     string
	linked   func(int64)
	subjects map[string]chan *nats.Msg
	closed   bool
}

// Dialer returns the way in for one world.
func (b *Broker) Dialer(name string) relay.Dialer {
	return func(linked func(int64)) (relay.Conn, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		c := &conn{Broker: b, name: name, linked: linked, subjects: map[string]chan *nats.Msg{}}
		b.conns = append(b.conns, c)
		c.report()
		return c, nil
	}
}

// SetCut takes a world's connections down, or brings them back. What is sent meanwhile is lost.
func (b *Broker) SetCut(name string, cut bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cut == nil {
		b.cut = map[string]bool{}
	}
	b.cut[name] = cut
	for _, c := range b.conns {
		if c.name == name && !c.closed {
			c.report()
		}
	}
}

func (c *conn) up() bool { return !c.closed && !c.cut[c.name] }

func (c *conn) report() { c.linked(map[bool]int64{true: cmp.Or(c.MaxPayload, 1<<20)}[c.up()]) }

func (c *conn) ChanSubscribe(subject string, incoming chan *nats.Msg) (*nats.Subscription, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subjects[subject] = incoming
	return nil, nil
}

func (c *conn) Publish(subject string, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.up() {
		return nats.ErrReconnectBufExceeded
	}
	for _, other := range c.conns {
		if other != c && other.up() {
			select {
			case other.subjects[subject] <- &nats.Msg{Subject: subject, Data: data}:
			default: // It has no such subscription, or is too slow.
			}
		}
	}
	return nil
}

func (c *conn) IsConnected() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.up()
}

func (c *conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.report()
}
