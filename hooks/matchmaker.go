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
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/neighbours"
)

const (
	gameProperty = "plaza_game"
	// matchedTimeout is short, because the matchmaker's next round waits for every hook.
	matchedTimeout = 5 * time.Second
)

type seater = func(context.Context, []runtime.MatchmakerEntry) (string, error)

// seating opens a round for parties that have been matched, and returns its match id.
type seating interface {
	SeatTogether(ctx context.Context, game string, parties []model.Party) (string, error)
}

// MatchedSeater returns the body of the matchmaker's hook. It returns "" for players of whom none asked for a game of
// Plaza's, and Nakama then does what it would have with no hook.
func MatchedSeater(seats seating) func(context.Context, []runtime.MatchmakerEntry) (string, error) {
	return func(ctx context.Context, entries []runtime.MatchmakerEntry) (string, error) {
		var games []string
		var parties []model.Party
		seen := map[string]bool{}
		for _, entry := range entries {
			game, _ := entry.GetProperties()[gameProperty].(string)
			userID, partyID := entry.GetPresence().GetUserId(), entry.GetPartyId()
			if games = append(games, game); seen[userID] { // One user can be matched on two devices.
				continue
			}
			seen[userID] = true
			if at := slices.IndexFunc(parties, func(p model.Party) bool { return p.ID == partyID }); at >= 0 && partyID != "" {
				parties[at].UserIDs = append(parties[at].UserIDs, userID)
			} else {
				parties = append(parties, model.Party{ID: partyID, UserIDs: []string{userID}})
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
		return seats.SeatTogether(ctx, games[0], parties)
	}
}

// registerMatchedSeater takes Nakama's one slot for the matchmaker's hook.
func registerMatchedSeater(server neighbours.Registry, seat seater) error {
	return server.Initializer.RegisterMatchmakerMatched(
		func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, entries []runtime.MatchmakerEntry) (matchID string, err error) {
			panicked := guard.Run(logger, "the matchmaker's hook", func() { matchID, err = seat(ctx, entries) })
			return matchID, errors.Join(panicked, err)
		})
}
