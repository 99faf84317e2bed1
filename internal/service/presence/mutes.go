package presence

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/online"
)

// forGood is the end of the year 9999, in Unix seconds.
const forGood = 253402300799

func (f *Service) CachedMute(userID string) (muted, known bool) {
	found, _ := f.Presence(userID)
	return found.Muted, found.World == f.config.World
}

func (f *Service) Muted(ctx context.Context, userID string) (bool, error) {
	if muted, known := f.CachedMute(userID); known {
		return muted, nil
	}
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	status, err := f.store.Status(ctx, userID)
	return time.Now().Unix() < status.MutedUntil, err
}

func (f *Service) Mute(ctx context.Context, userID string, period time.Duration) error {
	var until int64
	if period > 0 {
		until = time.Now().Add(period).Unix() + 1
	} else if period < 0 {
		until = forGood
	}
	status, err := f.store.ChangeStatus(ctx, userID, func(status *online.Status) { status.MutedUntil = until })
	if err == nil {
		f.statusStored(userID, status)
	}
	return err
}
