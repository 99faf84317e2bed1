package hooks

import (
	"context"
	"database/sql"
	"strings"

	"github.com/gofrs/uuid/v5"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/neighbours"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
)

type limiter = func(context.Context, *rtapi.Envelope) error

// InputLimiter returns the body of the before-hook on MatchDataSend. It stops a socket's excess before that can fill
// the input queue that a whole match shares, and disconnects a flooder. Other matches' data passes untouched.
func InputLimiter(server delivery.Post, owns func(matchID string) bool, limit ratelimit.Limit) limiter {
	gates := ratelimit.NewKeyed(limit)
	refusal := api.RateLimited.Errorf("send at most %g messages a second", limit.PerSecond)
	return func(ctx context.Context, envelope *rtapi.Envelope) error {
		if !owns(canonicalMatchID(envelope.GetMatchDataSend().GetMatchId())) {
			return nil
		}
		sessionID, _ := ctx.Value(runtime.RUNTIME_CTX_SESSION_ID).(string)
		switch gates.Judge(sessionID, clock.Now()) {
		case ratelimit.Allow:
			return nil
		case ratelimit.Flood:
			server.Log.Warn("plaza: disconnected user %v for flooding", userOf(ctx))
			// Closing waits for the socket's read loop, which is what runs this hook.
			go func() {
				_ = guard.Run(server.Log, "disconnect", func() { // Run logs a panic.
					_ = server.Nakama.SessionDisconnect(context.WithoutCancel(ctx), sessionID) // It may be gone already.
				})
			}()
		}
		server.Stats.Refused(refusal.Token)
		return refusal
	}
}

// registerInputLimiter takes Nakama's one slot for a before-hook on MatchDataSend.
func registerInputLimiter(server neighbours.Registry, limit limiter) error {
	return server.Initializer.RegisterBeforeRt("MatchDataSend",
		func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, envelope *rtapi.Envelope) (*rtapi.Envelope, error) {
			var refusal error
			if guard.Run(logger, "the input hook", func() { refusal = limit(ctx, envelope) }) != nil {
				refusal = guard.ErrInternal
			}
			return envelope, refusal
		})
}

// canonicalMatchID undoes the other spellings of a UUID that Nakama accepts: upper case, no dashes, braces and a URN.
func canonicalMatchID(matchID string) string {
	id, node, _ := strings.Cut(matchID, ".")
	if len(id) == 36 && id == strings.ToLower(id) {
		return matchID
	}
	return uuid.FromStringOrNil(strings.ToLower(id)).String() + "." + node
}
