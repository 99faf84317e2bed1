// Package rpc holds Plaza's RPCs. Each decodes, authorises, calls and encodes; the rules are elsewhere. It is called by
// module alone.
package rpc

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/internal/worlds"
)

// callTimeout is short, because a socket reads nothing else while one of its RPCs runs.
const callTimeout = 5 * time.Second

var callLimit = ratelimit.Limit{PerSecond: 20, Burst: 60}

// caller is who an RPC is for. sessionID is empty unless it came over a socket.
type caller struct{ userID, sessionID string }

type handler func(ctx context.Context, from caller, payload string) (reply any, err error)

// Register makes the RPCs known to Nakama.
func Register(server wiring.Server, world wiring.World, friends wiring.Friends, others *worlds.Worlds, acceptBuild func(string) bool) error {
	p := players{world, friends, others, server.Post, ratelimit.NewKeyed(callLimit), newBuildCheck(acceptBuild, server.Log)}
	var errs []error
	for id, serve := range map[string]handler{
		"plaza_enter":     decoding(p.enter),
		"plaza_play":      decoding(p.play),
		"plaza_backfill":  decoding(p.backfill),
		"plaza_rematch":   decoding(p.rematch),
		"plaza_leave":     decoding(p.leave),
		"plaza_reconnect": decoding(p.reconnect),
		"plaza_snapshot":  decoding(p.snapshot),
		"plaza_watch":     decoding(p.watch),
		"plaza_unwatch":   decoding(p.unwatch),
		"plaza_friends":   decoding(p.listFriends),
		"plaza_status":    decoding(p.status),
		"plaza_worlds":    decoding(p.listWorlds),
		"plaza_message":   decoding(p.message),
	} {
		errs = append(errs, server.Initializer.RegisterRpc(id,
			func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, payload string) (reply string, err error) {
				if guard.Run(logger, id, func() { reply, err = p.call(ctx, serve, payload) }) != nil {
					err = guard.ErrInternal
				}
				return reply, forClient(logger, err)
			}))
	}
	return errors.Join(errs...)
}

func (p players) call(ctx context.Context, serve handler, payload string) (string, error) {
	var from caller
	from.userID, _ = ctx.Value(runtime.RUNTIME_CTX_USER_ID).(string)
	from.sessionID, _ = ctx.Value(runtime.RUNTIME_CTX_SESSION_ID).(string)
	if from.userID == "" {
		return "", api.Forbidden.Errorf("this call is for a player; in the console, fill in a user id")
	}
	if p.calls.Judge(from.userID, clock.Now()) != ratelimit.Allow {
		return "", api.RateLimited.Errorf("make at most %g calls a second", callLimit.PerSecond)
	}
	// A call can beat its socket's start event, and that event can be lost.
	p.friends.Look(from.userID)
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := p.builds.check(ctx, payload); err != nil {
		return "", err
	}
	reply, err := serve(ctx, from, payload)
	if way, elsewhere := errors.AsType[*worlds.Redirect](err); elsewhere {
		reply = redirectReply{"redirect", way}
	} else if err != nil {
		return "", err
	}
	return string(delivery.JSON(reply)), nil
}
