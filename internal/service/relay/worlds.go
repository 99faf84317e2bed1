// Package relay connects the relay core to NATS. With no NATS it is a world that never meets another, so its callers
// have one path for both.
package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
)

const (
	tickInterval = 20 * time.Millisecond
	// twinWait is how long start-up listens for a live world with the same id, which answers at once.
	twinWait = 500 * time.Millisecond
)

// The kinds of entry, each a prefix of a user id.
const (
	// Online is how a user looks to their friends.
	Online = "u:"
	// Seated is there while a user has a seat to go back to.
	Seated = "s:"
	// Changed is there for a while after a user's friends or status have changed.
	Changed = "f:"
)

// Config describes a Worlds.
type Config struct {
	World, Address string
	Capacity       int
	// NATS has no URL for a world that is alone.
	NATS NATS
	Log  runtime.Logger
}

// Worlds is this world's view of the others. Its methods may be called from any goroutine, and only Ask waits.
type Worlds struct {
	config Config
	// link is nil for a world that is alone.
	link      *link
	malformed atomic.Int64
	topics    topics
	asks      asks
	posted    guard.Wake

	// mu is never held across I/O or a handler.
	mu       sync.Mutex
	node     *gossip.Node
	handlers Handlers
}

// Handlers take what other worlds say. They are called on one goroutine, and must not wait.
type Handlers struct {
	// Changed is told of each key to look up again.
	Changed func(keys []string)
	// Asked answers an Ask, by calling reply once from any goroutine.
	Asked func(data []byte, reply func(error))
	// Describe gives what goes in a heartbeat.
	Describe func() (population int, draining bool)
}

// Start connects to NATS, if there is one, and runs until ctx ends. It fails if a live world has this one's id, before
// anything that is stored under that id has been touched.
func Start(ctx context.Context, config Config) (_ *Worlds, err error) {
	start := rand.Text()
	w := &Worlds{config: config, node: gossip.New(gossip.Config{World: config.World, Start: start, Born: time.Now().UnixMilli(), Log: config.Log})}
	w.node.Info = gossip.Info{Address: config.Address, Capacity: config.Capacity}
	w.posted, w.topics.ctx, w.topics.log = guard.NewWake(), ctx, config.Log
	w.asks.last.Store(uint64(time.Now().UnixMicro())) // A late answer to an earlier start must match no id.
	if config.NATS.URL == "" {
		return w, nil
	}
	if w.link, err = dial(ctx, config.NATS, config.World, start, config.Log); err != nil {
		return nil, err
	}
	go w.run(ctx)
	for began := clock.Now(); w.link.conn.IsConnected() && clock.Now()-began < twinWait; time.Sleep(tickInterval) {
		if w.Duplicate() {
			return nil, fmt.Errorf("a live world has the id %q already; give each its own PLAZA_WORLD", config.World)
		}
	}
	return w, nil
}

// Handle sets the handlers.
func (w *Worlds) Handle(handlers Handlers) { w.with(func(*gossip.Node) { w.handlers = handlers }) }

func (w *Worlds) with(work func(*gossip.Node)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	work(w.node)
}

func (w *Worlds) run(ctx context.Context) {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for {
		var work func()
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work = w.tick
		case <-w.link.connected:
			work = func() { w.step((*gossip.Node).Reconnected) }
		case <-w.posted:
			work = func() { w.step(func(*gossip.Node) {}) }
		case message := <-w.link.incoming:
			work = func() { w.receive(message.Data) }
		}
		_ = guard.Run(w.config.Log, "the relay", work) // Run logs a panic.
	}
}

func (w *Worlds) tick() {
	info := w.own()
	w.step(func(node *gossip.Node) {
		node.Info, node.MaxPayload = info, cmp.Or(int(w.link.maxPayload.Load()), node.MaxPayload)
		node.Tick(clock.Now())
	})
}

func (w *Worlds) own() gossip.Info {
	info := gossip.Info{Address: w.config.Address, Capacity: w.config.Capacity}
	var describe func() (int, bool)
	if w.with(func(*gossip.Node) { describe = w.handlers.Describe }); describe != nil {
		info.Population, info.Draining = describe()
	}
	return info
}

