// Package gamehost runs rounds on Nakama, one match for each, and serves those who watch them from afar.
package gamehost

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/internal/match"
	"github.com/nakama-plaza/plaza/matches/internal/round"
	"github.com/nakama-plaza/plaza/matches/internal/scene"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// stallLimit is how long a game may go without a tick before its seats are freed.
const stallLimit = 5 * time.Second

// Config describes a Host.
type Config struct {
	Games      []minigame.Definition
	Directory  *seats.Directory
	Post       delivery.Post
	FrameBytes int
	InputLimit ratelimit.Limit
	// Graces and AdmissionPeriod are for games that declare none.
	Graces          seats.Graces
	AdmissionPeriod time.Duration
	// Show puts a game into a space. It must not wait.
	Show func(space string, feed *scene.Feed)
}

// Host runs the games of one world.
type Host struct {
	config      Config
	definitions map[string]minigame.Definition
	kind        *match.Kind
	watches     watches

	mu    sync.Mutex
	games map[string]*game // by game id
}

// Seat is a seat that a player can join.
type Seat struct {
	seats.Reservation
	MatchID string
}

// New checks the games' definitions, and registers the game match.
func New(config Config, initializer runtime.Initializer) (*Host, error) {
	h := &Host{
		config: config, definitions: map[string]minigame.Definition{}, games: map[string]*game{},
		kind:    &match.Kind{Name: "plaza_game", Post: config.Post, InputLimit: config.InputLimit},
		watches: watches{bySession: map[string]int{}},
	}
	for _, given := range config.Games {
		d, err := round.Complete(given)
		if err != nil {
			return nil, err
		}
		if _, twice := h.definitions[d.Name]; twice {
			return nil, fmt.Errorf("two games are named %q", d.Name)
		}
		d.ConnectGrace, d.RejoinGrace = cmp.Or(d.ConnectGrace, config.Graces.Connect), cmp.Or(d.RejoinGrace, config.Graces.Rejoin)
		d.AdmissionPeriod = cmp.Or(d.AdmissionPeriod, config.AdmissionPeriod)
		h.definitions[d.Name] = d
	}
	return h, h.kind.Register(initializer)
}

// Owns reports whether a match is a game match.
func (h *Host) Owns(matchID string) bool { return h.kind.Running(matchID) != nil }

// PlayAt reserves a seat in the round at a station, and opens one if there is none.
func (h *Host) PlayAt(ctx context.Context, player seats.Player, name string, place minigame.Place) (Seat, error) {
	g, reservation, err := h.reserveAt(player, h.definitions[name], place)
	if err != nil {
		return Seat{}, err
	}
	matchID, err := g.launch.MatchID(ctx, h.kind, g)
	return Seat{reservation, matchID}, err
}

func (h *Host) reserveAt(player seats.Player, d minigame.Definition, place minigame.Place) (*game, seats.Reservation, error) {
	fresh := seats.Game{
		ID: newGameID(), Name: d.Name, Station: place.Station,
		Graces: seats.Graces{Connect: d.ConnectGrace, Rejoin: d.RejoinGrace}, AdmissionPeriod: d.AdmissionPeriod,
	}
	for _, team := range d.Teams {
		fresh.Teams = append(fresh.Teams, seats.Team(team))
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	reservation, err := h.config.Directory.ReserveAtStation(clock.Now(), player, fresh)
	if reservation.GameID == fresh.ID {
		h.games[fresh.ID] = &game{host: h, id: fresh.ID, definition: d, place: place, epoch: match.NewEpoch()}
	}
	return h.games[reservation.GameID], reservation, err
}

func newGameID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// PlaceOf returns where a running game is played.
func (h *Host) PlaceOf(matchID string) (minigame.Place, error) {
	g, err := h.running(matchID)
	if err != nil {
		return minigame.Place{}, err
	}
	return g.place, nil
}

// PlayIn reserves a seat in a running game.
func (h *Host) PlayIn(player seats.Player, matchID string) (Seat, error) {
	g, err := h.running(matchID)
	if err != nil {
		return Seat{}, err
	}
	reservation, err := h.config.Directory.Reserve(clock.Now(), player, g.id)
	return Seat{reservation, matchID}, err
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
	for _, id := range h.config.Directory.Stalled(now - stallLimit) {
		h.mu.Lock()
		g := h.games[id]
		h.mu.Unlock()
		if g != nil {
			h.config.Post.Log.Error("plaza: game %s (%s) has not ticked for %v, and is ended", g.definition.Name, id, stallLimit)
			g.Close(api.Unavailable.Errorf("the game stopped answering"))
		}
	}
}

// forget frees a game's seats and station, and returns the players to tell.
func (h *Host) forget(g *game) []delivery.Client {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.games, g.id)
	return h.config.Directory.End(g.id)
}
