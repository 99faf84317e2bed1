package race

import (
	"context"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/minigame/gametest"
	"github.com/nakama-plaza/plaza/matches/space"
)

func lineUp(t *testing.T) (table *gametest.Table, ada, ben *gametest.Player) {
	definition := Definition(nil)
	definition.Work = func(context.Context, string, minigame.Message) (minigame.Message, error) {
		return minigame.JSON(0, 9500), nil
	}
	table = gametest.New(t, definition, gametest.Options{})
	t.Cleanup(table.Verify)
	gold := map[string]any{"league": "gold"}
	ada, ben = table.Backfill(gametest.Guest{UserID: "ada", Attributes: gold}), table.Backfill(gametest.Guest{UserID: "ben", Attributes: gold})
	if table.Backfill(gametest.Guest{UserID: "novice"}) != nil {
		t.Fatal("backfill mixed the leagues")
	}
	table.Pass(3100 * time.Millisecond)
	return table, ada, ben
}

// lap reports five times a second, at a speed.
func lap(table *gametest.Table, p *gametest.Player, speed float64) {
	at := table.Round().Avatar(p.Seat).Position
	for _, gate := range gates {
		for way := gate.Sub(at); way.Length() > halfWidth/2; way = gate.Sub(at) {
			velocity := way.Scale(speed / way.Length())
			table.Pass(190 * time.Millisecond)
			at = at.Add(velocity.Scale(0.2))
			p.Move(space.Motion{Position: at, Velocity: velocity})
		}
	}
	table.Step()
}

func TestTheFirstOverTheLineWins(t *testing.T) {
	table, ada, ben := lineUp(t)
	lap(table, ben, 35)
	ada.Drop()
	table.Step()
	ada.Return()
	table.Step()
	lap(table, ada, 20)
	standings, view := table.Result().GetStandings(), gametest.Decode[View](t, table.View())
	if len(standings) != 2 || standings[ben.Seat].GetRank() != 1 || standings[ada.Seat].GetRank() != 2 || ada.Refused() > 0 || view.Record != 9500 {
		t.Fatal(standings, view)
	}
}

func TestCheatsAreRefused(t *testing.T) {
	table, ada, ben := lineUp(t)
	start := table.Round().Avatar(ada.Seat)
	table.Pass(5 * time.Second)
	for i, cheat := range []space.Motion{
		{Position: space.Vec{X: 110}}, {Position: space.Vec{X: 20, Y: 30}}, {Position: start.Position, Velocity: space.Vec{X: 99}},
	} {
		ada.Move(cheat)
		if table.Step(); ada.Refused() != i+1 || table.Round().Avatar(ada.Seat) != start {
			t.Fatalf("%+v passed", cheat)
		}
	}
	ben.Move(space.Motion{Position: space.Vec{Y: 20}})
	ben.Move(space.Motion{})
	if table.Pass(timeLimit); table.Result() == nil || len((minigame.Record{Result: table.Result()}).Winners()) > 0 {
		t.Fatal("driving backward over the line won:", table.Result())
	}
}

func TestARacerWhoGoesQuietStopsAtTheLastReport(t *testing.T) {
	table, ada, _ := lineUp(t)
	ada.Move(space.Motion{Position: space.Vec{X: 1, Y: -5}, Velocity: space.Vec{X: 30}})
	if table.Pass(time.Second); table.Round().Avatar(ada.Seat).Position.X < 30 {
		t.Fatal("the avatar does not follow its report")
	}
	if table.Pass(2 * time.Second); table.Round().Avatar(ada.Seat) != (space.Motion{Position: space.Vec{X: 1, Y: -5}}) {
		t.Fatal(table.Round().Avatar(ada.Seat))
	}
}
