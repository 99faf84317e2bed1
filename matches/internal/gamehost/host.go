// Package gamehost runs rounds on Nakama, one match for each, and serves those who watch them from afar.
package gamehost

import (
	"context"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/internal/keeper"
	"github.com/nakama-plaza/plaza/matches/internal/match"
	"github.com/nakama-plaza/plaza/matches/internal/scene"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// stallLimit is how long a game may go without a tick before its seats are freed.
const stallLimit = 5 * time.Second

// Config describes a Host.
type Config struct {
	// Games are complete, and by name. Places are by station.
	Games      map[string]minigame.Definition
	Places     map[string]minigame.Place
	Directory  *seats.Directory
	Keeper     *keeper.Keeper
	Post       delivery.Post
	FrameBytes int
	InputLimit ratelimit.Limit
	// Show puts a game into a space. It must not wait.
	Show func(space string, feed *scene.Feed)
}

// Host runs the games of one world.
type Host struct {
	config  Config
	kind    *match.Kind
	watches watches

	mu    sync.Mutex
	games map[string]*game // by game id
}

// New registers the game match.
func New(config Config, initializer runtime.Initializer) (*Host, error) {
	h := &Host{
		config: config, games: map[string]*game{}, watches: watches{bySession: map[string]int{}},
		kind: &match.Kind{Name: "plaza_game", Post: config.Post, InputLimit: config.InputLimit},
	}
	return h, h.kind.Register(initializer)
}

// Owns reports whether a match is a game match.
func (h *Host) Owns(matchID string) bool { return h.kind.Running(matchID) != nil }

// Launch starts a round's match unless it runs already, and returns its id. If that fails, the round is ended.
// It runs none of the game's code.
func (h *Host) Launch(ctx context.Context, r seats.Round) (string, error) {
	g := h.gameOf(r)
	if g == nil {
		return "", api.Unavailable.Errorf("that round has just ended; try again")
	}
	return g.launch.MatchID(ctx, h.kind, g)
}

// gameOf returns nil for a round that has ended. Ending one takes the same lock, so none is made for it afterwards.
func (h *Host) gameOf(r seats.Round) *game {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.games[r.GameID] == nil && h.config.Directory.Has(r.GameID) {
		h.games[r.GameID] = h.newGame(r, h.config.Places[r.Station])
	}
	return h.games[r.GameID]
}

func (h *Host) newGame(r seats.Round, place minigame.Place) *game {
	return &game{
		host: h, id: r.GameID, definition: h.config.Games[r.Game], place: place, station: r.Station, epoch: match.NewEpoch(),
		questions: make(chan *question, maxQuestions), closed: make(chan struct{}),
	}
}

// RoundIn returns the round that a match runs.
func (h *Host) RoundIn(matchID string) (seats.Round, error) {
	g, err := h.running(matchID)
	if err != nil {
		return seats.Round{}, err
	}
	return seats.Round{GameID: g.id, Game: g.definition.Name, Station: g.station}, nil
}

var errNoGame = api.NotFound.Errorf("no game is running in that match")

func (h *Host) running(matchID string) (*game, error) {
	if g, ok := h.kind.Running(matchID).(*game); ok {
		return g, nil
	}
	return nil, errNoGame
}

// EndStalled is the watchdog. It ends the games that have stopped ticking, and tells their players.
func (h *Host) EndStalled(now time.Duration) {
	for _, r := range h.config.Directory.Stalled(now - stallLimit) {
		if g := h.gameOf(r); g != nil {
			h.config.Post.Log.Error("plaza: game %s (%s) has not ticked for %v, and is ended", r.Game, r.GameID, stallLimit)
			g.Close(api.Unavailable.Errorf("the game stopped answering"))
		}
	}
}

// forget frees a game's seats and station, and returns the players to tell.
func (h *Host) forget(g *game) []delivery.Client {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.games[g.id] == g {
		delete(h.games, g.id)
		close(g.closed)
	}
	return h.config.Directory.End(clock.Now(), g.id)
}
