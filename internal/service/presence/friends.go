// Package presence knows who is online and who their friends are, and carries what they say to each other.
package presence

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/userid"
)

// Circle is a user's mutual friends, and those whom they block. Nothing changes it.
type Circle struct{ Friends, Blocked userid.Set }

// Config describes a Service.
type Config struct {
	Post                        delivery.Post
	DB                          *sql.DB
	World                       string
	OfflineGrace, FriendRefresh time.Duration
	Worlds                      *relay.Worlds
	Directory                   *seats.Directory
	Rooms                       *rooms.Book
	// FriendsChanged gets those whose friends or blocks have changed.
	FriendsChanged *changes.Queue
	FilterText     func(context.Context, api.Text) (string, error)
}

// Service connects the online core to Nakama and the database.
type Service struct {
	config Config
	store  store.Store
	filter *chat.Filter
	worlds *relay.Worlds
	// letters has the messages from other worlds, by sender.
	letters guard.Lanes
	// circles has each loaded user's. Spaces read it on their ticks, so it is not behind mu.
	circles                sync.Map // user id to *Circle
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

// New returns the service.
func New(config Config) *Service {
	f := &Service{
		config: config, store: store.Store{DB: config.DB, Nakama: config.Post.Nakama, Log: config.Post.Log},
		messages: ratelimit.NewKeyed(messageLimit), statusEdit: ratelimit.NewKeyed(statusLimit),
		wakeLoader: guard.NewWake(), wakeSender: guard.NewWake(), loadEnded: make(chan struct{}),
		worlds: config.Worlds, announced: map[string]change{}, unsure: map[string]bool{},
	}
	f.filter = chat.NewFilter(f, config.FilterText, config.Post.Log)
	coreConfig := online.Config{
		World: config.World, OfflineGrace: config.OfflineGrace, ReloadInterval: config.FriendRefresh,
		Origin: time.Now().Add(-clock.Now()), Sockets: config.Post.Sockets, Place: f.placeOf,
		Moved: func() []string { return append(config.Rooms.TakeMoved(), config.Directory.TakeMoved()...) },
	}
	if f.worlds.Shared() {
		coreConfig.Worlds = otherWorlds{f.worlds}
	}
	f.core = online.New(coreConfig)
	return f
}

// Filter returns the filter of players' text.
func (f *Service) Filter() *chat.Filter { return f.filter }

func (f *Service) placeOf(userID string) (place model.Place) {
	id, _ := f.config.Rooms.SpaceOf(userID)
	place.Space = id.Name
	place.Game, place.Joinable = f.config.Directory.GameOf(clock.Now(), userID)
	return place
}

// Run returns when ctx has ended.
func (f *Service) Run(ctx context.Context) {
	f.worlds.Handle(relay.Handlers{Changed: f.hearChanges, Asked: f.takeLetter, Describe: func() (population int, draining bool) {
		f.with(func(core *online.Core, _ time.Duration) { population = core.Population() })
		return population, f.config.Directory.Draining()
	}})
	f.worlds.Subscribe(announcementTopic, f.hearAnnouncement)
	go guard.Every(ctx, f.config.Post.Log, "loading friends", retryInterval, f.wakeLoader, func() {
		f.settleChanges(ctx)
		f.loadAll(ctx)
	})
	go guard.Every(ctx, f.config.Post.Log, "saving last_seen", saveInterval, nil, func() { f.saveAll(ctx) })
	guard.Repeat(ctx, f.config.Post.Log, "presence", f.wakeSender, f.tick)
}

// with runs work on the core.
func (f *Service) with(work func(core *online.Core, now time.Duration)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	wasSending := f.core.Sending()
	if work(f.core, clock.Now()); !wasSending && f.core.Sending() {
		f.wakeSender.Signal()
	}
}

func (f *Service) tick() (wait time.Duration) {
	var out []online.Outgoing
	f.with(func(core *online.Core, now time.Duration) {
		var gone []string
		out, gone = core.Tick(now)
		wait = core.Rest(now)
		for _, userID := range gone {
			f.circles.Delete(userID)
			f.config.Directory.Withdraw(userID)
		}
	})
	for _, message := range out {
		f.config.Post.Notify(message.To, message.Data, message.First)
	}
	return wait
}

func (f *Service) Look(userID string) {
	f.with(func(core *online.Core, now time.Duration) {
		if core.Look(now, userID); !core.Fresh(userID) {
			f.wakeLoader.Signal()
		}
	})
}

func (f *Service) Tell(userID string, news model.SeatNews) {
	f.with(func(core *online.Core, now time.Duration) { core.Tell(now, userID, news) })
}

func (f *Service) Socket(userID, sessionID string) (model.Client, error) {
	var clients []model.Client
	f.with(func(core *online.Core, _ time.Duration) { clients = core.Sockets(userID) })
	for _, client := range slices.Backward(clients) {
		if sessionID == "" || sessionID == client.SessionID {
			return client, nil
		}
	}
	return model.Client{}, api.NoSocket.Errorf("this call needs the user to have an open socket")
}

func (f *Service) Circle(userID string) *Circle {
	found, _ := f.circles.Load(userID)
	circle, _ := found.(*Circle)
	return circle
}

func (f *Service) Hears(listenerID, speakerID string) bool {
	circle := f.Circle(listenerID)
	return circle != nil && !circle.Blocked.Has(speakerID)
}

func (f *Service) Presence(userID string) (found model.Presence, known bool) {
	f.with(func(core *online.Core, now time.Duration) { found, known = core.Presence(now, userID) })
	return found, known
}
