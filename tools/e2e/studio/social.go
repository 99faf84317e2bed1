package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/module"
)

func filterText(ctx context.Context, text api.Text) (string, error) {
	switch text.Body {
	case "spam":
		return "", nil
	case "fail":
		return "", errors.New("the word list is missing")
	case "panic":
		panic("the word list is cursed")
	case "hang":
		<-ctx.Done()
		return "too late", ctx.Err()
	case "who":
		return fmt.Sprint(text.Channel, " from ", text.SenderID, " to ", text.RecipientID), nil
	}
	return strings.ReplaceAll(text.Body, "darn", "****"), nil
}

func registerSocial(plaza *module.Plaza, nk runtime.NakamaModule, initializer runtime.Initializer) error {
	return errors.Join(
		initializer.RegisterRpc("studio_refresh", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, userID string) (string, error) {
			return "", plaza.RefreshFriends(ctx, userID)
		}),
		// An event that does not return jams Nakama's event queue, which then drops session events.
		initializer.RegisterEvent(func(_ context.Context, logger runtime.Logger, event *nakama.Event) {
			if event.GetName() == "jam" {
				logger.Info("studio: jammed")
				<-unblock
			}
		}),
		initializer.RegisterRpc("studio_event", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, name string) (string, error) {
			return "", nk.Event(context.WithoutCancel(ctx), &nakama.Event{Name: name})
		}),
	)
}
