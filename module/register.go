package module

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/hooks"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/neighbours"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/stats"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/rpc"
)

// Register adds Plaza to the server. Call it once, with the arguments of InitModule, and return its error from there:
// Nakama then logs the cause and exits with a failure.
//
// Call it after you have registered your own hooks and RPCs. Plaza then leaves yours in place, and works around them or
// says why it cannot. A hook that you register later displaces Plaza's unseen.
func Register(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer, config Config) (plaza *Plaza, err error) {
	server := wiring.Server{Post: delivery.Post{Nakama: nk, Log: logger, Stats: &stats.Stats{}}, DB: db, Initializer: initializer}
	// A panic in InitModule would end the server with status 0 and no message.
	panicked := guard.Run(logger, "Register", func() { plaza, err = register(ctx, server, config) })
	if err := errors.Join(panicked, err); err != nil {
		return nil, fmt.Errorf("plaza: %w", err)
	}
	return plaza, nil
}

func register(ctx context.Context, server wiring.Server, config Config) (*Plaza, error) {
	env, _ := ctx.Value(runtime.RUNTIME_CTX_ENV).(map[string]string)
	if err := config.readSettings(env); err != nil {
		return nil, err
	}
	if err := config.complete(); err != nil {
		return nil, err
	}
	games := []string{}
	for _, game := range config.Games {
		games = append(games, game.Name)
	}
	plan, rules, err := config.loadLayout(games)
	if err != nil {
		return nil, err
	}
	nakamaConfig, err := server.Initializer.GetConfig()
	if err != nil {
		return nil, err
	}
	warnOfSettings(server.Log, nakamaConfig)
	if server.Neighbours, err = neighbours.Find(server.Nakama, server.Initializer); err != nil {
		server.Log.Warn("plaza: cannot see all other modules' hooks, and may displace some; name those in PLAZA_SKIP_HOOKS: %v", err)
	}
	others, err := config.joinWorlds(ctx, server.Log, nakamaConfig)
	if err != nil {
		return nil, err
	}
	settings := wiring.Settings{
		OfflineGrace: config.OfflineGrace, FriendRefresh: config.FriendRefresh,
		World: config.World, Address: config.Address, Capacity: config.Capacity, Worlds: others,
		TicketTTL: config.TicketTTL, MaxGames: config.MaxGames,
		SkipHooks: config.SkipHooks, LoadLook: config.LoadLook, AcceptBuild: config.AcceptBuild, Spaces: rules,
		Layout: plan, Games: config.Games, ByteBudget: config.ByteBudget,
		ConnectGrace: config.ConnectGrace, RejoinGrace: config.RejoinGrace, AdmissionPeriod: config.AdmissionPeriod,
		InputLimit: ratelimit.Limit{PerSecond: float64(config.InputRate), Burst: 1.5 * float64(config.InputRate)},
	}
	friends := hooks.NewFriends(server, settings)
	settings.Tell, settings.AwaitFriends, settings.Hears = friends.Tell, friends.AwaitLoaded, hears(server.Log, friends, config.Hears)
	settings.Filter = chat.NewFilter(friends, config.FilterText, server.Log)
	plaza, ready := &Plaza{friends: friends, worlds: others}, make(chan struct{})
	if config.OnResult != nil {
		// Results from before a restart are due at once, and must not see a Plaza that is half made.
		settings.OnResult = func(ctx context.Context, record minigame.Record) error {
			select {
			case <-ready:
				return config.OnResult(ctx, plaza, record)
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}

	world, err := matches.Start(ctx, server, settings)
	if err != nil {
		return nil, err
	}
	friends.Start(ctx, world, settings.Filter)
	plaza.world = world
	plaza.hooks, err = hooks.Register(server, settings, world, friends)
	if err := errors.Join(err, rpc.Register(server, settings, world, friends), server.Initializer.RegisterHttp(healthPath, serveHealth)); err != nil {
		return nil, err
	}
	close(ready)
	go reportMetrics(ctx, server.Post, world, others)
	logWhatIsServed(server.Log, settings, games)
	return plaza, nil
}

// hears adds the studio's word, if it has one, to that of the blocks.
func hears(log guard.Logger, friends wiring.Friends, own func(listenerID, speakerID string) bool) func(listenerID, speakerID string) bool {
	if own == nil {
		return friends.Hears
	}
	prompt := guard.NewPrompt(log, "Config.Hears")
	return func(listenerID, speakerID string) bool {
		return friends.Hears(listenerID, speakerID) && guard.Ask(prompt, listenerID, false, func() bool { return own(listenerID, speakerID) })
	}
}
