package storage

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/matches/space"
)

// An instance lives on the world that has its lease. Leases are in the database, so that this holds while the relay is
// down. They do not expire one by one: each world renews one pulse, and its leases are good for as long as that is.
const (
	leaseCollection = "plaza_instances" // by a hash of the space and the key
	pulseCollection = "plaza_worlds"    // by world

	pulseInterval = 3 * time.Second
	pulseLife     = 15 * time.Second
)

type storedLease struct {
	header
	Owner    string `json:"owner"`
	Space    string `json:"space"`
	Instance string `json:"instance"`
	// Nonce gives each lease a version of its own, so that a late release cannot delete a later one.
	Nonce string `json:"nonce"`
}

type storedPulse struct {
	header
	Owner   string `json:"owner"`
	Address string `json:"address"`
	// Until is in Unix seconds.
	Until int64 `json:"until"`
}

// lease is one that this world has.
type lease struct {
	key, version string
	lost         func()
}

// Leases takes and keeps this world's leases.
type Leases struct {
	store   *Store
	address string
	wake    guard.Wake
	// pulsedAt belongs to Run.
	pulsedAt time.Duration

	mu sync.Mutex
	// leases has false for one that waits to be deleted.
	leases map[*lease]bool
}

// NewLeases writes the first pulse of a world that is not alone, with its public address.
func NewLeases(ctx context.Context, store *Store, address string) (*Leases, error) {
	k := &Leases{store: store, address: address, wake: guard.NewWake(), leases: map[*lease]bool{}}
	return k, k.keep(ctx)
}

// Run keeps the leases until ctx ends.
func (k *Leases) Run(ctx context.Context) {
	guard.Every(ctx, k.store.log, "keeping leases", retryInterval, k.wake, func() { _ = k.keep(ctx) }) // The next time may do.
}

func leaseKey(id space.ID) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(id.Name+"\x00"+id.Instance)))
}

// Lease takes an instance for this world, or fails with a *model.Redirect to the one that has it. lost is called if
// another world takes it after all, having had no sign of this one for a while. A world that is alone needs no lease.
func (k *Leases) Lease(ctx context.Context, id space.ID, lost func()) (release func(), err error) {
	if !k.store.worlds.Shared() {
		return func() {}, nil
	}
	if k.store.worlds.Duplicate() {
		return nil, relay.ErrCut
	}
	l := &lease{key: leaseKey(id), lost: lost}
	// A rejected write means that another world was quicker, which the next try finds.
	for range 3 {
		if l.version, err = k.tryLease(ctx, id); !errors.Is(err, runtime.ErrStorageRejectedVersion) {
			break
		}
	}
	if _, elsewhere := errors.AsType[*model.Redirect](err); elsewhere {
		return nil, err
	} else if err != nil {
		k.store.log.Warn("plaza: could not lease an instance of %s: %v", id.Name, err)
		return nil, api.Unavailable.Errorf("that instance cannot be opened just now; try again")
	}
	locked(&k.mu, func() { k.leases[l] = true })
	return func() {
		locked(&k.mu, func() { k.leases[l] = false })
		k.wake.Signal()
	}, nil
}

func (k *Leases) tryLease(ctx context.Context, id space.ID) (version string, _ error) {
	object, err := k.store.get(ctx, leaseCollection, leaseKey(id))
	if err == nil && object != nil {
		err = k.checkLapsed(ctx, object)
	}
	if err != nil {
		return "", err
	}
	value := storedLease{k.store.header, k.store.owner, id.Name, id.Instance, rand.Text()}
	return k.store.write(ctx, put(leaseCollection, leaseKey(id), cmp.Or(object.GetVersion(), "*"), value))
}

// checkLapsed returns nil if a lease is this world's own, or that of a start that has ended.
func (k *Leases) checkLapsed(ctx context.Context, object *nakama.StorageObject) error {
	var held storedLease
	if !k.store.parse(object, &held) {
		return errors.New("its lease cannot be read")
	}
	if held.World == k.store.header.World {
		return nil
	}
	object, err := k.store.get(ctx, pulseCollection, held.World)
	var pulse storedPulse
	// A world that the relay hears may only have lost the database.
	if k.store.parse(object, &pulse) && pulse.Owner == held.Owner && (time.Now().Unix() < pulse.Until || k.store.worlds.Find(held.World) != nil) {
		return &model.Redirect{World: held.World, Address: pulse.Address}
	}
	return err
}

// keep renews the pulse when that is due, and deletes the leases that have been released.
func (k *Leases) keep(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if !k.store.worlds.Shared() || k.store.worlds.Duplicate() {
		return nil
	}
	var held map[*lease]bool
	locked(&k.mu, func() { held = maps.Clone(k.leases) })
	if err := k.renewPulse(ctx, held); err != nil {
		return err
	}
	for l, inUse := range held {
		if inUse || clock.Now()-k.pulsedAt > pulseInterval { // The pulse comes first.
			continue
		}
		err := k.store.remove(ctx, leaseCollection, l.key, l.version)
		// A lease that has been replaced cannot be deleted, and need not be.
		if err != nil && !errors.Is(k.stillHas(ctx, l), errReplaced) {
			return err
		}
		locked(&k.mu, func() { delete(k.leases, l) })
	}
	return nil
}

func (k *Leases) renewPulse(ctx context.Context, held map[*lease]bool) error {
	now := clock.Now()
	if k.pulsedAt != 0 && now-k.pulsedAt < pulseInterval {
		return nil
	}
	pulse := storedPulse{k.store.header, k.store.owner, k.address, time.Now().Add(pulseLife).Unix()}
	if _, err := k.store.write(ctx, put(pulseCollection, k.store.header.World, "", pulse)); err != nil {
		return err
	}
	// After a lapse, any of them may have been taken.
	for l, inUse := range held {
		if !inUse || now-k.pulsedAt < pulseLife-2*pulseInterval {
			continue
		}
		if err := k.stillHas(ctx, l); errors.Is(err, errReplaced) {
			l.lost()
		} else if err != nil {
			return err
		}
	}
	k.pulsedAt = now
	return nil
}

var errReplaced = errors.New("the lease has been replaced")

func (k *Leases) stillHas(ctx context.Context, l *lease) error {
	object, err := k.store.get(ctx, leaseCollection, l.key)
	if err == nil && object.GetVersion() != l.version {
		return errReplaced
	}
	return err
}
