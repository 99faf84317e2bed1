package tag

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/internal/roundtest"
	"github.com/nakama-plaza/plaza/streams/interest"
)

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func start(t *testing.T) (table *roundtest.Table, it, runner *roundtest.Player) {
	table = roundtest.New(t, Definition(), 1)
	it, runner = table.Seat("a"), table.Seat("b")
	table.Pass(3100 * time.Millisecond)
	if decode[View](t, table.Scene.View).It != it.Seat {
		it, runner = runner, it
	}
	return table, it, runner
}

func placeOf(table *roundtest.Table, matches func(interest.Entity) bool) (at interest.Vec, found bool) {
	for _, actor := range table.Scene.Actors {
		if matches(actor.Entity) {
			return actor.Motion.At(table.Now.Milliseconds()), true
		}
	}
	return at, false
}

// chase steers a player at something until an event of a type comes.
func chase(t *testing.T, table *roundtest.Table, p *roundtest.Player, target func(interest.Entity) bool, until uint32) []byte {
	table.Events = nil
	for range 400 {
		own, _ := placeOf(table, func(e interest.Entity) bool { return e.UserID == p.UserID })
		if goal, found := placeOf(table, target); found {
			if err := p.Send(0, TypeSteer, fmt.Sprintf(`{"x": %d, "y": %d}`, goal.X-own.X, goal.Y-own.Y)); err != nil {
				t.Fatal(err)
			}
		}
		table.Step()
		for _, event := range table.Events {
			if event.GetType() == until {
				return event.GetData()
			}
		}
	}
	t.Fatal("the chase never ended")
	return nil
}

func TestWhoeverIsItLongestLoses(t *testing.T) {
	table, it, runner := start(t)
	tagged := decode[Tagged](t, chase(t, table, it, func(e interest.Entity) bool { return e.UserID == runner.UserID }, TypeTagged))
	if tagged != (Tagged{Seat: runner.Seat, By: it.Seat}) {
		t.Fatalf("got %+v", tagged)
	}
	// The old It runs on, through and away from the new one, who cannot tag back at once.
	table.Pass(roundLength - 2*time.Second)
	standings := table.Scene.Status.GetResult().GetStandings()
	winner, loser := standings[it.Seat], standings[runner.Seat]
	if winner.GetOutcome() != api.Standing_WON || loser.GetRank() != 2 || winner.GetScore()+loser.GetScore() != roundLength.Milliseconds() {
		t.Fatal(standings)
	}
}

func TestTheStarGivesABoost(t *testing.T) {
	table, it, _ := start(t)
	isStar := func(e interest.Entity) bool { return e.Kind == KindStar }
	boosted := decode[Boosted](t, chase(t, table, it, isStar, TypeBoosted))
	table.Step()
	velocity := table.Scene.Actors[it.Seat].Motion.Velocity
	if _, there := placeOf(table, isStar); there || boosted.Seat != it.Seat || velocity.X*velocity.X+velocity.Y*velocity.Y < 700*700 {
		t.Fatalf("%+v, running at %v; the star is there: %v", boosted, velocity, there)
	}
}

func TestPlayGoesOnWhenItDropsOrLeaves(t *testing.T) {
	table, it, runner := start(t)
	it.Drop()
	table.Step()
	if decode[View](t, table.Scene.View).It != runner.Seat {
		t.Fatal(table.Scene.Status)
	}
	it.Return()
	it.Leave()
	if table.Step(); table.Phase() != api.GameStatus_PLAYING || !table.Scene.Status.GetAdmitting() {
		t.Fatal(table.Scene.Status)
	}
}

func TestBotsFillTheSeatsAndPlay(t *testing.T) {
	definition := Definition()
	definition.AdmissionPeriod = time.Second
	table := roundtest.New(t, definition, 1)
	table.Seat("a")
	leaver := table.Seat("b")
	table.Pass(10 * time.Second)
	leaver.Leave()
	table.Pass(roundLength)
	bots, tagsByBots := 0, 0
	for _, standing := range table.Scene.Status.GetResult().GetStandings() {
		if standing.GetBot() && standing.GetRank() > 0 {
			bots++
		}
	}
	for _, event := range table.Events {
		if event.GetType() == TypeTagged && decode[Tagged](t, event.GetData()).By >= 2 {
			tagsByBots++
		}
	}
	if bots != 3 || tagsByBots == 0 {
		t.Fatalf("%d bots, who tagged %d times: %v", bots, tagsByBots, table.Scene.Status)
	}
}

func TestBadSteeringIsRefused(t *testing.T) {
	_, it, _ := start(t)
	for _, data := range []string{`{"x": NaN}`, `{"x": 1e999}`, `{"x": "1"}`, `{"x`, "{\"\xff\": 1}", ``} {
		if err := it.Send(0, TypeSteer, data); !strings.HasPrefix(fmt.Sprint(err), "bad_request: ") {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestRandomRoundsStayOnTheFieldAndFinish(t *testing.T) {
	for seed := range byte(10) {
		table, random := roundtest.New(t, Definition(), seed), rand.New(rand.NewPCG(uint64(seed), 1))
		players := []*roundtest.Player{table.Seat("a"), table.Seat("b"), table.Seat("c"), table.Seat("d")}
		table.Pass(3100 * time.Millisecond)
		for step := 0; table.Phase() == api.GameStatus_PLAYING; step++ {
			scale := []float64{0, 0.5, 1, 1e308}[random.IntN(4)]
			switch seat := random.IntN(seats); random.IntN(40) {
			case 0:
				players[seat].Leave()
				players[seat] = table.Seat(fmt.Sprint(step))
			case 1:
				players[seat].Drop()
				table.Step()
				players[seat].Return()
			case 2, 3, 4, 5:
				_ = players[seat].Send(0, TypeSteer, fmt.Sprintf(`{"x": %g, "y": %g}`, scale*(2*random.Float64()-1), scale*(2*random.Float64()-1)))
			}
			table.Step()
			for _, actor := range table.Scene.Actors {
				// A runner is turned at the edge on the next tick.
				if at := actor.Motion.At(table.Now.Milliseconds()); max(at.X, -at.X, at.Y, -at.Y) > 840 {
					t.Fatalf("seed %d: %s is off the field at %v", seed, actor.UserID, at)
				}
			}
		}
		if result := table.Scene.Status.GetResult(); result.GetAborted() != "" || len(table.Logged) > 0 {
			t.Fatalf("seed %d: %v %v", seed, result, table.Logged)
		}
	}
}
