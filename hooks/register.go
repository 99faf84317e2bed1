package hooks

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

// registerHooks takes the slots that the studio has left to Plaza. Session events add up, and displace nothing.
func (f *friends) registerHooks() error {
	on := f.server.Initializer
	sessionEvent := func(ctx context.Context, logger runtime.Logger, _ *nakama.Event) {
		_ = guard.Run(logger, "a session event", func() { f.Look(userOf(ctx)) }) // Run logs a panic.
	}
	return errors.Join(
		on.RegisterEventSessionStart(sessionEvent),
		on.RegisterEventSessionEnd(sessionEvent),
		refreshAfter(f, "AddFriends", on.RegisterAfterAddFriends),
		refreshAfter(f, "DeleteFriends", on.RegisterAfterDeleteFriends),
		refreshAfter(f, "BlockFriends", on.RegisterAfterBlockFriends),
		refreshAfter(f, "ImportFacebookFriends", on.RegisterAfterImportFacebookFriends),
		refreshAfter(f, "ImportSteamFriends", on.RegisterAfterImportSteamFriends),
		refreshAfter(f, "LinkFacebook", on.RegisterAfterLinkFacebook),
		refreshAfter(f, "LinkSteam", on.RegisterAfterLinkSteam),
	)
}

// refreshAfter reads the caller's friends again after an API call. A hook gets the request and not its outcome, so it
// ignores that. It waits, so that the change holds by the time the client has its reply.
func refreshAfter[Request any](f *friends, name string,
	register func(func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, Request) error) error,
) error {
	if slices.Contains(f.settings.SkipHooks, name) {
		return nil
	}
	return register(func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ Request) (err error) {
		panicked := guard.Run(logger, "the hook after "+name, func() { err = f.Refresh(ctx, userOf(ctx)) })
		return errors.Join(panicked, err)
	})
}

// RegisterShutdown takes Nakama's one slot for the shutdown hook.
func RegisterShutdown(server wiring.Server, shutdown func(context.Context) error) error {
	return server.Initializer.RegisterShutdown(func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule) {
		_ = guard.Run(logger, "the shutdown hook", func() { // Run logs a panic.
			if err := shutdown(ctx); err != nil {
				logger.Error("plaza: not all was stored before the shutdown: %v", err)
			}
		})
	})
}

func userOf(ctx context.Context) string {
	userID, _ := ctx.Value(runtime.RUNTIME_CTX_USER_ID).(string)
	return userID
}

// RegisterMatchHider takes Nakama's one slot for an after-hook on ListMatches, which can still change the reply.
func RegisterMatchHider(server wiring.Server, hide func(*nakama.MatchList)) error {
	return server.Initializer.RegisterAfterListMatches(
		func(_ context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, list *nakama.MatchList, _ *nakama.ListMatchesRequest) error {
			return guard.Run(logger, "the hook after ListMatches", func() { hide(list) })
		})
}
