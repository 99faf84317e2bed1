package reconnect

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/service/storage"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const noteInterval = 2 * time.Second

// PlaceNotes passes the places of all avatars on to storage.
type PlaceNotes struct {
	Log        guard.Logger
	EachAvatar func(ctx context.Context, visit func(where space.ID, userID string, at interest.Motion)) error
	Store      func(map[string]storage.Place)
}

// Run takes notes until ctx ends.
func (n PlaceNotes) Run(ctx context.Context) {
	guard.Every(ctx, n.Log, "noting places", noteInterval, nil, func() { _ = n.take(ctx) }) // The next time may do.
}

// Finish takes the last notes. It does not fail, since games must not wait for a space that is stuck.
func (n PlaceNotes) Finish(ctx context.Context) error {
	if err := n.take(ctx); err != nil {
		n.Log.Error("plaza: the last steps before the shutdown are not stored: %v", err)
	}
	return nil
}

// take notes all places, or none if a space does not answer.
func (n PlaceNotes) take(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, noteInterval)
	defer cancel()
	found := map[string]storage.Place{}
	err := n.EachAvatar(ctx, func(where space.ID, userID string, at interest.Motion) {
		found[userID] = storage.Place{
			Space: where.Name, Instance: where.Instance, At: [3]int32{at.Position.X, at.Position.Y, at.Position.Z}, Facing: at.Facing,
		}
	})
	if err == nil {
		n.Store(found)
	}
	return err
}
