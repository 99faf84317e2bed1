package presence

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/shutdown"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	saveBatch    = 500
	saveInterval = time.Second
)

type rooms interface {
	SpaceOf(userID string) (where space.ID, present bool)
	TakeMoved() []string
}

type seats interface {
	GameOf(now time.Duration, userID string) (name string, joinable bool)
	Holds(now time.Duration, userID string) bool
	TakeMoved() []string
	Lapse(userID string)
}

// Online owns the core. It sends each socket what is due, and stores when users were last seen.
type Online struct {
	config                 Config
	db                     store.Store
	circles                *Circles
	wakeSender, wakeLoader guard.Wake
	writing                chan struct{}

	// mu is never held across I/O.
	mu   sync.Mutex
	core *online.Core
}

func newOnline(config Config, db store.Store, circles *Circles) *Online {
	core := online.Config{
		World: config.World, OfflineGrace: config.OfflineGrace, ReloadInterval: config.FriendRefresh,
		Origin: time.Now().Add(-clock.Now()), Sockets: config.Post.Sockets, Hidden: config.Hidden, Changed: config.Changed,
		Moved: func() []string { return append(config.Rooms.TakeMoved(), config.Seats.TakeMoved()...) },
		Holds: func(userID string) bool { return config.Seats.Holds(clock.Now(), userID) },
		Place: func(userID string) model.Place {
			where, _ := config.Rooms.SpaceOf(userID)
			game, joinable := config.Seats.GameOf(clock.Now(), userID)
			return model.Place{Space: where.Name, Game: game, Joinable: joinable}
		},
	}
	if config.Relay.Shared() {
		core.Worlds = config.Relay
	}
	return &Online{
		config: config, db: db, circles: circles, wakeSender: guard.NewWake(), wakeLoader: guard.NewWake(),
		writing: make(chan struct{}, 1), core: online.New(core),
	}
}

// with runs work on the core, and wakes whoever has something to do after it.
func (o *Online) with(work func(core *online.Core, now time.Duration)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	wasSending, wasLoading := o.core.Sending(), o.core.Loading()
	if work(o.core, clock.Now()); !wasSending && o.core.Sending() {
		o.wakeSender.Signal()
	}
	if !wasLoading && o.core.Loading() {
		o.wakeLoader.Signal()
	}
	o.config.Relay.SetPopulation(o.core.Population())
}

func (o *Online) send(ctx context.Context) {
	guard.Repeat(ctx, o.db.Log, "presence", o.wakeSender, func() (wait time.Duration) {
		o.notify(func(core *online.Core, now time.Duration) []online.Outgoing {
			out, gone := core.Tick(now)
			wait = core.Rest(now)
			for _, userID := range gone {
				o.circles.byUser.Delete(userID)
				o.config.Seats.Lapse(userID)
			}
			return out
		})
		return wait
	})
	_ = guard.Run(o.db.Log, "presence", func() { o.notify((*online.Core).Flush) }) // Run logs a panic.
}

// notify sends what comes of some work on the core.
func (o *Online) notify(work func(*online.Core, time.Duration) []online.Outgoing) {
	var out []online.Outgoing
	o.with(func(core *online.Core, now time.Duration) { out = work(core, now) })
	for _, message := range out {
		o.config.Post.Notify(message.To, message.Data, message.First)
	}
}

func (o *Online) save(ctx context.Context) {
	guard.Every(ctx, o.db.Log, "saving last_seen", saveInterval, nil, func() {
		defer o.config.Backlog.Hold()()
		_ = shutdown.Insist(ctx, saveInterval, func() error {
			err := o.Flush(ctx)
			if err != nil && ctx.Err() == nil {
				o.db.Log.Warn("plaza: could not store last_seen, and will try again: %v", err)
			}
			return err
		})
	})
}

// Flush stores the last_seen times that wait.
func (o *Online) Flush(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = o.inTurn(ctx, func() (err error) { more, err = o.saveBatch(ctx); return err })
	}
	return err
}

func (o *Online) saveBatch(ctx context.Context) (more bool, err error) {
	var times map[string]int64
	if o.with(func(core *online.Core, _ time.Duration) { times = core.LastSeen.Unsaved(saveBatch) }); len(times) == 0 {
		return false, nil
	}
	if err = o.db.SaveLastSeen(ctx, times); err == nil {
		o.with(func(core *online.Core, _ time.Duration) { core.LastSeen.Saved(times) })
	}
	return len(times) == saveBatch, err
}

// inTurn keeps a time that is being stored from landing after its erasure.
func (o *Online) inTurn(ctx context.Context, write func() error) error {
	select {
	case o.writing <- struct{}{}:
		defer func() { <-o.writing }()
		return write()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Erase takes users offline, and deletes their statuses and last_seen.
func (o *Online) Erase(ctx context.Context, userIDs ...string) error {
	o.with(func(core *online.Core, now time.Duration) {
		for _, id := range userIDs {
			core.Erase(now, id)
			o.circles.byUser.Delete(id)
		}
	})
	return o.inTurn(ctx, func() error { return o.db.Erase(ctx, userIDs) })
}

// Evict takes a user offline at once.
func (o *Online) Evict(userID string) {
	o.with(func(core *online.Core, now time.Duration) {
		core.Evict(now, userID)
		o.circles.byUser.Delete(userID)
	})
}

// Users returns those who are online here.
func (o *Online) Users() (userIDs []string) {
	o.with(func(core *online.Core, _ time.Duration) { userIDs = core.Users() })
	return userIDs
}

// Count is the length of Users.
func (o *Online) Count() (count int) {
	o.with(func(core *online.Core, _ time.Duration) { count = core.Count() })
	return count
}

// Look compares a user's sockets with Nakama's record. It does no harm to call it needlessly.
func (o *Online) Look(userID string) {
	o.with(func(core *online.Core, now time.Duration) { core.Look(now, userID) })
}

// Tell sends a user news of their seat or ticket.
func (o *Online) Tell(userID string, news model.SeatNews) {
	var taken bool
	if o.with(func(core *online.Core, now time.Duration) { taken = core.Tell(now, userID, news) }); !taken {
		o.db.Log.Warn("plaza: user %s is offline and misses the notice %q, since too many wait already", userID, news.Notice)
	}
}

// Socket returns a user's socket with a session id, or the newest if that is empty.
func (o *Online) Socket(userID, sessionID string) (model.Client, error) {
	var clients []model.Client
	o.with(func(core *online.Core, _ time.Duration) { clients = core.Sockets(userID) })
	for _, client := range slices.Backward(clients) {
		if sessionID == "" || sessionID == client.SessionID {
			return client, nil
		}
	}
	return model.Client{}, api.NoSocket.Errorf("this call needs the user to have an open socket")
}

// Presence returns all that is known of a user who is loaded here, or who shows on another world.
func (o *Online) Presence(userID string) (found model.Presence, known bool) {
	o.with(func(core *online.Core, now time.Duration) { found, known = core.Presence(now, userID) })
	return found, known
}

// Reload has those of some users who are online loaded again.
func (o *Online) Reload(userIDs ...string) {
	o.with(func(core *online.Core, _ time.Duration) {
		for _, id := range userIDs {
			core.Reload(id)
		}
	})
}
