package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/heroiclabs/nakama-common/runtime"
)

const (
	payoutCollection = "plaza_payouts" // by the studio's key
	maxPayoutKey     = 128
)

// Payouts makes payments that are safe to repeat. All its state is in the database.
type Payouts struct{ Store *Store }

// PayOnce updates wallets and marks a key as paid in one transaction, unless the key has been paid before.
func (p Payouts) PayOnce(ctx context.Context, key string, updates []*runtime.WalletUpdate) error {
	if key == "" || len(key) > maxPayoutKey {
		return fmt.Errorf("plaza: the key of a payment must have from 1 to %d bytes", maxPayoutKey)
	}
	_, _, err := p.Store.nakama.MultiUpdate(ctx, nil, []*runtime.StorageWrite{put(payoutCollection, key, "*", p.Store.header)}, nil, updates, true)
	if errors.Is(err, runtime.ErrStorageRejectedVersion) {
		return nil
	}
	return err
}
