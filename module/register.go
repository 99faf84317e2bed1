package module

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/hooks"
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
	world      wiring.World
	limitInput func(context.Context, *rtapi.Envelope) error
}

// Space returns the space with this name in the layout.
func (p *Plaza) Space(name string) (space.Space, error) {
	if s := p.world.Space(name); s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("plaza: the layout has no space %q", name)
}

// LimitInput is the body of Plaza's before-hook on MatchDataSend, for a studio that sets [Config.NoInputHook] to have
// a hook of its own there. Return its error from that hook.
func (p *Plaza) LimitInput(ctx context.Context, envelope *rtapi.Envelope) error {
	return p.limitInput(ctx, envelope)
}

// Register adds Plaza to the server. Call it once, with the arguments of InitModule, and return its error from there:
// Nakama then logs the cause and exits with a failure.
func Register(ctx context.Context, logger runtime.Logger, _ *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer, config Config) (plaza *Plaza, err error) {
	server := wiring.Server{Post: delivery.Post{Nakama: nk, Log: logger}, Initializer: initializer}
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
	settings := wiring.Settings{
		Layout: plan, Games: config.Games, ByteBudget: config.ByteBudget,
		ConnectGrace: config.ConnectGrace, RejoinGrace: config.RejoinGrace, AdmissionPeriod: config.AdmissionPeriod,
		InputLimit: ratelimit.Limit{PerSecond: float64(config.InputRate), Burst: 1.5 * float64(config.InputRate)},
	}
	guardCallbacks(server.Log, config, &settings)

	world, err := matches.Start(ctx, server, settings)
	if err != nil {
		return nil, err
	}
	sockets, err := hooks.TrackSockets(server)
	if err := errors.Join(err, rpc.Register(server, world, sockets)); err != nil {
		return nil, err
	}
	plaza := &Plaza{world: world, limitInput: hooks.InputLimiter(server, world, settings.InputLimit)}
	if !config.NoInputHook {
		if err := hooks.RegisterInputLimiter(server, plaza.limitInput); err != nil {
			return nil, err
		}
	}
	server.Log.Info("plaza: serving %d spaces, starting in %q, and the games %s", len(plan.Spaces), plan.Spaces[0].Name, strings.Join(games, ", "))
	return plaza, nil
}

// guardCallbacks copies the studio's callbacks, so that a panic in one is logged by name and costs only that call.
func guardCallbacks(log guard.Logger, config Config, settings *wiring.Settings) {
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
	if config.Hears != nil {
		settings.Hears = func(listenerID, speakerID string) (hears bool) {
			_ = guard.Run(log, "Config.Hears", func() { hears = config.Hears(listenerID, speakerID) })
			return hears
		}
	}
}
