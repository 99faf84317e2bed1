package storage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/round"
)

type storedCheckpoint struct {
	header
	Owner string `json:"owner"`
	*round.Checkpoint
}

// orphan is a checkpoint from before the restart that nobody has claimed yet.
type orphan struct {
	*round.Checkpoint
	expires time.Duration
	// turn is held while someone claims it.
	turn chan struct{}
}

var errNotOurs = errors.New("another server has its checkpoint")

// Save stores a checkpoint soon, in place of any earlier one of its game.
func (k *Keeper) Save(c *round.Checkpoint) {
	k.locked(func() { k.unsaved[c.GameID] = c })
	k.wake.Signal()
}

func (k *Keeper) writeCheckpoints(ctx context.Context) error {
	var batch []*round.Checkpoint
	k.locked(func() { batch = slices.Collect(maps.Values(k.unsaved)) })
	if len(batch) == 0 || k.write(ctx, batch...) == nil {
		return nil
	}
	// One bad checkpoint fails a whole transaction, and must not hold up the others.
	var failure error
	for _, c := range batch {
		if err := k.writeOwn(ctx, c); errors.Is(err, errNotOurs) {
			k.Log.Error("plaza: game %s is not stored: %v. Give each server its own PLAZA_WORLD.", c.GameID, err)
			k.locked(func() { delete(k.unsaved, c.GameID) })
		} else {
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}

// write stores checkpoints, on condition that nobody else has written them since this server last did or read them.
func (k *Keeper) write(ctx context.Context, batch ...*round.Checkpoint) error {
	writes := make([]*runtime.StorageWrite, len(batch))
	for i, c := range batch {
		writes[i] = put(checkpointCollection, c.GameID, "", storedCheckpoint{k.header(), k.owner, c})
		k.locked(func() { writes[i].Version = cmp.Or(k.versions[c.GameID], "*") })
	}
	acks, err := k.Nakama.StorageWrite(ctx, writes)
	k.locked(func() {
		for i, ack := range acks {
			if k.versions[ack.GetKey()] = ack.GetVersion(); k.unsaved[ack.GetKey()] == batch[i] {
				delete(k.unsaved, ack.GetKey())
			}
		}
	})
	return err
}

// writeOwn also gets over a write of this server's that went through although it seemed to fail.
func (k *Keeper) writeOwn(ctx context.Context, c *round.Checkpoint) error {
	if err := k.write(ctx, c); !errors.Is(err, runtime.ErrStorageRejectedVersion) {
		return err
	}
	object, err := k.get(ctx, checkpointCollection, c.GameID)
	var stored storedCheckpoint
	if err != nil {
		return err
	}
	if !k.parse(object, &stored) || stored.Owner != k.owner {
		return errNotOurs
	}
	k.locked(func() { k.versions[c.GameID] = object.GetVersion() })
	return k.write(ctx, c)
}

func (k *Keeper) loadCheckpoints(ctx context.Context) error {
	return k.each(ctx, checkpointCollection, func(object *nakama.StorageObject) {
		var stored storedCheckpoint
		if !k.parse(object, &stored) || stored.World != k.World {
			return
		}
		if stored.Checkpoint == nil || stored.GameID != object.GetKey() || len(stored.Seats) == 0 {
			k.leaveAlone(object, errors.New("it is not a whole checkpoint"))
			return
		}
		o := &orphan{Checkpoint: stored.Checkpoint, turn: make(chan struct{}, 1)}
		k.orphans[o.GameID], k.versions[o.GameID] = o, object.GetVersion()
		for _, seat := range o.Seats {
			if seat.UserID != "" {
				k.orphanOf[seat.UserID] = o
				o.expires = max(o.expires, clock.Now()+time.Duration(seat.Hold)*time.Millisecond)
			}
		}
	})
}

// Awaited returns the users whom a checkpoint from before the restart waits for.
func (k *Keeper) Awaited() (userIDs []string) {
	k.locked(func() { userIDs = slices.Collect(maps.Keys(k.orphanOf)) })
	return userIDs
}

// Claim takes the checkpoint from before the restart that has a user in it, if there is one, and passes it to restore.
// Its other players wait here until that has returned.
func (k *Keeper) Claim(ctx context.Context, userID string, restore func(*round.Checkpoint)) error {
	var o *orphan
	if k.locked(func() { o = k.orphanOf[userID] }); o == nil {
		return nil
	}
	return k.claim(ctx, o, restore)
}

func (k *Keeper) claim(ctx context.Context, o *orphan, use func(*round.Checkpoint)) error {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var unclaimed bool
	if k.locked(func() { unclaimed = k.orphans[o.GameID] == o }); !unclaimed || k.Worlds.Duplicate() { // A duplicate's are another's live games.
		return nil
	}
	err := k.writeOwn(ctx, o.Checkpoint)
	if err != nil && !errors.Is(err, errNotOurs) {
		return err
	}
	defer k.locked(func() {
		if delete(k.orphans, o.GameID); err != nil {
			delete(k.versions, o.GameID)
		}
		maps.DeleteFunc(k.orphanOf, func(_ string, other *orphan) bool { return other == o })
	})
	if err == nil {
		use(o.Checkpoint)
	}
	return nil
}

// expireOrphans records an aborted result for each game that nobody has come back to within its hold.
func (k *Keeper) expireOrphans(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	var orphans []*orphan
	k.locked(func() { orphans = slices.Collect(maps.Values(k.orphans)) })
	for _, o := range orphans {
		if clock.Now() >= o.expires && k.claim(ctx, o, func(c *round.Checkpoint) { k.Finish(c.Aborted(api.TooFewPlayers), nil, 0) }) != nil {
			return // The next round tries again.
		}
	}
}
