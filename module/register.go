package module

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/hooks"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/rpc"
)

// Plaza is how server code reaches a running Plaza. Its methods may be called from any goroutine.
type Plaza struct {
	world       wiring.World
	friends     wiring.Friends
	limitInput  func(context.Context, *rtapi.Envelope) error
	seatMatched func(context.Context, []runtime.MatchmakerEntry) (string, error)
}

// Space returns the space with this name in the layout.
func (p *Plaza) Space(name string) (space.Space, error) {
	if s := p.world.Space(name); s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("plaza: the layout has no space %q", name)
}

// LimitInput is the body of Plaza's before-hook on MatchDataSend, for a studio that names it in [Config.SkipHooks] to
// have its own there. Return its error from that hook.
func (p *Plaza) LimitInput(ctx context.Context, envelope *rtapi.Envelope) error {
	return p.limitInput(ctx, envelope)
}

// SeatMatched is the body of Plaza's matchmaker hook, for a studio that names MatchmakerMatched in [Config.SkipHooks] to
// have its own. It opens a round for players who were matched on the property "plaza_game", reserves their seats, and
// returns its match id. It returns "" if none of them has that property. It can wait for [Config.LoadLook].
func (p *Plaza) SeatMatched(ctx context.Context, entries []runtime.MatchmakerEntry) (string, error) {
	return p.seatMatched(ctx, entries)
}

// RefreshFriends reads some users' friends and blocks again. Call it after server code has changed them, and from a
// hook that takes the place of Plaza's. One user of each changed pair is enough; for a block, name the blocker. It
// waits for the database, two seconds at most. After an error the change still takes effect, later.
func (p *Plaza) RefreshFriends(ctx context.Context, userIDs ...string) error {
	return p.friends.Refresh(ctx, userIDs...)
}

// Register adds Plaza to the server. Call it once, with the arguments of InitModule, and return its error from there:
// Nakama then logs the cause and exits with a failure.
func Register(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer, config Config) (plaza *Plaza, err error) {
	server := wiring.Server{Post: delivery.Post{Nakama: nk, Log: logger}, DB: db, Initializer: initializer}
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
	plan, err := layout.Load(config.Layout, games)
	if err != nil {
		return nil, fmt.Errorf("PLAZA_LAYOUT: %w", err)
	}
	node, _ := ctx.Value(runtime.RUNTIME_CTX_NODE).(string)
	settings := wiring.Settings{
		OfflineGrace: config.OfflineGrace, FriendRefresh: config.FriendRefresh, World: cmp.Or(config.World, node),
		TicketTTL: config.TicketTTL, MaxGames: config.MaxGames,
		SkipHooks: config.SkipHooks, Filter: chat.NewFilter(config.FilterText, server.Log),
		Layout: plan, Games: config.Games, ByteBudget: config.ByteBudget,
		ConnectGrace: config.ConnectGrace, RejoinGrace: config.RejoinGrace, AdmissionPeriod: config.AdmissionPeriod,
		InputLimit: ratelimit.Limit{PerSecond: float64(config.InputRate), Burst: 1.5 * float64(config.InputRate)},
	}
	friends := hooks.NewFriends(server, settings)
	settings.Tell = friends.Tell
	guardCallbacks(server.Log, config, friends, &settings)

	world, err := matches.Start(ctx, server, settings)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(friends.Start(ctx, world), rpc.Register(server, world, friends)); err != nil {
		return nil, err
	}
	plaza := &Plaza{
		world: world, friends: friends,
		limitInput: hooks.InputLimiter(server, world, settings.InputLimit), seatMatched: hooks.MatchedSeater(world),
	}
	if !slices.Contains(config.SkipHooks, "MatchDataSend") {
		err = hooks.RegisterInputLimiter(server, plaza.limitInput)
	}
	if !slices.Contains(config.SkipHooks, "MatchmakerMatched") {
		err = errors.Join(err, hooks.RegisterMatchedSeater(server, plaza.seatMatched))
	}
	if err != nil {
		return nil, err
	}
	server.Log.Info("plaza: serving %d spaces, starting in %q, and the games %s", len(plan.Spaces), plan.Spaces[0].Name, strings.Join(games, ", "))
	return plaza, nil
}

// guardCallbacks copies the studio's callbacks, so that a panic in one is logged by name and costs only that call.
func guardCallbacks(log guard.Logger, config Config, friends wiring.Friends, settings *wiring.Settings) {
	if config.LoadLook != nil {
		settings.LoadLook = func(ctx context.Context, userID string) (look []byte, err error) {
			panicked := guard.Run(log, "Config.LoadLook", func() { look, err = config.LoadLook(ctx, userID) })
			return look, errors.Join(panicked, err)
		}
	}
	if config.CheckMove != nil {
		settings.CheckMove = func(name, userID string, from, to space.Vec) space.Vec {
			reached := from
			_ = guard.Run(log, "Config.CheckMove", func() { reached = config.CheckMove(name, userID, from, to) })
			return reached
		}
	}
	if settings.Hears = friends.Hears; config.Hears != nil {
		settings.Hears = func(listenerID, speakerID string) (hears bool) {
			_ = guard.Run(log, "Config.Hears", func() { hears = friends.Hears(listenerID, speakerID) && config.Hears(listenerID, speakerID) })
			return hears
		}
	}
}
