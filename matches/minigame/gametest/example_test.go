package gametest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/minigame/gametest"
)

func Example() {
	t := new(testing.T) // A test has its own.
	table := gametest.New(t, duel.Definition(), gametest.Options{Seed: 1})
	ada, ben := table.Seat("ada"), table.Seat("ben")
	table.Pass(4 * time.Second) // the countdown
	fmt.Println(table.Phase(), "with", len(gametest.Decode[duel.View](t, ada.View()).Hand), "cards")

	// An error is the refusal that the client would get.
	fmt.Println(ada.Send(minigame.JSON(duel.TypePlay, duel.Play{Card: 99})) != nil)

	ben.Drop()
	table.Pass(30 * time.Second)
	fmt.Println(table.Phase())

	ben.Return()
	ben.Leave()
	table.Step()
	for _, standing := range table.Result().GetStandings() {
		fmt.Println(standing.GetUserId(), standing.GetOutcome())
	}

	table.Verify()
	fmt.Println("failed:", t.Failed())
	// Output:
	// PLAYING with 4 cards
	// true
	// PAUSED
	// ada WON
	// ben LEFT
	// failed: false
}

func ExampleTable_Restart() {
	table := gametest.New(new(testing.T), duel.Definition(), gametest.Options{})
	ada, ben := table.Seat("ada"), table.Seat("ben")
	table.Pass(4 * time.Second)
	before := string(ada.View().Data)

	table.Restart()
	ada.Return()
	ben.Return()
	table.Step()
	fmt.Println(table.Phase(), string(ada.View().Data) == before)
	// Output: COUNTDOWN true
}
