package games_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/module"
)

// tally keeps the inputs that each user's game has had.
type tally struct {
	minigame.Base
	mu   sync.Mutex
	got  map[string][]string
	busy atomic.Bool
}

func (g *tally) Input(player minigame.Player, input minigame.Message) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.got[player.UserID] = append(g.got[player.UserID], string(input.Data))
	return nil
}

func (g *tally) Tick() {
	if g.busy.Swap(false) {
		time.Sleep(700 * time.Millisecond)
	}
}

func (*tally) View(minigame.Audience) minigame.Message { return minigame.Message{} }

// Sixteen players send 20 inputs a second while their match stands still for 0.7 s, which overflows Nakama's queue.
func TestAcrossAStallTheGameGetsEachInputOnceAndInOrder(t *testing.T) {
	const inputs = 100
	for name, c := range map[string]struct {
		skipped                       string
		wholeServer, resends, refused bool
	}{
		"with the hook": {},
		"with the hook, and the whole server stalled": {wholeServer: true},
		"with no hook, and clients that send again":   {skipped: "MatchDataSend", resends: true},
		"with no hook, and clients that do not":       {skipped: "MatchDataSend", refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				game := &tally{got: map[string][]string{}}
				server := plazatest.Start(t, module.Config{Games: []minigame.Definition{{
					Name: "tally", Teams: []minigame.Team{{Size: 16, Min: 16}}, New: func(minigame.Round) minigame.Game { return game },
				}}, LayoutJSON: []byte(`{"version": 1, "spaces": [{"name": "hall", "bounds": {"min": [-9, -9], "max": [9, 9]},
					"spawns": [{"name": "middle", "at": [0, 0]}], "stations": [{"name": "desk", "game": "tally", "at": [0, 0], "radius": 4}]}]}`)},
					"PLAZA_SKIP_HOOKS="+c.skipped)
				var players []*plazatest.Player
				var seat plazatest.Seat
				for i := range 16 {
					players = append(players, server.Player(fmt.Sprint("player", i)))
					seat = players[i].Play("desk")
				}
				players[0].AwaitPhase(api.GameStatus_PLAYING)

				read := make([]int, len(players))
				for step := uint64(1); step <= 2*inputs; step++ {
					if step == 30 && c.wholeServer {
						server.Stall(700 * time.Millisecond)
					} else if step == 30 {
						game.busy.Store(true)
					}
					for i, p := range players {
						var numbers []uint64
						for _, message := range p.Socket.ReceivedAfter(read[i]) {
							update := &api.GameUpdate{}
							if read[i]++; c.resends && message.GetMatchData().GetOpCode() == api.OpGameUpdate {
								must(0, proto.Unmarshal(message.GetMatchData().GetData(), update))
							}
							numbers = append(numbers, update.GetMissingInputs()...)
						}
						if step <= inputs {
							numbers = append(numbers, step)
						}
						for _, number := range numbers {
							p.Send(seat.MatchID, api.OpGameInput, &api.GameInput{Number: number, Payload: &api.Payload{Data: fmt.Append(nil, number)}})
						}
					}
					pass(50 * time.Millisecond)
				}

				refused := 0
				for _, p := range players {
					told := p.Told()
					var expected []string
					for number := uint64(1); number <= inputs; number++ {
						if !slices.ContainsFunc(told.Refusals, func(r *api.Refusal) bool { return r.GetInput() == number }) {
							expected = append(expected, fmt.Sprint(number))
						}
					}
					game.mu.Lock()
					got := game.got[p.ID]
					game.mu.Unlock()
					if want(t, got, expected...); told.Game.LastInput != inputs {
						t.Fatalf("%d are acknowledged", told.Game.LastInput)
					}
					refused += len(told.Refusals)
				}
				if (refused > 0) != c.refused {
					t.Fatalf("%d were refused", refused)
				}
			})
		})
	}
}
