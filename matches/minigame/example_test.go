package minigame_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/minigame/gametest"
)

const (
	typeTake = iota + 1
	typeView
)

// nim is a game for two. They take turns to take one or two stones, and whoever takes the last one wins.
type nim struct {
	minigame.Base
	round  minigame.Round
	stones int
	turn   int
}

func (g *nim) Input(player minigame.Player, input minigame.Message) error {
	var take int
	if err := input.Decode(typeTake, &take); err != nil {
		return err
	}
	if player.Seat != g.turn || take < 1 || take > min(2, g.stones) {
		return errors.New("take one or two stones, on your turn")
	}
	if g.stones, g.turn = g.stones-take, 1-g.turn; g.stones == 0 {
		g.round.End(minigame.Result{Standings: []minigame.Standing{{Seat: player.Seat, Rank: 1, Outcome: minigame.Won}}})
	}
	return nil
}

func (g *nim) View(minigame.Audience) minigame.Message {
	return minigame.JSON(typeView, map[string]int{"stones": g.stones, "turn": g.turn})
}

func Example() {
	definition := minigame.Definition{
		Name:  "nim",
		Teams: []minigame.Team{{Size: 2, Min: 2}},
		New:   func(round minigame.Round) minigame.Game { return &nim{round: round, stones: 4} },
	}

	// On a server, the definition goes in module.Config.Games. A test passes its own t.
	table := gametest.New(new(testing.T), definition, gametest.Options{})
	ada, ben := table.Seat("ada"), table.Seat("ben")
	table.Step()
	fmt.Println(ada.Send(minigame.JSON(typeTake, 1)), string(ben.View().Data))
	fmt.Println(ben.Send(minigame.JSON(typeTake, 3)))
	fmt.Println(ben.Send(minigame.JSON(typeTake, 2)), ada.Send(minigame.JSON(typeTake, 1)))
	table.Step()
	winner := table.Result().GetStandings()[0]
	fmt.Println(winner.GetUserId(), winner.GetOutcome())
	// Output:
	// <nil> {"stones":3,"turn":1}
	// illegal_move: take one or two stones, on your turn
	// <nil> <nil>
	// ada WON
}

func ExampleAudience_Includes() {
	player := minigame.Player{Seat: 2, Team: 1}
	for _, audience := range []minigame.Audience{minigame.ToSeat(0), minigame.ToTeam(1), minigame.ToSpectators()} {
		fmt.Println(audience, audience.Includes(player))
	}
	// Output:
	// seat 0 false
	// team 1 true
	// spectators true
}
