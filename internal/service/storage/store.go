// Package storage stores what must outlive the server. Each kind of record has a part of its own, whose methods may be
// called from any goroutine; those with a context wait for the database.
//
// Games hand over their records and go on. A part's Run writes them, and tries again for as long as the database is
// down. Every object belongs to the system user and has a format version. One that is damaged, or from a later version,
// is logged and left alone.
package storage

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const (
	formatVersion = 1
	systemUser    = "00000000-0000-0000-0000-000000000000"

	retryInterval = time.Second
	writeTimeout  = 20 * time.Second
)

// otherWorlds is the relay. What is stored under the name of a world that is a Duplicate is another's, and live.
type otherWorlds interface {
	Shared() bool
	Duplicate() bool
	Find(world string) *model.Redirect
}

// Store is one world's way to the database, which the parts share. It has no state.
type Store struct {
	nakama runtime.NakamaModule
	log    runtime.Logger
	worlds otherWorlds
	header header
	// owner names this run of the server.
	owner string
}

// header starts every stored object.
type header struct {
	Version int    `json:"version"`
	World   string `json:"world,omitempty"`
}

// NewStore returns the Store of a world.
func NewStore(nk runtime.NakamaModule, log runtime.Logger, world string, worlds otherWorlds) *Store {
	return &Store{nk, log, worlds, header{formatVersion, world}, rand.Text()}
}

// keepWriting calls flush on each signal until ctx ends, and each second while it fails.
func (s *Store) keepWriting(ctx context.Context, what string, wake guard.Wake, flush func(context.Context) error) {
	guard.Every(ctx, s.log, "storing "+what, retryInterval, wake, func() {
		writing, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		if err := flush(writing); err != nil && ctx.Err() == nil {
			s.log.Warn("plaza: could not store %s, and will try again: %v", what, err)
			select {
			case <-ctx.Done():
			case <-time.After(retryInterval):
			}
		}
	})
}

func put(collection, key, version string, value any) *runtime.StorageWrite {
	return &runtime.StorageWrite{Collection: collection, Key: key, Version: version, Value: string(wire.JSON(value))}
}

// write returns the object's new version.
func (s *Store) write(ctx context.Context, write *runtime.StorageWrite) (string, error) {
	acks, err := s.nakama.StorageWrite(ctx, []*runtime.StorageWrite{write})
	if err != nil {
		return "", err
	}
	return acks[0].GetVersion(), nil
}

func (s *Store) remove(ctx context.Context, collection, key, version string) error {
	return s.nakama.StorageDelete(ctx, []*runtime.StorageDelete{{Collection: collection, Key: key, Version: version}})
}

// get returns nil if there is no such object.
func (s *Store) get(ctx context.Context, collection, key string) (*nakama.StorageObject, error) {
	objects, err := s.nakama.StorageRead(ctx, []*runtime.StorageRead{{Collection: collection, Key: key}})
	if len(objects) == 0 {
		return nil, err
	}
	return objects[0], err
}

func (s *Store) each(ctx context.Context, collection string, visit func(*nakama.StorageObject)) error {
	for cursor := ""; ; {
		objects, next, err := s.nakama.StorageList(ctx, "", systemUser, collection, 100, cursor)
		if err != nil {
			return fmt.Errorf("reading storage: %w", err)
		}
		for _, object := range objects {
			visit(object)
		}
		if cursor = next; cursor == "" {
			return nil
		}
	}
}

// parse reports whether an object is there and can be read.
func (s *Store) parse(object *nakama.StorageObject, into any) bool {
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
		s.leaveAlone(object, err)
	}
	return err == nil
}

func (s *Store) leaveAlone(object *nakama.StorageObject, cause error) {
	s.log.Error("plaza: the storage object %s/%s is left alone: %v", object.GetCollection(), object.GetKey(), cause)
}

// turn is a lock that is held across a call to the database, so a wait for it can be given up.
type turn chan struct{}

func (t turn) take(ctx context.Context, work func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func locked(mu *sync.Mutex, work func()) {
	mu.Lock()
	defer mu.Unlock()
	work()
}