func (w *Worlds) receive(data []byte) {
	if message, err := gossip.Decode(data); err != nil {
		w.Malformed(err)
	} else {
		w.step(func(node *gossip.Node) { node.Receive(clock.Now(), message) })
	}
}

// Malformed counts something from another world that cannot be read. It logs the 1st, 2nd, 4th and so on.
func (w *Worlds) Malformed(cause error) {
	if count := w.malformed.Add(1); count&(count-1) == 0 {
		w.config.Log.Warn("plaza: %d malformed relay messages are dropped so far; the last: %.200s", count, cause.Error())
	}
}

// step is for the relay's own goroutine. It runs work on the node, and acts on all that has come of it.
func (w *Worlds) step(work func(*gossip.Node)) {
	var effects gossip.Effects
	var handlers Handlers
	w.with(func(node *gossip.Node) {
		work(node)
		effects, handlers = node.Take(), w.handlers
	})
	for _, message := range effects.Send {
		w.link.send(message)
	}
	// Until there are handlers nobody is online here, and nothing needs to be told.
	if len(effects.Changed) > 0 && handlers.Changed != nil {
		handlers.Changed(effects.Changed)
	}
	for _, letter := range effects.Letters {
		w.open(letter, handlers)
	}
}

// Shared reports whether this world is set up to meet others.
func (w *Worlds) Shared() bool { return w.link != nil }

// Cut reports whether this world should be in touch with others, and cannot be.
func (w *Worlds) Cut() bool { return w.Shared() && (!w.link.up() || w.Duplicate()) }

// Duplicate reports whether an older world with this one's id is alive.
func (w *Worlds) Duplicate() (is bool) {
	w.with(func(node *gossip.Node) { is = node.Duplicate() })
	return is
}

// Set shares an entry, whose value is JSON. An empty one takes it away.
func (w *Worlds) Set(key, value string) {
	if w.Shared() {
		w.with(func(node *gossip.Node) { node.Set(key, value) })
	}
}

// Lookup calls visit for each other world that has an entry. visit must not call a Worlds, but for Malformed.
func (w *Worlds) Lookup(key string, visit func(world, value string)) {
	w.with(func(node *gossip.Node) { node.Lookup(key, visit) })
}

// Listing is one world, as plaza_worlds gives it.
type Listing struct {
	World      string `json:"world"`
	Address    string `json:"address"`
	Population int    `json:"population"`
	Capacity   int    `json:"capacity"`
	Draining   bool   `json:"draining"`
	Current    bool   `json:"current"`
}

// Own returns this world.
func (w *Worlds) Own() Listing { return w.listing(w.config.World, w.own()) }

func (w *Worlds) listing(world string, info gossip.Info) Listing {
	return Listing{world, info.Address, info.Population, info.Capacity, info.Draining, world == w.config.World}
}

// List returns this world and those that it hears, in order of id.
func (w *Worlds) List() (list []Listing) {
	var all map[string]gossip.Info
	w.with(func(node *gossip.Node) { all = node.Worlds() })
	all[w.config.World] = w.own()
	for _, world := range slices.Sorted(maps.Keys(all)) {
		list = append(list, w.listing(world, all[world]))
	}
	return list
}

// Find returns the way to another world, or nil if that is not heard.
func (w *Worlds) Find(world string) (way *model.Redirect) {
	w.with(func(node *gossip.Node) {
		if info, heard := node.Worlds()[world]; heard {
			way = &model.Redirect{World: world, Address: info.Address}
		}
	})
	return way
}

// Health is the state of the relay. The counts are since start-up.
type Health struct {
	Connected bool  `json:"connected"`
	Peers     int   `json:"peers"`
	Malformed int64 `json:"malformed"`
	Dropped   int64 `json:"dropped"`
	Resyncs   int64 `json:"resyncs"`
}

// Health returns the state of the relay.
func (w *Worlds) Health() (h Health) {
	if w.Shared() {
		h = Health{Connected: !w.Cut(), Malformed: w.malformed.Load(), Dropped: w.link.dropped.Load()}
		w.with(func(node *gossip.Node) { h.Peers, h.Resyncs = len(node.Worlds()), node.Resyncs })
	}
	return h
}
