package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/field"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const (
	askers = 200
	asks   = 1000
	askGap = 10 * time.Millisecond
	// seatedEach leaves a seat open in every running game, so that every one is a candidate for every ask.
	seatedEach = 3
)

var gameCounts = []int{25, 250, 750}

// askTimes has, beside the asks, a call that plans nothing. It shows how much of a delay is the load on the server.
type askTimes struct{ asks, leaves field.Delays }

// backfill times asks while more and more games of tag are being played.
func backfill(ctx context.Context, lab lab) error {
	results := make([]askTimes, len(gameCounts))
	for i, games := range gameCounts {
		if err := stack.Step(fmt.Sprintf("Asking for seats with %d games running", games), func() error {
			return timeAsks(ctx, lab, games, &results[i])
		}); err != nil {
			return err
		}
	}
	row, done := table(fmt.Sprintf("From asking to reserved, at %d asks a second", time.Second/askGap))
	defer done()
	for i, games := range gameCounts {
		row(fmt.Sprint(games, " games running"), "%s", &results[i].asks)
		row("  plaza_leave, for comparison", "%s", &results[i].leaves)
	}
	return nil
}

func timeAsks(ctx context.Context, lab lab, games int, timed *askTimes) error {
	server, err := lab.start(ctx, "backfill", stack.Options{Settings: []string{"PLAZA_CONNECT_GRACE=5m"}})
	if err != nil {
		return err
	}
	defer server.Stop()
	accounts, err := loginAll(ctx, server, "player", askers+4*games)
	if err != nil {
		return err
	}
	bots := make([]*bot.Bot, len(accounts))
	defer closeAll(bots)
	for i, account := range accounts {
		if bots[i], err = account.Connect(ctx, bot.Options{}); err != nil {
			return err
		}
	}
	players := bots[askers:]
	seats, err := startGames(ctx, players)
	if err != nil {
		return err
	}

	// An asker keeps its seat for a second. So the games' open seats fill and open again, and with few games new ones
	// are opened too.
	if err := paced(ctx, asks, askGap, func(i int) error {
		asker, began := bots[i%askers], time.Now()
		if _, err := reserve(ctx, asker, "tag"); err != nil {
			return err
		}
		timed.asks.Add(time.Since(began))
		time.Sleep(time.Second)
		began = time.Now()
		err := asker.RPC(ctx, "plaza_leave", nil, nil)
		timed.leaves.Add(time.Since(began))
		return err
	}); err != nil {
		return err
	}
	for i, seat := range seats {
		var over bool
		if players[i].Read(func(s *bot.State) { over = s.Removed[seat.MatchID] != nil }); over || players[i].Err() != nil {
			return errors.New("a game or a socket did not last for the whole run")
		}
	}
	return nil
}

// startGames fills games of four, has one of each leave again, and waits until all are being played.
func startGames(ctx context.Context, players []*bot.Bot) ([]bot.Seat, error) {
	seats := make([]bot.Seat, len(players))
	var err error
	for i := 0; i < len(players) && err == nil; i++ {
		seats[i], err = reserve(ctx, players[i], "tag")
	}
	if err != nil {
		return nil, err
	}
	return seats, paced(ctx, len(players), time.Millisecond, func(i int) error {
		if seats[i].Seat >= seatedEach {
			return players[i].RPC(ctx, "plaza_leave", nil, nil)
		}
		if err := players[i].Sit(ctx, seats[i]); err != nil {
			return err
		}
		return players[i].Await(ctx, func(s *bot.State) bool { return len(s.GameEvents) > 0 })
	})
}

func reserve(ctx context.Context, b *bot.Bot, game string) (bot.Seat, error) {
	seat, err := b.Backfill(ctx, map[string]string{"game": game})
	if err != nil {
		return bot.Seat{}, err
	}
	if seat == nil {
		return bot.Seat{}, errors.New("an ask was queued")
	}
	return *seat, nil
}
