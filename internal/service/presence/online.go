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
	TakeMoved() []string
	Withdraw(userID string) bool
}

// Online owns the core. It sends each socket what is due, and stores when users were last seen.
type Online struct {
	config                 Config
	db                     store.Store
	circles                *Circles
	wakeSender, wakeLoader guard.Wake

	// mu is never held across I/O.
	mu   sync.Mutex
	core *online.Core
}

func newOnline(config Config, db store.Store, circles *Circles) *Online {
	core := online.Config{
		World: config.World, OfflineGrace: config.OfflineGrace, ReloadInterval: config.FriendRefresh,
		Origin: time.Now().Add(-clock.Now()), Sockets: config.Post.Sockets,
		Moved: func() []string { return append(config.Rooms.TakeMoved(), config.Seats.TakeMoved()...) },
		Place: func(userID string) model.Place {
			where, _ := config.Rooms.SpaceOf(userID)
			game, joinable := config.Seats.GameOf(clock.Now(), userID)
			return model.Place{Space: where.Name, Game: game, Joinable: joinable}
		},
	}
	if config.Relay.Shared() {
		core.Worlds = config.Relay
	}
	return &Online{config: config, db: db, circles: circles, wakeSender: guard.NewWake(), wakeLoader: guard.NewWake(), core: online.New(core)}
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
		var out []online.Outgoing
		o.with(func(core *online.Core, now time.Duration) {
			var gone []string
			out, gone = core.Tick(now)
			wait = core.Rest(now)
			for _, userID := range gone {
				o.circles.byUser.Delete(userID)
				o.config.Seats.Withdraw(userID)
			}
		})
		for _, message := range out {
			o.config.Post.Notify(message.To, message.Data, message.First)
		}
		return wait
	})
}

func (o *Online) save(ctx context.Context) {
	guard.Repeat(ctx, o.db.Log, "saving last_seen", nil, func() time.Duration {
		var times map[string]int64
		if o.with(func(core *online.Core, _ time.Duration) { times = core.Unsaved(saveBatch) }); len(times) == 0 {
			return saveInterval
		}
		if err := o.db.SaveLastSeen(ctx, times); err != nil {
			o.db.Log.Warn("plaza: could not store last_seen, and will try again: %v", err)
		} else if o.with(func(core *online.Core, _ time.Duration) { core.Saved(times) }); len(times) == saveBatch {
			return 0
		}
		return saveInterval
	})
}

// Look compares a user's sockets with Nakama's record. It does no harm to call it needlessly.
func (o *Online) Look(userID string) {
	o.with(func(core *online.Core, now time.Duration) { core.Look(now, userID) })
}

// Tell sends a user news of their seat or ticket.
func (o *Online) Tell(userID string, news model.SeatNews) {
	o.with(func(core *online.Core, now time.Duration) { core.Tell(now, userID, news) })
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

func (o *Online) reload(userIDs ...string) {
	o.with(func(core *online.Core, _ time.Duration) {
		for _, id := range userIDs {
			core.Reload(id)
		}
	})
}
