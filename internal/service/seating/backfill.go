// Package seating is the one loop that places tickets, starts the rounds that this opens, and tells the players.
// The directory makes every decision. The loop never runs a game's code or waits for its tick; a game's Rank has a loop
// of its own.
package seating

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
)

// interval is how soon a seat that opens is given to someone who waits.
const interval = 100 * time.Millisecond

// Config describes a Loop.
type Config struct {
	Directory *seats.Directory
	// Launch starts a round's match unless it runs already, and returns its id. If it fails, the round is ended.
	Launch func(context.Context, seats.Round) (string, error)
	Tell   func(userID string, news model.SeatNews)
	// Ranks has the Rank of each game that has one.
	Ranks map[string]seats.Rank
	Log   guard.Logger
}

// Loop is the running loop.
type Loop struct {
	config Config
	main   *passes
	// ranked has a loop for each game that ranks its own rounds, so that a slow one holds up no other game.
	ranked map[string]*passes
}

// Start runs the loop until ctx ends.
func Start(ctx context.Context, config Config) *Loop {
	l := &Loop{config: config, ranked: map[string]*passes{}}
	l.main = startPasses(ctx, config.Log, func() { l.pass(ctx) })
	for game, rank := range config.Ranks {
		callback := &guard.Callback{Name: "Rank of game " + game, Timeout: rankTimeout, Log: config.Log}
		l.ranked[game] = startPasses(ctx, config.Log, func() { l.placeRanked(ctx, game, rank, callback) })
	}
	return l
}

// Wake has news told now, and not on the next pass.
func (l *Loop) Wake() { l.main.wake.Signal() }

func (l *Loop) pass(ctx context.Context) {
	for _, news := range l.config.Directory.Plan(clock.Now()) {
		told := model.SeatNews{Game: news.Game, Notice: string(news.Notice)}
		if news.Seat != nil {
			// A round that cannot start puts its players back in the queue, which is news for the next pass.
			seat, err := l.Seat(ctx, *news.Seat)
			if told.Seat = &seat; err != nil || news.Answered {
				continue
			}
		}
		l.config.Tell(news.UserID, told)
	}
}

// Seat completes a reservation with the id of its match.
func (l *Loop) Seat(ctx context.Context, r seats.Reservation) (model.Seat, error) {
	matchID, err := l.config.Launch(ctx, r.Round)
	return model.Seat{MatchID: matchID, GameID: r.GameID, Seat: r.Seat, Team: r.Team}, err
}

// Ask gives a group a ticket and waits for one pass, which it shares with all who ask meanwhile. It returns the seat of
// the one who asks, or nil if the group is queued.
func (l *Loop) Ask(ctx context.Context, ask seats.Ask) (*model.Seat, error) {
	if err := l.config.Directory.Enqueue(clock.Now(), ask); err != nil {
		return nil, err
	}
	loop := l.main
	if ranked := l.ranked[ask.Game]; ranked != nil && ask.GameID == "" {
		loop = ranked
	}
	select {
	case <-loop.next():
	case <-ctx.Done():
		return nil, errUndecided
	}
	holding := l.config.Directory.HoldingOf(clock.Now(), ask.Players[0].UserID)
	switch {
	case holding.Queued:
		return nil, nil
	case holding.Seat == nil:
		return nil, errUndecided
	}
	seat, err := l.Seat(ctx, *holding.Seat)
	return &seat, err
}

var errUndecided = api.Unavailable.Errorf("no seat could be found just now; ask again")
