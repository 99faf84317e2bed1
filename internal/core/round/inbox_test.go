package round_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/roundtest"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// sendLossy sends inputs on a way that may have lost others.
func sendLossy(table *roundtest.Table, p *roundtest.Player, numbers ...uint64) {
	for _, number := range numbers {
		table.Round.Seat(p.Seat).NoteLoss()
		_ = p.Send(number, 0, fmt.Sprint(number))
	}
}

func wantAnswers(t *testing.T, p *roundtest.Player, acknowledged uint64, refused ...string) {
	t.Helper()
	var got []string
	for _, refusal := range p.Refusals {
		got = append(got, fmt.Sprint(refusal.GetInput(), " ", refusal.GetToken()))
	}
	if last := p.Updates[len(p.Updates)-1].GetLastInput(); last != acknowledged || !slices.Equal(got, refused) {
		t.Fatalf("acknowledged %d and refused %q, want %d and %q", last, got, acknowledged, refused)
	}
}

func TestAGapIsAskedForAndNotAcknowledged(t *testing.T) {
	table, game, a, _ := started(t)
	sendLossy(table, a, 1, 4, 5)
	table.Step()
	if wantAnswers(t, a, 1); !slices.Equal(a.Updates[len(a.Updates)-1].GetMissingInputs(), []uint64{2, 3}) {
		t.Fatal(a.Updates)
	}
	table.Now += time.Minute // A stall uses up no patience.
	table.Step()
	sendLossy(table, a, 3, 2, 4)
	table.Step()
	wantAnswers(t, a, 5)
	wantCalls(t, game, "Input 1", "Input 2", "Input 3", "Input 4", "Input 5")
}

func TestAClientThatSendsNothingAgainIsToldOfEachLossAndWaitedForOnce(t *testing.T) {
	table, game, a, _ := started(t)
	sendLossy(table, a, 1, 4)
	table.Pass(2 * time.Second)
	wantAnswers(t, a, 1)
	table.Step()
	wantAnswers(t, a, 4, "2 unavailable", "3 unavailable")
	sendLossy(table, a, 6)
	wantCalls(t, game, "Input 1", "Input 4", "Input 6")
}

func TestNumbersNeedOnlyRiseWhereNothingCanHaveBeenLost(t *testing.T) {
	table, game, a, _ := started(t)
	_, _ = a.Send(10, 0, "10"), a.Send(20, 0, "20")
	sendLossy(table, a, 1<<40, 1<<64-1, 7)
	table.Step()
	wantAnswers(t, a, 1<<64-1)
	wantCalls(t, game, "Input 10", "Input 20", "Input 1099511627776", "Input 18446744073709551615")
}

func TestAnotherDeviceGetsNoneOfTheInputsThatWait(t *testing.T) {
	table, game, a, _ := started(t)
	sendLossy(table, a, 2)
	a.SessionID = "other"
	a.Return()
	_, _ = a.Send(1, 0, "new 1"), a.Send(2, 0, "new 2")
	wantCalls(t, game, "SeatChanged a returned", "Input new 1", "Input new 2")
}

func TestInputsThatWaitOutAPauseAreLimited(t *testing.T) {
	table, game, a, _ := started(t, func(d *minigame.Definition) { d.PauseBudget = time.Minute })
	a.Drop()
	table.Step()
	a.Return()
	for number := range uint64(257) {
		if err := a.Send(number+1, 0, ""); (number == 256) != (fmt.Sprint(err) == "rate_limited: 256 inputs wait for the game") {
			t.Fatal(number, err)
		}
	}
	table.Pass(2 * time.Second)
	if wantAnswers(t, a, 256); len(game.calls) != 2+256 {
		t.Fatal(game.calls)
	}
}

// The client does as a kit does, over a link that loses a third of what it sends and now and then drops.
func TestOverALossyLinkEachInputIsAppliedOnceInOrderOrRefused(t *testing.T) {
	applied, lost := 0, 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		table, game, a, _ := started(t, func(d *minigame.Definition) { d.PauseBudget = time.Hour })
		var sent, acknowledged uint64
		send := func(number uint64) {
			if random.IntN(3) > 0 {
				sendLossy(table, a, number)
			}
		}
		for step := 0; step < 200 || acknowledged < sent; step++ {
			switch {
			case step > 2000:
				t.Fatalf("seed %d: stuck at %d of %d", seed, acknowledged, sent)
			case step < 200 && random.IntN(50) == 0:
				a.Drop()
				table.Step()
				a.Return()
				for number := acknowledged + 1; number <= sent; number++ {
					send(number)
				}
			case step < 200:
				sent++
				send(sent)
			case step%10 == 0:
				send(sent)
			}
			table.Step()
			updates := a.Updates
			a.Updates = nil
			for _, update := range updates {
				acknowledged = update.GetLastInput()
				for _, number := range update.GetMissingInputs() {
					send(number)
				}
			}
		}
		var want []string
		for number := uint64(1); number <= sent; number++ {
			if !slices.ContainsFunc(a.Refusals, func(r *api.Refusal) bool { return r.GetInput() == number && r.GetToken() == "unavailable" }) {
				want = append(want, fmt.Sprint("Input ", number))
			}
		}
		game.calls = slices.DeleteFunc(game.calls, func(call string) bool { return call[0] == 'S' })
		wantCalls(t, game, want...)
		applied, lost = applied+len(want), lost+len(a.Refusals)
	}
	if lost > applied/50 {
		t.Fatalf("%d inputs were applied, and %d given up", applied, lost)
	}
}
