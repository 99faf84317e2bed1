// Command guess is Plaza with one more game, in which players race to guess a secret number.
package main

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/games/tag"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/module"
)

// The type numbers of the game's messages.
const (
	typeGuess = 1 // from a player: a number
	typeRange = 2 // the view: the least and the most that the secret can still be
)

var definition = minigame.Definition{
	Name:      "guess",
	Teams:     []minigame.Team{{Size: 4, Min: 1}},
	Countdown: time.Second,
	New: func(round minigame.Round) minigame.Game {
		return &game{round: round, secret: 1 + round.Random().IntN(100), least: 1, most: 100}
	},
}

type game struct {
	minigame.Base
	round               minigame.Round
	secret, least, most int
}

// Start gives the players a minute.
func (g *game) Start() { g.round.SetTimer(0, time.Minute) }

// Timer ends the round with no winner.
func (g *game) Timer(int) { g.round.End(minigame.Result{}) }

func (g *game) Input(player minigame.Player, input minigame.Message) error {
	var guess int
	if err := input.Decode(typeGuess, &guess); err != nil {
		return err
	}
	switch {
	case guess < g.least || guess > g.most:
		return errors.New("that has been ruled out")
	case guess < g.secret:
		g.least = guess + 1
	case guess > g.secret:
		g.most = guess - 1
	default:
		g.round.End(minigame.Result{Standings: []minigame.Standing{{Seat: player.Seat, Rank: 1, Outcome: minigame.Won}}})
	}
	return nil
}

// View is all that anyone is told, so the secret stays one.
func (g *game) View(minigame.Audience) minigame.Message {
	return minigame.JSON(typeRange, []int{g.least, g.most})
}

// InitModule is the name that Nakama looks for.
func InitModule(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer) error {
	_, err := module.Register(ctx, logger, db, nk, initializer, module.Config{
		Games: []minigame.Definition{tag.Definition(), duel.Definition(), definition},
	})
	return err
}

// main is never called. It lets "go build" link this package.
func main() {}
