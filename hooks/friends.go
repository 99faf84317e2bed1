// Package hooks holds Plaza's handlers for Nakama's session events, friend changes and realtime messages, and the
// presence that they feed. It is called by module alone.
package hooks

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/hooks/internal/store"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

// friends connects the presence core to Nakama and the database.
type friends struct {
	server   wiring.Server
	settings wiring.Settings
	store    store.Store
	world    wiring.World
	filter   *chat.Filter
	worlds   *relay.Worlds
	// letters has the messages from other worlds, by sender.
	letters guard.Lanes
	// circles has each loaded user's. Spaces read it on their ticks, so it is not behind mu.
	circles                sync.Map // user id to *wiring.Circle
	messages, statusEdit   *ratelimit.Keyed
	wakeLoader, wakeSender guard.Wake

	// mu is never held across I/O.
	mu   sync.Mutex
	core *online.Core
	// loadEnded is closed, and replaced, after each load.
	loadEnded chan struct{}
	// announced has the changes that this world tells others of, and unsure those of others that need the database.
	announced map[string]change
	unsure    map[string]bool
}

// NewFriends returns friend presence, which does nothing until it is started.
func NewFriends(server wiring.Server, settings wiring.Settings) wiring.Friends {
	return &friends{
		server: server, settings: settings, store: store.Store{DB: server.DB, Nakama: server.Nakama, Log: server.Log},
		messages: ratelimit.NewKeyed(messageLimit), statusEdit: ratelimit.NewKeyed(statusLimit),
		wakeLoader: guard.NewWake(), wakeSender: guard.NewWake(), loadEnded: make(chan struct{}),
		worlds: settings.Worlds, announced: map[string]change{}, unsure: map[string]bool{},
	}
}

func (f *friends) Start(ctx context.Context, world wiring.World, filter *chat.Filter) {
	f.world, f.filter = world, filter
	config := online.Config{
		World: f.settings.World, OfflineGrace: f.settings.OfflineGrace, ReloadInterval: f.settings.FriendRefresh,
		Origin: time.Now().Add(-clock.Now()), Sockets: f.server.Sockets, Place: world.PlaceOf, Moved: world.TakeMoved,
	}
	if f.worlds.Shared() {
		config.Worlds = otherWorlds{f.worlds}
	}
	f.core = online.New(config)
	f.worlds.Handle(relay.Handlers{Changed: f.hearChanges, Asked: f.takeLetter, Describe: func() (population int, draining bool) {
		f.with(func(core *online.Core, _ time.Duration) { population = core.Population() })
		return population, world.Draining()
	}})
	go guard.Repeat(ctx, f.server.Log, "presence", f.wakeSender, f.tick)
	go guard.Every(ctx, f.server.Log, "loading friends", retryInterval, f.wakeLoader, func() {
		f.settleChanges(ctx)
		f.loadAll(ctx)
	})
	go guard.Every(ctx, f.server.Log, "saving last_seen", saveInterval, nil, func() { f.saveAll(ctx) })
	f.worlds.Subscribe(announcementTopic, f.hearAnnouncement)
}

// with runs work on the core.
func (f *friends) with(work func(core *online.Core, now time.Duration)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	wasSending := f.core.Sending()
	if work(f.core, clock.Now()); !wasSending && f.core.Sending() {
		f.wakeSender.Signal()
	}
}

func (f *friends) tick() (wait time.Duration) {
	var out []online.Outgoing
	f.with(func(core *online.Core, now time.Duration) {
		var gone []string
		out, gone = core.Tick(now)
		wait = core.Rest(now)
		for _, userID := range gone {
			f.circles.Delete(userID)
			f.world.WentOffline(userID)
		}
	})
	for _, message := range out {
		f.server.Notify(message.To, message.Data, message.First)
	}
	return wait
}

func (f *friends) Look(userID string) {
	f.with(func(core *online.Core, now time.Duration) {
		if core.Look(now, userID); !core.Fresh(userID) {
			f.wakeLoader.Signal()
		}
	})
}

func (f *friends) Tell(userID string, news wiring.SeatNews) {
	f.with(func(core *online.Core, now time.Duration) { core.Tell(now, userID, news) })
}

func (f *friends) Socket(userID, sessionID string) (delivery.Client, error) {
	var clients []delivery.Client
	f.with(func(core *online.Core, _ time.Duration) { clients = core.Sockets(userID) })
	for _, client := range slices.Backward(clients) {
		if sessionID == "" || sessionID == client.SessionID {
			return client, nil
		}
	}
	return delivery.Client{}, api.NoSocket.Errorf("this call needs the user to have an open socket")
}

func (f *friends) Circle(userID string) *wiring.Circle {
	found, _ := f.circles.Load(userID)
	circle, _ := found.(*wiring.Circle)
	return circle
}

func (f *friends) Hears(listenerID, speakerID string) bool {
	circle := f.Circle(listenerID)
	return circle != nil && !circle.Blocked.Has(speakerID)
}

func (f *friends) Presence(userID string) (found wiring.Presence, known bool) {
	f.with(func(core *online.Core, now time.Duration) { found, known = core.Presence(now, userID) })
	return found, known
}
