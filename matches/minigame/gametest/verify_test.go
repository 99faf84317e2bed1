package gametest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/minigame/gametest"
)

// counter adds up its inputs, and a bonus that it asks for. Its flaw is one that Verify must find.
type counter struct {
	minigame.Base
	round        minigame.Round
	flaw         string
	Total, Bonus int
	views        int
}

func counting(flaw string) minigame.Definition {
	works := 0
	return minigame.Definition{
		Name: "counter", Teams: []minigame.Team{{Size: 2, Min: 1}},
		New: func(r minigame.Round) minigame.Game { return &counter{round: r, flaw: flaw} },
		Restore: func(r minigame.Round, _ uint32, saved []byte) (minigame.Game, error) {
			c := &counter{round: r, flaw: flaw}
			err := json.Unmarshal(saved, c)
			if flaw == "forgets" {
				c.Bonus = 0
			}
			return c, err
		},
		Work: func(context.Context, string, minigame.Message) (minigame.Message, error) {
			works++
			return minigame.Message{Type: uint32(10 * works)}, nil
		},
		Rank: func(ticket minigame.Ticket, offer minigame.Offer) (float64, bool) {
			return 0, ticket.Attributes["league"] == offer.Players[0].Attributes["league"]
		},
	}
}

func (c *counter) Start()                                    { c.round.Ask(minigame.Message{}) }
func (c *counter) Answer(_, reply minigame.Message, _ error) { c.Bonus = int(reply.Type) }
func (c *counter) Save() []byte                              { return minigame.JSON(0, c).Data }

func (c *counter) Input(_ minigame.Player, input minigame.Message) error {
	gain := int(input.Type) + c.Bonus + c.views
	switch c.flaw {
	case "own dice":
		gain += rand.Int()
	case "panics":
		panic("the abacus broke")
	}
	if c.Total += gain; c.flaw != "silent" {
		c.round.Emit(minigame.ToPlayers(), minigame.JSON(0, gain))
	}
	return nil
}

func (c *counter) View(audience minigame.Audience) minigame.Message {
	if _, seated := audience.Seat(); seated && c.flaw == "view changes" {
		c.views++
	}
	return minigame.JSON(0, c.Total)
}

type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestVerifyFindsEachFlaw(t *testing.T) {
	for flaw, want := range map[string]string{
		"": "", "forgets": "saved and restored", "view changes": "with a snapshot", "own dice": "with a snapshot",
		"silent": "ada knows 0, from the events", "panics": "the abacus broke",
	} {
		heard := &complaints{TB: t}
		table := gametest.New(heard, counting(flaw), gametest.Options{Knows: func(view minigame.Message, events []minigame.Message) any {
			total := gametest.Decode[int](t, view)
			for _, event := range events {
				total += gametest.Decode[int](t, event)
			}
			return total
		}})
		ada := table.Seat("ada")
		table.Pass(time.Second)
		_ = ada.Send(minigame.Message{Type: 1})
		table.Step()
		table.Verify()
		if !strings.Contains(heard.text, want) || (want == "") != (heard.text == "") {
			t.Errorf("the flaw %q gave: %s", flaw, heard.text)
		}
	}
}

func TestARequestThatIsOpenAtARestartIsMadeAgain(t *testing.T) {
	table := gametest.New(t, counting(""), gametest.Options{})
	ada := table.Seat("ada")
	table.Step()
	table.Restart()
	if err := ada.Send(minigame.Message{}); err == nil {
		t.Fatal("a player who is away sent an input")
	}
	ada.Return()
	table.Step()
	if err := ada.Send(minigame.Message{Type: 1}); err != nil || gametest.Decode[int](t, ada.View()) != 11 {
		t.Fatal(err, string(ada.View().Data))
	}
	table.Verify()
}

func TestBackfillObeysRankAndCapacity(t *testing.T) {
	table := gametest.New(t, counting(""), gametest.Options{})
	var seated []string
	for i, league := range []string{"gold", "tin", "gold", "gold"} {
		if p := table.Backfill(gametest.Guest{UserID: fmt.Sprint(league, i), Attributes: map[string]any{"league": league}}); p != nil {
			seated = append(seated, p.UserID)
		}
	}
	if fmt.Sprint(seated) != "[gold0 gold2]" {
		t.Fatal(seated)
	}
}
