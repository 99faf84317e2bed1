package reconnect

import (
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/relay"
)

const shareInterval = 200 * time.Millisecond

// shareSeats returns what tells the other worlds who has a seat here, each time that it is called.
func (w *Service) shareSeats() func() {
	var shared map[string]bool
	return func() {
		seated := map[string]bool{}
		for _, userID := range append(w.Directory.Seated(), w.Keeper.Awaited()...) {
			if seated[userID] = true; !shared[userID] {
				w.Worlds.Set(relay.Seated+userID, "1")
			}
		}
		for userID := range shared {
			if !seated[userID] {
				w.Worlds.Set(relay.Seated+userID, "")
			}
		}
		shared = seated
	}
}

// seatElsewhere returns the way to another world that has a seat for a user, or nil.
func (w *Service) seatElsewhere(userID string) *model.Redirect {
	var holder string
	w.Worlds.Lookup(relay.Seated+userID, func(world, _ string) { holder = world })
	if holder == "" {
		return nil
	}
	return w.Worlds.Find(holder)
}
