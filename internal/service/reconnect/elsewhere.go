package reconnect

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/relay"
)

const shareInterval = 200 * time.Millisecond

// Elsewhere tells other worlds who has a seat here, and finds the world that has a user's.
type Elsewhere struct {
	Log    guard.Logger
	Worlds interface {
		Shared() bool
		Set(key, value string)
		Lookup(key string, visit func(world, value string))
		Find(world string) *model.Redirect
	}
	// Seated and Awaited list the users with a seat in a running round, and in one from before a restart.
	Seated, Awaited func() []string
}

// Run shares the seats until ctx ends.
func (e Elsewhere) Run(ctx context.Context) {
	if !e.Worlds.Shared() {
		return
	}
	var shared map[string]bool
	guard.Every(ctx, e.Log, "sharing seats", shareInterval, nil, func() {
		seated := map[string]bool{}
		for _, userID := range append(e.Seated(), e.Awaited()...) {
			if seated[userID] = true; !shared[userID] {
				e.Worlds.Set(relay.Seated+userID, "1")
			}
		}
		for userID := range shared {
			if !seated[userID] {
				e.Worlds.Set(relay.Seated+userID, "")
			}
		}
		shared = seated
	})
}

// SeatOf returns the way to another world that has a seat for a user, or nil.
func (e Elsewhere) SeatOf(userID string) *model.Redirect {
	var holder string
	if e.Worlds.Lookup(relay.Seated+userID, func(world, _ string) { holder = world }); holder == "" {
		return nil
	}
	return e.Worlds.Find(holder)
}
