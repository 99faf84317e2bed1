package duel

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/internal/roundtest"
)

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func start(t *testing.T, seed byte, count int) (*roundtest.Table, map[int]*roundtest.Player) {
	table, players := roundtest.New(t, Definition(), seed), map[int]*roundtest.Player{}
	for i := range count {
		p := table.Seat(fmt.Sprint("player", i))
		players[p.Seat] = p
	}
	table.Pass(3100 * time.Millisecond)
	return table, players
}

func handOf(t *testing.T, p *roundtest.Player) (hand []Card) {
	for _, event := range p.Events() {
		if event.GetPayload().GetType() == TypeHand {
			hand = decode[Hand](t, event.GetPayload().GetData()).Cards
		}
	}
	return hand
}

func play(p *roundtest.Player, card Card) error {
	return p.Send(0, TypePlay, fmt.Sprintf(`{"card": %d.0}`, card.ID))
}

var cardID = regexp.MustCompile(`"id":(\d+)`)

func cardsIn(data []byte) (ids []int) {
	for _, found := range cardID.FindAllSubmatch(data, -1) {
		id, _ := strconv.Atoi(string(found[1]))
		ids = append(ids, id)
	}
	return ids
}

func TestRandomDuelsFollowTheRulesAndShowNoHand(t *testing.T) {
	for seed := range byte(30) {
		table, players := start(t, seed, 2+int(seed)%3)
		random, hearts := rand.New(rand.NewPCG(uint64(seed), 1)), [teams]int{startingHearts, startingHearts}
		for table.Phase() == api.GameStatus_PLAYING {
			view := decode[View](t, table.Scene.View)
			p := players[view.Turn]
			card := handOf(t, p)[random.IntN(handSize)]
			if attack := view.Attack; attack != nil {
				own, other := card.Power, attack.Power
				switch card.Element + " " + attack.Element {
				case "fire leaf", "leaf water", "water fire":
					own *= 2
				case "leaf fire", "water leaf", "fire water":
					other *= 2
				}
				hearts[p.Team], hearts[1-p.Team] = max(0, hearts[p.Team]-max(0, other-own)), max(0, hearts[1-p.Team]-max(0, own-other))
			}
			if err := play(p, card); err != nil {
				t.Fatal(err)
			}
			if table.Step(); decode[View](t, table.Scene.View).Hearts != hearts {
				t.Fatalf("seed %d: want hearts %v in %s", seed, hearts, table.Scene.View)
			}
			checkSecrets(t, table, players)
		}
		for _, standing := range table.Scene.Status.GetResult().GetStandings() {
			if ahead := hearts[standing.GetTeam()] > hearts[1-standing.GetTeam()]; ahead != (standing.GetOutcome() == api.Standing_WON) {
				t.Fatalf("seed %d: %v with hearts %v", seed, standing, hearts)
			}
		}
	}
}

// checkSecrets looks for the cards in each hand in all that anyone else has been sent.
func checkSecrets(t *testing.T, table *roundtest.Table, players map[int]*roundtest.Player) {
	const spectators = -1
	known := map[int][]int{spectators: cardsIn(table.Scene.View)}
	for _, event := range table.Events {
		known[spectators] = append(known[spectators], cardsIn(event.GetData())...)
	}
	for _, actor := range table.Scene.Actors {
		known[spectators] = append(known[spectators], cardsIn(actor.State)...)
	}
	holder := map[int]int{}
	for seat, p := range players {
		for _, update := range p.Updates {
			known[seat] = append(known[seat], cardsIn(update.GetSnapshot().GetView().GetData())...)
		}
		for _, event := range p.Events() {
			known[seat] = append(known[seat], cardsIn(event.GetPayload().GetData())...)
			if data := event.GetPayload().GetData(); event.GetPayload().GetType() == TypeHint && teamOf(decode[Hint](t, data).Seat) != p.Team {
				t.Fatalf("seat %d got the other team's hint", seat)
			}
		}
		for _, card := range handOf(t, p) {
			holder[card.ID] = seat
		}
	}
	for who, ids := range known {
		for _, id := range ids {
			if seat, held := holder[id]; held && seat != who {
				t.Fatalf("%d knows card %d in the hand of seat %d", who, id, seat)
			}
		}
	}
}

func TestOnlyTheSeatToPlayCanAndOnlyItsOwnCards(t *testing.T) {
	table, players := start(t, 1, 2)
	turn := decode[View](t, table.Scene.View).Turn
	waiting := players[teamSize-turn]
	if err := play(waiting, handOf(t, waiting)[0]); fmt.Sprint(err) != "illegal_move: it is not your turn" {
		t.Fatal(err)
	}
	if err := play(players[turn], handOf(t, waiting)[0]); fmt.Sprint(err) != "illegal_move: that card is not in your hand" {
		t.Fatal(err)
	}
	if table.Step(); len(table.Events) > 0 {
		t.Fatal(table.Events)
	}
}

func TestADuelOfIdlePlayersPlaysItselfOut(t *testing.T) {
	table, _ := start(t, 1, 2)
	table.Pass(2 * maxClashes * (turnLength + time.Second))
	if result := table.Scene.Status.GetResult(); len(result.GetStandings()) != 2 || result.GetAborted() != "" {
		t.Fatal(table.Scene.Status)
	}
}

func TestComingAndGoingInMidDuel(t *testing.T) {
	table, players := start(t, 1, 2)
	turn := players[decode[View](t, table.Scene.View).Turn]
	turn.Drop()
	if table.Pass(2 * turnLength); table.Phase() != api.GameStatus_PAUSED || len(table.Events) > 0 {
		t.Fatalf("a drop did not pause: %v", table.Scene.Status)
	}
	turn.Return()
	late := []*roundtest.Player{table.Seat("late0"), table.Seat("late1")}[turn.Team]
	turn.Leave()
	table.Pass(4 * time.Second)
	dealt := decode[View](t, late.Updates[0].GetSnapshot().GetView().GetData()).Hand
	if err := play(late, dealt[0]); err != nil {
		t.Fatalf("the turn did not pass to the teammate: %v", err)
	}
	late.Leave()
	table.Step()
	if winner := table.Scene.Status.GetResult().GetStandings()[0]; int(winner.GetTeam()) == turn.Team || winner.GetOutcome() != api.Standing_WON {
		t.Fatalf("a team with no players did not forfeit: %v", table.Scene.Status)
	}
}
