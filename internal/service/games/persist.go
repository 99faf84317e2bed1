package games

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/service/storage"
)

// A round is saved this soon after a change, and this often otherwise, since its times remaining run down.
const (
	saveAfterChange = time.Second
	saveAtLeast     = 2 * time.Second
)

// record is what a game has handed to the keeper. Close reads it, on any goroutine.
type record struct {
	mu sync.Mutex
	// cutShort is what to record if the game is closed with no result. It is nil before play begins.
	cutShort *round.Ending
	// frozen means that the last checkpoint is to be played on after the restart.
	frozen  bool
	receipt *storage.Receipt
	closed  bool
}

// persist hands the keeper the round's result or, when one is due, its checkpoint.
func (g *game) persist(now time.Duration, force bool) {
	since := now - g.savedAt
	due := force || since >= saveAtLeast || since >= saveAfterChange && g.round.Revision() != g.savedRevision
	if !due && g.round.Phase() != api.GameStatus_RESULT {
		return
	}
	checkpoint := g.round.Checkpoint()
	ending, ended := g.round.Ending()
	if ending == nil {
		return
	}
	g.savedAt, g.savedRevision = now, g.round.Revision()

	g.record.mu.Lock()
	defer g.record.mu.Unlock()
	switch r := &g.record; {
	case r.closed:
	case r.receipt != nil:
		if ended && r.receipt.Final() {
			g.round.MarkFinal()
		}
	case ended:
		present := map[string]string{}
		for _, client := range g.players {
			present[client.UserID] = client.SessionID
		}
		r.receipt = g.host.config.Keeper.Finish(*ending, present, g.definition.RejoinGrace)
	default:
		if r.cutShort, r.frozen = ending, force && checkpoint != nil; checkpoint != nil {
			g.host.config.Keeper.Save(checkpoint)
		}
	}
}

// Freeze saves the round for the last time, as the server shuts down.
func (g *game) Freeze(now time.Duration) {
	if g.readLedger(now) {
		g.persist(now, true)
	}
}

// recordCutShort gives a round that is closed in mid-play an aborted result.
func (g *game) recordCutShort(cause *api.Error) {
	g.record.mu.Lock()
	defer g.record.mu.Unlock()
	r := &g.record
	if r.closed = true; r.receipt == nil && r.cutShort != nil && !r.frozen {
		r.cutShort.Result.Aborted = string(cause.Token)
		r.receipt = g.host.config.Keeper.Finish(*r.cutShort, nil, g.definition.RejoinGrace)
	}
}

// Restore starts the round of a checkpoint that has been claimed, with its players' seats held. If the game no longer
// fits it, the round gets an aborted result.
func (h *Host) Restore(ctx context.Context, c *round.Checkpoint) {
	if !c.Fits(h.config.Games[c.Game]) {
		h.config.Post.Log.Warn("plaza: game %s (%s) is aborted: its checkpoint does not fit the game as it is now", c.Game, c.GameID)
		h.config.Keeper.Finish(c.Aborted(api.Unrestorable), nil, 0)
		return
	}
	g := h.restore(c)
	_, _ = g.launch.MatchID(ctx, h.config.Matches, g) // A failure is logged, and the checkpoint stays for the next start.
}

func (h *Host) restore(c *round.Checkpoint) *game {
	now := clock.Now()
	terms, taken := c.Ledger(now)
	place := c.Place.Place()
	// The round keeps its own idea of its place, and is shown there only if the layout still agrees.
	wanted := seats.Round{GameID: c.GameID, Game: c.Game, Site: &seats.Site{Place: place, Params: c.Params}}
	if current := h.config.Places[place.Station]; current.Space.Name == place.Space.Name && current.Position == place.Position {
		wanted.Station = place.Station
	}
	if place.Space.Instance != "" {
		wanted.Instance = place.Space
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	g := h.newGame(h.config.Directory.Restore(now, wanted, terms, taken))
	g.restored, h.games[g.id] = c, g
	return g
}

// AwaitClosed waits until no game is left, which on shutdown is when all have handed over their last checkpoints.
func (h *Host) AwaitClosed(ctx context.Context) {
	for len(h.all()) > 0 && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
}

func (h *Host) all() []*game {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.games))
}
