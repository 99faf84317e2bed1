package main

import (
	"context"
	"database/sql"
	"errors"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/module"
)

// registerOwnHooks takes, before Plaza comes, the slots that Plaza would. Each hook logs, and does Plaza's work where
// only it can. The RPC has whatever name it is given.
func registerOwnHooks(on runtime.Initializer, rpc string, plaza func() *module.Plaza) error {
	return errors.Join(
		on.RegisterRpc(rpc, func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, string) (string, error) {
			return "{}", nil
		}),
		on.RegisterAfterAddFriends(func(_ context.Context, log runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ *nakama.AddFriendsRequest) error {
			log.Info("own hook: AddFriends")
			return nil
		}),
		on.RegisterBeforeRt("MatchDataSend", func(ctx context.Context, log runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, in *rtapi.Envelope) (*rtapi.Envelope, error) {
			log.Info("own hook: MatchDataSend")
			return in, plaza().LimitInput(ctx, in)
		}),
		on.RegisterMatchmakerMatched(func(ctx context.Context, log runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, entries []runtime.MatchmakerEntry) (string, error) {
			log.Info("own hook: MatchmakerMatched")
			return plaza().SeatMatched(ctx, entries)
		}),
		on.RegisterAfterListMatches(func(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, list *nakama.MatchList, _ *nakama.ListMatchesRequest) error {
			plaza().HideInstances(list)
			return nil
		}),
		on.RegisterShutdown(func(_ context.Context, log runtime.Logger, _ *sql.DB, _ runtime.NakamaModule) {
			log.Info("own hook: Shutdown")
		}),
	)
}
