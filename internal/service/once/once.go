// Package once runs a studio's work once among all the worlds that share a database.
package once

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const (
	collection    = "plaza_once"
	formatVersion = 1
	maxKeyLength  = 128

	workTimeout = time.Minute
	// claimFor outlasts the work by the time to store its outcome, and by what the worlds' clocks may differ.
	claimFor     = workTimeout + storeTimeout + 10*time.Second
	storeTimeout = 20 * time.Second
	pollInterval = time.Second
)

type record struct {
	Version int `json:"version"`
	// Owner is new for each call, and Until is when its claim lapses, in Unix seconds.
	Owner string `json:"owner"`
	Until int64  `json:"until,omitempty"`
	Done  bool   `json:"done,omitempty"`
}

type objects interface {
	StorageRead(ctx context.Context, reads []*runtime.StorageRead) ([]*nakama.StorageObject, error)
	StorageWrite(ctx context.Context, writes []*runtime.StorageWrite) ([]*nakama.StorageObjectAck, error)
}

// Runner has no state but the database's, and nothing to run.
type Runner struct {
	objects  objects
	callback guard.Callback
}

// New returns a Runner.
func New(objects objects, log guard.Logger) *Runner {
	return &Runner{objects: objects, callback: guard.Callback{Name: "the work of Plaza.Once", Timeout: workTimeout, Log: log}}
}

// Do calls work unless a call with this key has succeeded. While another has the key, it waits to see how that ends.
func (r *Runner) Do(ctx context.Context, key string, work func(context.Context) error) (ran bool, err error) {
	if key == "" || utf8.RuneCountInString(key) > maxKeyLength || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) {
		return false, fmt.Errorf("plaza: the key of Once is text of 1 to %d characters, with no control character", maxKeyLength)
	}
	owner := rand.Text()
	version, err := r.claim(ctx, key, owner)
	if err != nil || version == "" {
		return false, err
	}
	// Once the key is claimed, its outcome is stored even if the caller has gone.
	ctx = context.WithoutCancel(ctx)
	began := time.Now()
	if err = r.callback.DoInTurn(ctx, key, work); err != nil && time.Since(began) >= workTimeout {
		return true, err // It may be running still, so its claim is left to lapse.
	}
	return true, errors.Join(err, r.settle(ctx, key, version, record{Version: formatVersion, Owner: owner, Done: err == nil}))
}

// claim returns the version of this owner's claim, or "" if the work has been done.
func (r *Runner) claim(ctx context.Context, key, owner string) (string, error) {
	for {
		held, version, err := r.read(ctx, key)
		switch {
		case err != nil || held.Done:
			return "", err
		case time.Now().Unix() >= held.Until:
			version, err = r.write(ctx, key, version, record{Version: formatVersion, Owner: owner, Until: time.Now().Add(claimFor).Unix()})
			if !errors.Is(err, runtime.ErrStorageRejectedVersion) {
				return version, err
			}
		default:
			if err := wait(ctx); err != nil {
				return "", fmt.Errorf("plaza: another call is still at the work of %q: %w", key, err)
			}
		}
	}
}

// settle rides out a short outage, since work that is done and not marked would be done again.
func (r *Runner) settle(ctx context.Context, key, version string, outcome record) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	for {
		_, err := r.write(ctx, key, version, outcome)
		if stored, _, _ := r.read(ctx, key); err == nil || stored == outcome { // A write can hold though its answer is lost.
			return nil
		}
		if errors.Is(err, runtime.ErrStorageRejectedVersion) || wait(ctx) != nil {
			return fmt.Errorf("plaza: the outcome of %q could not be stored, so its work may be done again: %w", key, err)
		}
	}
}

// read gives a key that was never claimed the version that creates it.
func (r *Runner) read(ctx context.Context, key string) (held record, version string, _ error) {
	found, err := r.objects.StorageRead(ctx, []*runtime.StorageRead{{Collection: collection, Key: key}})
	if err != nil || len(found) == 0 {
		return held, "*", err
	}
	if err := json.Unmarshal([]byte(found[0].GetValue()), &held); err != nil || held.Version != formatVersion {
		return record{}, "", fmt.Errorf("plaza: the storage object %s/%s is damaged or from a later version, and is left alone", collection, key)
	}
	return held, found[0].GetVersion(), nil
}

func (r *Runner) write(ctx context.Context, key, version string, value record) (string, error) {
	acks, err := r.objects.StorageWrite(ctx, []*runtime.StorageWrite{{Collection: collection, Key: key, Version: version, Value: string(wire.JSON(value))}})
	if err != nil {
		return "", err
	}
	return acks[0].GetVersion(), nil
}

func wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}
