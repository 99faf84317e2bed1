// Package games runs rounds on Nakama, one match for each, and serves those who watch them from afar.
package games

import (
	"context"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/storage"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// stallLimit is how long a game may go without a tick before its seats are freed.
const stallLimit = 5 * time.Second

// Config describes a Host.
type Config struct {
	// Games are complete, and by name. Places are by station.
	Games      map[string]minigame.Definition
	Places     map[string]minigame.Place
	Directory  *seats.Directory
	Keeper     *storage.Keeper
	Post       delivery.Post
	FrameBytes int
	Matches    match.Kind
	// Show puts a game into a space, if that is running. It must not wait.
	Show func(where space.ID, feed *scene.Feed, borrowed []string) bool
}

// Host runs the games of one world.
type Host struct {
	config  Config
	watches watches
	// work guards each game's Work.
	work map[string]*guard.Callback

	mu    sync.Mutex
	games map[string]*game // by game id
}

// New returns a Host with no games.
func New(config Config) *Host {
	h := &Host{
		config: config, games: map[string]*game{}, watches: watches{bySession: map[string]int{}},
	}
	h.work = map[string]*guard.Callback{}
	for name := range config.Games {
		h.work[name] = &guard.Callback{Name: "Work of game " + name, Timeout: workTimeout, Log: config.Post.Log}
	}
	return h
}

// Owns reports whether a match is a game match.
func (h *Host) Owns(matchID string) bool { return h.config.Matches.Running(matchID) != nil }

// Launch starts a round's match unless it runs already, and returns its id. If that fails, the round is ended.
// It runs none of the game's code.
func (h *Host) Launch(ctx context.Context, r seats.Round) (string, error) {
	g := h.gameOf(r)
	if g == nil {
		return "", api.Unavailable.Errorf("that round has just ended; try again")
	}
	return g.launch.MatchID(ctx, h.config.Matches, g)
}

// gameOf returns nil for a round that has ended. Ending one takes the same lock, so none is made for it afterwards.
func (h *Host) gameOf(r seats.Round) *game {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, running := h.config.Directory.RoundOf(r.GameID); running && h.games[r.GameID] == nil {
		h.games[r.GameID] = h.newGame(r)
	}
	return h.games[r.GameID]
}

func (h *Host) newGame(r seats.Round) *game {
	return &game{
		host: h, id: r.GameID, listed: r, definition: h.config.Games[r.Game], site: h.SiteOf(r), epoch: match.NewEpoch(),
		spaceFeed: &scene.Feed{}, questions: make(chan *question, maxQuestions), closed: make(chan struct{}),
	}
}

// SiteOf returns the place and the parameters that a round's Game knows.
func (h *Host) SiteOf(r seats.Round) *seats.Site {
	if r.Site != nil {
		return r.Site
	}
	place := h.config.Places[r.Station]
	place.Space.Instance = r.Instance.Instance
	return &seats.Site{Place: place}
}

// Shown reports whether a round is on the map. One that has lost its station keeps its place, and is not.
func (h *Host) Shown(r seats.Round) bool {
	place := h.SiteOf(r).Place
	return place.Space.Name != "" && place.Station == r.Station
}

// Loan is a game's showing that began before the game did, so as to borrow entities.
type Loan struct {
	Feed     *scene.Feed
	Entities map[string]interest.Entity
}

// Start opens a round for server code, and returns its game id. If it is on the map, it has a loan.
func (h *Host) Start(ctx context.Context, wanted seats.Round, players []seats.Player, loan *Loan) (string, error) {
	h.mu.Lock()
	r, err := h.config.Directory.Start(clock.Now(), wanted, players)
	if err == nil {
		if h.games[r.GameID] = h.newGame(r); loan != nil {
			h.games[r.GameID].loan, h.games[r.GameID].spaceFeed = loan, loan.Feed
		}
	}
	h.mu.Unlock()
	if err == nil {
		_, err = h.Launch(ctx, r)
	}
	return r.GameID, err
}

// RoundIn returns the round that a match runs.
func (h *Host) RoundIn(matchID string) (seats.Round, error) {
	g, err := h.running(matchID)
	if err != nil {
		return seats.Round{}, err
	}
	return g.listed, nil
}

// ErrNoGame is also the answer about a game that the caller may not know of.
var ErrNoGame = api.NotFound.Errorf("no game is running in that match")

func (h *Host) running(matchID string) (*game, error) {
	if g, ok := h.config.Matches.Running(matchID).(*game); ok {
		return g, nil
	}
	return nil, ErrNoGame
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
func (h *Host) forget(g *game) []model.Client {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.games[g.id] == g {
		delete(h.games, g.id)
		close(g.closed)
	}
	return h.config.Directory.End(clock.Now(), g.id)
}
