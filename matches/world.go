// Package matches joins spaces and games into one world. Server code uses its packages space and minigame; this one
// is called by module alone.
package matches

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/pace"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/service/seating"
	"github.com/nakama-plaza/plaza/internal/service/storage"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/space"
)

const sweepInterval = time.Second

type world struct {
	catalogue
	settings  wiring.Settings
	pace      pace.Governor
	post      delivery.Post
	loadLook  guard.Callback
	directory *seats.Directory
	spaces    *places.Host
	games     *games.Host
	backfill  *seating.Loop
	keeper    *storage.Keeper
	// sweptAt belongs to the sweeper.
	sweptAt time.Duration
}

// Start registers Plaza's matches, and runs its spaces and its backfill until ctx ends.
func Start(ctx context.Context, server wiring.Server, settings wiring.Settings) (wiring.World, error) {
	catalogue, err := newCatalogue(settings, server.Log)
	if err != nil {
		return nil, err
	}
	w := &world{catalogue: catalogue, settings: settings, post: server.Post, directory: seats.NewDirectory(seats.Config{
		SpaceGraces: seats.Graces{Connect: settings.ConnectGrace, Rejoin: settings.RejoinGrace},
		Games:       catalogue.rules, MaxGames: settings.MaxGames, TicketTTL: settings.TicketTTL,
		NewGameID: newGameID, Waited: server.Stats.BackfillWait.Add, Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
	})}
	w.loadLook = guard.Callback{Name: "Config.LoadLook", Timeout: callbackTimeout, Log: server.Log}
	w.keeper, err = storage.Start(ctx, storage.Config{
		Nakama: server.Nakama, Log: server.Log, World: settings.World, Address: settings.Address, Worlds: settings.Worlds,
		RejoinGrace: settings.RejoinGrace, OnResult: settings.OnResult,
	})
	if err != nil {
		return nil, err
	}
	shutdown := w.shutdown(ctx)
	frameBytes := delivery.FrameBytes(settings.ByteBudget / places.TickRate)
	w.games, err = games.New(games.Config{
		Games: catalogue.definitions, Places: catalogue.places, Directory: w.directory, Keeper: w.keeper, Post: server.Post,
		FrameBytes: frameBytes, InputLimit: settings.InputLimit, Shutdown: shutdown,
		Show: func(where space.ID, feed *scene.Feed, borrowed []string) bool {
			return w.spaces.Show(where, feed, borrowed)
		},
	}, server.Initializer)
	if err != nil {
		return nil, err
	}
	w.spaces, err = places.Start(ctx, places.Config{
		Layout: settings.Layout, Directory: w.directory, Post: server.Post, FrameBytes: frameBytes,
		InputLimit: settings.InputLimit, RejoinGrace: settings.RejoinGrace, Rules: settings.Spaces, Hears: settings.Hears,
		Filter: settings.Filter, AwaitFriends: settings.AwaitFriends,
		Pace: &w.pace, Lease: w.keeper.Lease, Shutdown: shutdown,
	}, server.Initializer)
	if err != nil {
		return nil, err
	}
	w.backfill = seating.Start(ctx, seating.Config{
		Directory: w.directory, Launch: w.games.Launch, Tell: settings.Tell, Ranks: catalogue.ranks, Log: server.Log,
	})
	go w.pace.Run(ctx, server.Log)
	go guard.Every(ctx, server.Log, "sweep", sweepInterval, nil, w.sweep)
	go guard.Every(ctx, server.Log, "noting places", placeInterval, nil, func() { _ = w.notePlaces(ctx) }) // The next time may do.
	if settings.Worlds.Shared() {
		go guard.Every(ctx, server.Log, "sharing seats", shareInterval, nil, w.shareSeats())
	}
	return w, nil
}

func (w *world) sweep() {
	now := clock.Now()
	w.directory.SweepRooms(now)
	w.directory.SweepRematches(now)
	// If this goroutine was held up too, the whole server stood still, and no game is to blame.
	if now-w.sweptAt < 2*sweepInterval {
		w.games.EndStalled(now)
	}
	w.sweptAt = now
	w.games.DropClosedWatchers()
}

func (w *world) PlaceOf(userID string) (place wiring.Place) {
	id, _ := w.directory.SpaceOf(userID)
	place.Space = id.Name
	place.Game, place.Joinable = w.directory.GameOf(clock.Now(), userID)
	return place
}

func (w *world) TakeMoved() []string { return w.directory.TakeMoved() }

func (w *world) Watch(client delivery.Client, matchID string) error {
	return w.games.Watch(client, matchID)
}

func (w *world) Unwatch(client delivery.Client, matchID string) { w.games.Unwatch(client, matchID) }

func (w *world) PayOnce(ctx context.Context, key string, updates []*runtime.WalletUpdate) error {
	return w.keeper.PayOnce(ctx, key, updates)
}

func (w *world) Owns(matchID string) bool { return w.spaces.Owns(matchID) || w.games.Owns(matchID) }

func (w *world) Space(id space.ID) (space.Space, bool) {
	if s := w.spaces.Space(id); s != nil {
		return s, true
	}
	return nil, false
}

func (w *world) SpaceOf(userID string) (space.Space, bool) {
	id, _ := w.directory.SpaceOf(userID)
	return w.Space(id)
}
