package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/guard"
)

const (
	maxCallsActive = 16
	callTimeout    = 30 * time.Second
	longestRetry   = time.Minute
	maxPayoutKey   = 128
)

// unheard is a final result that the studio's callback has yet to accept. Its marker in storage outlives the server.
type unheard struct {
	gameID  string
	wait    time.Duration
	retryAt time.Duration
}

func (k *Keeper) loadUnheard(ctx context.Context) error {
	if k.OnResult == nil {
		return nil
	}
	return k.each(ctx, outboxCollection, func(object *nakama.StorageObject) {
		if h := (header{}); k.parse(object, &h) && h.World == k.World {
			k.unheard = append(k.unheard, &unheard{gameID: object.GetKey()})
		}
	})
}

// callStudio starts the calls that are due. One that is slow or fails holds up no other result.
func (k *Keeper) callStudio(ctx context.Context) {
	k.locked(func() {
		k.unheard = slices.DeleteFunc(k.unheard, func(u *unheard) bool {
			if k.callsActive == maxCallsActive || clock.Now() < u.retryAt {
				return false
			}
			k.callsActive++
			go k.call(ctx, u)
			return true
		})
	})
}

func (k *Keeper) call(ctx context.Context, u *unheard) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var err error
	panicked := guard.Run(k.Log, "Config.OnResult", func() { err = k.hand(ctx, u.gameID) })
	k.locked(func() {
		if k.callsActive--; errors.Join(panicked, err) != nil {
			u.wait = min(max(2*u.wait, retryInterval), longestRetry)
			u.retryAt, k.unheard = clock.Now()+u.wait, append(k.unheard, u)
			k.Log.Warn("plaza: Config.OnResult failed for game %s, and is called again in %v: %v", u.gameID, u.wait, errors.Join(panicked, err))
		}
	})
	k.wake.Signal()
}

// hand passes the studio the record as it is stored.
func (k *Keeper) hand(ctx context.Context, gameID string) error {
	result, err := k.readResult(ctx, gameID)
	if result == nil {
		return err // With no error, the record is gone or unreadable. Its marker stays for a later version.
	}
	if err := k.OnResult(ctx, recordOf(result)); err != nil {
		return err
	}
	return k.Nakama.StorageDelete(ctx, []*runtime.StorageDelete{{Collection: outboxCollection, Key: gameID}})
}

// PayOnce updates wallets and marks a key as paid in one transaction, unless the key has been paid before.
func (k *Keeper) PayOnce(ctx context.Context, key string, updates []*runtime.WalletUpdate) error {
	if key == "" || len(key) > maxPayoutKey {
		return fmt.Errorf("plaza: the key of a payment must have from 1 to %d bytes", maxPayoutKey)
	}
	_, _, err := k.Nakama.MultiUpdate(ctx, nil, []*runtime.StorageWrite{put(payoutCollection, key, "*", k.header())}, nil, updates, true)
	if errors.Is(err, runtime.ErrStorageRejectedVersion) {
		return nil
	}
	return err
}
