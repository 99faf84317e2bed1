// Package storage stores what must outlive the server: checkpoints, results and players' places. It also keeps the
// leases of instances.
//
// Games hand it their records and go on; one goroutine writes them, and tries again for as long as the database is
// down. Every object belongs to the system user and has a format version. One that is damaged, or from a later
// version, is logged and left alone.
package storage

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/wire"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	checkpointCollection = "plaza_checkpoints"     // by game id
	resultCollection     = "plaza_results"         // by game id
	outboxCollection     = "plaza_results_unheard" // by game id
	lastGameCollection   = "plaza_last_game"       // by user id
	placesCollection     = "plaza_places"          // by world
	payoutCollection     = "plaza_payouts"         // by the studio's key

	formatVersion = 1
	systemUser    = "00000000-0000-0000-0000-000000000000"

	retryInterval = time.Second
	writeTimeout  = 20 * time.Second
)

// Config describes a Keeper.
type Config struct {
	Nakama runtime.NakamaModule
	Log    runtime.Logger
	World  string
	// Address is this world's public one.
	Address string
	Worlds  *relay.Worlds
	// RejoinGrace is the setting.
	RejoinGrace time.Duration
	// OnResult may be nil.
	OnResult func(context.Context, minigame.Record) error
}

// Keeper is the storage of one world. Its methods may be called from any goroutine; those with a context wait for the
// database.
type Keeper struct {
	Config
	// owner names this run of the server in its checkpoints.
	owner string
	wake  guard.Wake
	// writing makes flushes take turns.
	writing    sync.Mutex
	wakeLeases guard.Wake
	// pulsedAt belongs to the goroutine that keeps leases.
	pulsedAt time.Duration

	mu          sync.Mutex
	unsaved     map[string]*round.Checkpoint // by game id
	versions    map[string]string            // of the checkpoints in storage, by game id
	orphans     map[string]*orphan           // by game id
	orphanOf    map[string]*orphan           // by user id
	pending     []*Receipt
	pendingFor  map[string]*Receipt // by user id
	unheard     []*unheard
	callsActive int
	places      placeBook
	// leases has false for one that waits to be deleted.
	leases map[*lease]bool
}

// header starts every stored object.
type header struct {
	Version int    `json:"version"`
	World   string `json:"world,omitempty"`
}

// Start reads what an earlier run of this world left, and writes until ctx ends.
func Start(ctx context.Context, config Config) (*Keeper, error) {
	k := &Keeper{
		Config: config, owner: rand.Text(), wake: guard.NewWake(), wakeLeases: guard.NewWake(), leases: map[*lease]bool{},
		unsaved: map[string]*round.Checkpoint{}, versions: map[string]string{},
		orphans: map[string]*orphan{}, orphanOf: map[string]*orphan{}, pendingFor: map[string]*Receipt{},
	}
	if err := errors.Join(k.loadCheckpoints(ctx), k.loadUnheard(ctx), k.loadPlaces(ctx)); err != nil {
		return nil, fmt.Errorf("reading storage: %w", err)
	}
	if k.Worlds.Shared() {
		if err := k.keepLeases(ctx); err != nil {
			return nil, fmt.Errorf("writing storage: %w", err)
		}
		go guard.Every(ctx, config.Log, "keeping leases", retryInterval, k.wakeLeases, func() { _ = k.keepLeases(ctx) }) // The next time may do.
	}
	go guard.Every(ctx, config.Log, "storing games", retryInterval, k.wake, func() {
		k.expireOrphans(ctx)
		if err := k.Flush(ctx); err != nil {
			k.Log.Warn("plaza: could not store games, and will try again: %v", err)
			select {
			case <-ctx.Done():
			case <-time.After(retryInterval):
			}
		}
		k.callStudio(ctx)
	})
	return k, nil
}

// Flush writes all that waits.
func (k *Keeper) Flush(ctx context.Context) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return errors.Join(k.writeCheckpoints(ctx), k.writeResults(ctx), k.writePlaces(ctx))
}

func (k *Keeper) locked(work func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	work()
}

func (k *Keeper) header() header { return header{formatVersion, k.World} }

func put(collection, key, version string, value any) *runtime.StorageWrite {
	return &runtime.StorageWrite{Collection: collection, Key: key, Version: version, Value: string(wire.JSON(value))}
}

// get returns nil if there is no such object.
func (k *Keeper) get(ctx context.Context, collection, key string) (*nakama.StorageObject, error) {
	objects, err := k.Nakama.StorageRead(ctx, []*runtime.StorageRead{{Collection: collection, Key: key}})
	if len(objects) == 0 {
		return nil, err
	}
	return objects[0], err
}

func (k *Keeper) each(ctx context.Context, collection string, visit func(*nakama.StorageObject)) error {
	for cursor := ""; ; {
		objects, next, err := k.Nakama.StorageList(ctx, "", systemUser, collection, 100, cursor)
		for _, object := range objects {
			visit(object)
		}
		if cursor = next; err != nil || cursor == "" {
			return err
		}
	}
}

// parse reports whether an object is there and can be read.
func (k *Keeper) parse(object *nakama.StorageObject, into any) bool {
	if object == nil {
		return false
	}
	var h header
	err := json.Unmarshal([]byte(object.GetValue()), &h)
	if err == nil && h.Version != formatVersion {
		err = fmt.Errorf("it has version %d, and this Plaza reads version %d", h.Version, formatVersion)
	}
	if err == nil {
		err = json.Unmarshal([]byte(object.GetValue()), into)
	}
	if err != nil {
		k.leaveAlone(object, err)
	}
	return err == nil
}

func (k *Keeper) leaveAlone(object *nakama.StorageObject, cause error) {
	k.Log.Error("plaza: the storage object %s/%s is left alone: %v", object.GetCollection(), object.GetKey(), cause)
}
