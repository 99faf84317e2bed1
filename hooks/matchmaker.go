package hooks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

const (
	gameProperty = "plaza_game"
	// matchedTimeout is short, because the matchmaker's next round waits for every hook.
	matchedTimeout = 5 * time.Second
)

// matchedSeater returns the body of the matchmaker's hook. It returns "" for players of whom none asked for a game of
// Plaza's, and Nakama then does what it would have with no hook.
func matchedSeater(world wiring.World) func(context.Context, []runtime.MatchmakerEntry) (string, error) {
	return func(ctx context.Context, entries []runtime.MatchmakerEntry) (string, error) {
		var games []string
		var parties []wiring.Party
		seen := map[string]bool{}
		for _, entry := range entries {
			game, _ := entry.GetProperties()[gameProperty].(string)
			userID, partyID := entry.GetPresence().GetUserId(), entry.GetPartyId()
			if games = append(games, game); seen[userID] { // One user can be matched on two devices.
				continue
			}
			seen[userID] = true
			if at := slices.IndexFunc(parties, func(p wiring.Party) bool { return p.ID == partyID }); at >= 0 && partyID != "" {
				parties[at].UserIDs = append(parties[at].UserIDs, userID)
			} else {
				parties = append(parties, wiring.Party{ID: partyID, UserIDs: []string{userID}})
			}
		}
		switch games = slices.Compact(games); {
		case len(games) > 1:
			return "", fmt.Errorf("plaza: players were matched who differ in %s: %.64q; put it in their query too", gameProperty, games)
		case len(games) == 0 || games[0] == "":
			return "", nil
		}
		ctx, cancel := context.WithTimeout(ctx, matchedTimeout)
		defer cancel()
		return world.SeatTogether(ctx, games[0], parties)
	}
}

// registerMatchedSeater takes Nakama's one slot for the matchmaker's hook.
func registerMatchedSeater(server wiring.Server, seater func(context.Context, []runtime.MatchmakerEntry) (string, error)) error {
	return server.Initializer.RegisterMatchmakerMatched(
		func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, entries []runtime.MatchmakerEntry) (matchID string, err error) {
			panicked := guard.Run(logger, "the matchmaker's hook", func() { matchID, err = seater(ctx, entries) })
			return matchID, errors.Join(panicked, err)
		})
}
