package storage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	resultCollection   = "plaza_results"         // by game id
	unheardCollection  = "plaza_results_unheard" // by game id, until OnResult has accepted it
	lastGameCollection = "plaza_last_game"       // by user id

	// maxPending bounds the results that wait for a database that is down.
	maxPending = 200_000
	// How long plaza_reconnect tells of a result: to someone who was away at the end, and to someone whose socket seemed
	// to be there. Nakama notices a dead one well within that minute.
	tellAbsent  = 10 * time.Minute
	tellPresent = time.Minute
)

type storedResult struct {
	header
	model.Result
}

// lastGame points from a user to the result that they may not have seen.
type lastGame struct {
	Version int    `json:"version"`
	GameID  string `json:"game_id"`
	// SessionID is the socket that was sent the result, if any.
	SessionID string `json:"session_id,omitempty"`
	// Until is in Unix seconds.
	Until int64 `json:"until"`
}

func (l lastGame) isNewsTo(sessionID string) bool {
	return time.Now().Unix() < l.Until && (l.SessionID == "" || l.SessionID != sessionID)
}

// Receipt stands for a result on its way to storage.
type Receipt struct {
	result    model.Result
	concerned map[string]lastGame
	final     atomic.Bool
}

// Final reports whether the result has been stored.
func (r *Receipt) Final() bool { return r.final.Load() }

// Results stores how rounds ended.
type Results struct {
	store       *Store
	checkpoints *Checkpoints
	unheard     *changes.Queue
	wake        guard.Wake

	mu         sync.Mutex
	pending    []*Receipt
	pendingFor map[string]*Receipt // by user id
}

// NewResults returns a Results that adds each final result's game id to unheard. That is nil if there is no OnResult.
func NewResults(store *Store, checkpoints *Checkpoints, unheard *changes.Queue) *Results {
	return &Results{store: store, checkpoints: checkpoints, unheard: unheard, wake: guard.NewWake(), pendingFor: map[string]*Receipt{}}
}

// Run writes until ctx ends.
func (k *Results) Run(ctx context.Context) { k.store.keepWriting(ctx, "results", k.wake, k.Flush) }

// Finish records a result soon, and deletes its game's checkpoint in the same transaction. present has the session id
// of each user who is connected, and hold is the game's.
func (k *Results) Finish(ending round.Ending, present map[string]string, hold time.Duration) *Receipt {
	receipt := &Receipt{result: resultOf(ending), concerned: map[string]lastGame{}}
	for _, userID := range ending.Concerned {
		period := max(tellAbsent, hold)
		if present[userID] != "" {
			period = tellPresent
		}
		receipt.concerned[userID] = lastGame{formatVersion, ending.GameID, present[userID], time.Now().Add(period).Unix()}
	}
	locked(&k.mu, func() {
		if len(k.pending) >= maxPending {
			k.store.log.Error("plaza: too many results wait for the database, and this one is not stored: %s", wire.JSON(receipt.result))
			return
		}
		k.pending = append(k.pending, receipt)
		for userID := range receipt.concerned {
			k.pendingFor[userID] = receipt
		}
	})
	k.wake.Signal()
	return receipt
}

// Flush writes all that waits. It must not be called beside Run.
func (k *Results) Flush(ctx context.Context) (failure error) {
	var batch []*Receipt
	locked(&k.mu, func() { batch = slices.Clone(k.pending) })
	if err := k.checkpoints.retire(ctx, batch); err != nil {
		return err
	}
	for i, failures := 0, 0; i < len(batch) && failures < 3; i++ { // A few failures mean that the database is down.
		if err := k.write(ctx, batch[i]); err != nil {
			failure, failures = cmp.Or(failure, err), failures+1
		}
	}
	locked(&k.mu, func() { k.pending = slices.DeleteFunc(k.pending, (*Receipt).Final) })
	return failure
}

func (k *Results) write(ctx context.Context, r *Receipt) error {
	gameID := r.result.GameID
	writes := []*runtime.StorageWrite{put(resultCollection, gameID, "*", storedResult{k.store.header, r.result})}
	for userID, last := range r.concerned {
		writes = append(writes, put(lastGameCollection, userID, "", last))
	}
	if k.unheard != nil {
		writes = append(writes, put(unheardCollection, gameID, "", k.store.header))
	}
	checkpoint := []*runtime.StorageDelete{{Collection: checkpointCollection, Key: gameID}}
	_, _, err := k.store.nakama.MultiUpdate(ctx, nil, writes, checkpoint, nil, false)
	// An earlier try went through although it seemed to fail. The first record stands.
	if errors.Is(err, runtime.ErrStorageRejectedVersion) {
		err = k.store.nakama.StorageDelete(ctx, checkpoint)
	}
	if err != nil {
		return err
	}
	if r.final.Store(true); k.unheard != nil {
		k.unheard.Add(gameID)
	}
	locked(&k.mu, func() {
		for userID := range r.concerned {
			if k.pendingFor[userID] == r {
				delete(k.pendingFor, userID)
			}
		}
	})
	return nil
}

// Missed returns the result of a user's last game, if this socket may not have seen it. Otherwise it returns nil.
func (k *Results) Missed(ctx context.Context, userID, sessionID string) (*model.Result, error) {
	var receipt *Receipt
	if locked(&k.mu, func() { receipt = k.pendingFor[userID] }); receipt != nil {
		if !receipt.concerned[userID].isNewsTo(sessionID) {
			return nil, nil
		}
		result := receipt.result
		result.Status = "pending"
		return &result, nil
	}
	object, err := k.store.get(ctx, lastGameCollection, userID)
	var last lastGame
	if !k.store.parse(object, &last) || !last.isNewsTo(sessionID) {
		return nil, err
	}
	return readResult(ctx, k.store, last.GameID)
}

// readResult returns nil for a record that is gone or cannot be read.
func readResult(ctx context.Context, store *Store, gameID string) (*model.Result, error) {
	object, err := store.get(ctx, resultCollection, gameID)
	var stored storedResult
	if !store.parse(object, &stored) {
		return nil, err
	}
	stored.Status = "final"
	return &stored.Result, nil
}

func resultOf(e round.Ending) model.Result {
	result := model.Result{
		GameID: e.GameID, Game: e.Game, Station: e.Station, EndedAt: time.Now().Unix(), Aborted: e.Result.GetAborted(), Data: e.Result.GetData(),
	}
	for _, s := range e.Result.GetStandings() {
		standing := model.Standing{UserID: s.GetUserId(), Bot: s.GetBot(), Seat: s.GetSeat(), Team: s.GetTeam(), Rank: s.GetRank(), Score: s.GetScore()}
		if s.GetOutcome() != api.Standing_OUTCOME_UNSPECIFIED {
			standing.Outcome = strings.ToLower(s.GetOutcome().String())
		}
		result.Standings = append(result.Standings, standing)
	}
	return result
}

func recordOf(r *model.Result) minigame.Record {
	result := &api.Result{Aborted: r.Aborted, Data: r.Data, Final: true}
	for _, s := range r.Standings {
		result.Standings = append(result.Standings, &api.Standing{
			UserId: s.UserID, Bot: s.Bot, Seat: s.Seat, Team: s.Team, Rank: s.Rank, Score: s.Score,
			Outcome: api.Standing_Outcome(api.Standing_Outcome_value[strings.ToUpper(s.Outcome)]),
		})
	}
	return minigame.Record{GameID: r.GameID, Game: r.Game, Station: r.Station, EndedAt: time.Unix(r.EndedAt, 0), Result: result}
}
