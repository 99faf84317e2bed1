package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/core/legible"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// Records are keyed by user id and belong to the system user, since a client could create one under its own first.
const (
	StatusCollection   = "plaza_status"
	LastSeenCollection = "plaza_last_seen"
	formatVersion      = 1
)

type statusRecord struct {
	Version int `json:"version"`
	online.Status
}

type lastSeenRecord struct {
	Version int `json:"version"`
	// At is in Unix seconds.
	At int64 `json:"at"`
}

func (s Store) read(ctx context.Context, collection string, userIDs []string) (map[string]*nakama.StorageObject, error) {
	reads := make([]*runtime.StorageRead, len(userIDs))
	for i, id := range userIDs {
		reads[i] = &runtime.StorageRead{Collection: collection, Key: id}
	}
	objects, err := s.Nakama.StorageRead(ctx, reads)
	byUser := map[string]*nakama.StorageObject{}
	for _, object := range objects {
		byUser[object.GetKey()] = object
	}
	return byUser, err
}

// parseStatus takes a record that is damaged or from a later version as invisible, which gives nothing away.
func (s Store) parseStatus(object *nakama.StorageObject) (online.Status, error) {
	if object == nil {
		return online.Status{}, nil
	}
	var record statusRecord
	err := json.Unmarshal([]byte(object.GetValue()), &record)
	if err == nil && record.Version != formatVersion {
		err = fmt.Errorf("it has version %d, and this Plaza reads version %d", record.Version, formatVersion)
	}
	// An earlier release stored text as it was typed.
	if record.Text = legible.Text(record.Text, legible.ShortLines); err == nil && record.Text != "" {
		record.Text, err = chat.Clean(api.ChannelStatus, record.Text)
	}
	if err != nil {
		s.Log.Error("plaza: the storage object %s/%s is left alone, and its user is invisible: %v", StatusCollection, object.GetKey(), err)
		return online.Status{Invisible: true}, api.Internal.Errorf("your stored status cannot be read; the server's log has the cause")
	}
	return record.Status, nil
}

// Status reads one user's status.
func (s Store) Status(ctx context.Context, userID string) (online.Status, error) {
	objects, err := s.read(ctx, StatusCollection, []string{userID})
	status, _ := s.parseStatus(objects[userID]) // One that cannot be read is invisible.
	return status, err
}

// ChangeStatus applies a change to a user's stored status, and returns the result. Each try that loses a race means
// that another has won, and the limit on a player's changes bounds those.
func (s Store) ChangeStatus(ctx context.Context, userID string, change func(*online.Status)) (online.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	for {
		if status, err := s.tryChangeStatus(ctx, userID, change); !errors.Is(err, runtime.ErrStorageRejectedVersion) || ctx.Err() != nil {
			return status, err
		}
	}
}

func (s Store) tryChangeStatus(ctx context.Context, userID string, change func(*online.Status)) (online.Status, error) {
	objects, err := s.read(ctx, StatusCollection, []string{userID})
	if err != nil {
		return online.Status{}, err
	}
	before, err := s.parseStatus(objects[userID])
	status := before
	if change(&status); err != nil || status == before {
		return before, err
	}
	// The clock keeps revisions rising even if an operator deletes the record.
	status.Revision = max(status.Revision+1, time.Now().UnixMilli())
	_, err = s.Nakama.StorageWrite(ctx, []*runtime.StorageWrite{{
		Collection: StatusCollection, Key: userID, Version: cmp.Or(objects[userID].GetVersion(), "*"), Value: string(wire.JSON(statusRecord{formatVersion, status})),
	}})
	return status, err
}

// LastSeen returns the stored times of some users. One that cannot be read is left out.
func (s Store) LastSeen(ctx context.Context, userIDs []string) (map[string]int64, error) {
	objects, err := s.read(ctx, LastSeenCollection, userIDs)
	times := map[string]int64{}
	for id, object := range objects {
		var record lastSeenRecord
		if json.Unmarshal([]byte(object.GetValue()), &record) == nil && record.Version == formatVersion {
			times[id] = record.At
		}
	}
	return times, err
}

// SaveLastSeen stores times, in one transaction.
func (s Store) SaveLastSeen(ctx context.Context, times map[string]int64) error {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	var writes []*runtime.StorageWrite
	for id, at := range times {
		value := wire.JSON(lastSeenRecord{Version: formatVersion, At: at})
		writes = append(writes, &runtime.StorageWrite{Collection: LastSeenCollection, Key: id, Value: string(value)})
	}
	_, err := s.Nakama.StorageWrite(ctx, writes)
	return err
}

// Erase deletes both records of some users, in one transaction.
func (s Store) Erase(ctx context.Context, userIDs []string) error {
	var deletes []*runtime.StorageDelete
	for _, id := range userIDs {
		deletes = append(deletes, &runtime.StorageDelete{Collection: StatusCollection, Key: id}, &runtime.StorageDelete{Collection: LastSeenCollection, Key: id})
	}
	return s.Nakama.StorageDelete(ctx, deletes)
}

// PruneStatus deletes a status, unless it has changed since it was read. Of one with a mute or invisibility, which no
// age may lift, only the text goes.
func (s Store) PruneStatus(ctx context.Context, object *nakama.StorageObject) error {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	old, _ := s.parseStatus(object) // One that cannot be read is invisible, with no text.
	if !old.Invisible && old.MutedUntil <= time.Now().Unix() {
		return s.Nakama.StorageDelete(ctx, []*runtime.StorageDelete{{Collection: StatusCollection, Key: object.GetKey(), Version: object.GetVersion()}})
	} else if old.Text == "" {
		return nil
	}
	_, err := s.ChangeStatus(ctx, object.GetKey(), func(status *online.Status) {
		if *status == old {
			status.Text = ""
		}
	})
	return err
}
