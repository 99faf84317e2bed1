package games_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/minigame/gametest"
	"github.com/nakama-plaza/plaza/module"
)

// duelling is a duel in play on the whole plugin. mover has the turn.
type duelling struct {
	*plazatest.Server
	mover, other *plazatest.Player
	seat         plazatest.Seat
}

func withDuel(t *testing.T, name string, test func(*testing.T, duelling)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			server := plazatest.Start(t, module.Config{LayoutJSON: plazatest.Yard}, "PLAZA_REJOIN_GRACE=40s")
			d := duelling{Server: server, mover: server.Player("ada"), other: server.Player("ben")}
			d.seat = d.mover.Play("duel")
			d.other.Play("duel")
			d.mover.AwaitPhase(api.GameStatus_PLAYING)
			time.Sleep(3 * time.Second)
			if viewOf(t, d.mover).Turn != d.seat.Seat {
				d.mover, d.other = d.other, d.mover
			}
			test(t, d)
		})
	})
}

func viewOf(t *testing.T, p *plazatest.Player) duel.View {
	view := p.Told().Game.Snapshot.GetView()
	return gametest.Decode[duel.View](t, minigame.Message{Type: view.GetType(), Data: view.GetData()})
}

func playedCards(t *testing.T, p *plazatest.Player) (ids []string) {
	for _, event := range p.Told().Game.SeatEvents {
		if payload := event.GetPayload(); payload.GetType() == duel.TypePlayed {
			ids = append(ids, fmt.Sprint(gametest.Decode[duel.Played](t, minigame.Message{Data: payload.GetData()}).Card.ID))
		}
	}
	return ids
}

// breaks each cut a player off, and leave them with a socket on which they are yet to come back.
var breaks = map[string]func(duelling, *plazatest.Player){
	"drop":          func(_ duelling, p *plazatest.Player) { p.Drop(); time.Sleep(5 * time.Second); p.Connect() },
	"silent drop":   func(_ duelling, p *plazatest.Player) { p.Socket.Cut(); time.Sleep(5 * time.Second); p.Connect() },
	"second device": func(_ duelling, p *plazatest.Player) { p.Connect() },
	"restart":       func(d duelling, p *plazatest.Player) { d.Restart(); p.Connect() },
	"crash":         func(d duelling, p *plazatest.Player) { d.Crash(); d.StartAgain(); p.Connect() },
}

func TestACardPlayedDuringABreakIsActedOnOnceAfterIt(t *testing.T) {
	for name, interrupt := range breaks {
		withDuel(t, name, func(t *testing.T, d duelling) {
			card := viewOf(t, d.mover).Hand[2]
			play := &api.GameInput{Number: 1, Payload: &api.Payload{Type: duel.TypePlay, Data: fmt.Appendf(nil, `{"card": %d}`, card.ID)}}
			interrupt(d, d.mover)
			matchID := d.mover.Reconnect().Game.MatchID
			d.mover.Send(matchID, api.OpGameInput, play)
			if time.Sleep(time.Second); d.other.Socket.Closed() {
				d.other.Reconnect()
			}
			if game := d.mover.Told().Game; game.Status().GetPhase() != api.GameStatus_PLAYING && game.LastInput != 0 {
				t.Error("the card is acknowledged before the game has it")
			}
			d.mover.Send(matchID, api.OpGameInput, play)
			time.Sleep(4 * time.Second)
			want(t, playedCards(t, d.other), fmt.Sprint(card.ID))
			if told := d.mover.Told(); told.Game.LastInput != 1 || len(told.Refusals) > 0 {
				t.Fatal(told.Game.LastInput, told.Refusals)
			}
		})
	}
}

func TestACardThatWaitsIsRefusedIfTheRoundEndsFirst(t *testing.T) {
	withDuel(t, "forfeit", func(t *testing.T, d duelling) {
		breaks["drop"](d, d.mover)
		d.mover.Reconnect()
		d.mover.Input(duel.TypePlay, duel.Play{Card: 1})
		time.Sleep(time.Second)
		d.other.MustCall("plaza_leave", nil, nil)
		time.Sleep(5 * time.Second)
		if told := d.mover.Told(); len(told.Refusals) != 1 || told.Refusals[0].GetInput() != 1 || told.Refusals[0].GetMessage() != "the round is in phase result" {
			t.Fatal(told.Refusals)
		}
	})
}

func TestAnInputInAnothersPauseIsRefused(t *testing.T) {
	withDuel(t, "drop", func(t *testing.T, d duelling) {
		d.other.Drop()
		time.Sleep(time.Second)
		d.mover.Input(duel.TypePlay, duel.Play{Card: 1})
		time.Sleep(time.Second)
		if told := d.mover.Told(); len(told.Refusals) != 1 || told.Refusals[0].GetToken() != "not_playing" {
			t.Fatal(told.Refusals)
		}
	})
}

func TestAfterALongDropTheSeatIsGoneAndTheResultSaysSo(t *testing.T) {
	withDuel(t, "long drop", func(t *testing.T, d duelling) {
		d.mover.Drop()
		time.Sleep(time.Minute)
		if back := d.mover.Reconnect(); back.Game != nil || back.Result["game_id"] != d.seat.GameID {
			t.Fatal(back)
		}
	})
}

func TestAWatchIsTakenUpAgainAfterABreakOrIsToldToBeOver(t *testing.T) {
	for name, interrupt := range breaks {
		withDuel(t, name, func(t *testing.T, d duelling) {
			watcher, request := d.Player("cy"), plazatest.JSON{"match_id": d.seat.MatchID}
			sees := func(told *plazatest.Told) bool {
				return told.Watched[d.seat.MatchID] != nil && told.Watched[d.seat.MatchID].Status().GetGameId() == d.seat.GameID
			}
			watcher.MustCall("plaza_watch", request, nil)
			watcher.Await("the game", sees)
			interrupt(d, watcher)
			err := watcher.Call("plaza_watch", request, nil)
			if name == "restart" || name == "crash" {
				want(t, []string{string(plazatest.Token(err))}, "not_found")
			} else {
				watcher.Await("the game again", sees)
			}
		})
	}
	withDuel(t, "long drop", func(t *testing.T, d duelling) {
		watcher, request := d.Player("cy"), plazatest.JSON{"match_id": d.seat.MatchID}
		watcher.MustCall("plaza_watch", request, nil)
		watcher.Drop()
		d.other.MustCall("plaza_leave", nil, nil)
		time.Sleep(time.Minute)
		watcher.Connect()
		want(t, []string{string(plazatest.Token(watcher.Call("plaza_watch", request, nil)))}, "not_found")
	})
}

func TestLeavingADuelOfFourAndComingBackDealsNoNewHand(t *testing.T) {
	for _, rpc := range []string{"plaza_backfill", "plaza_play"} {
		withDuel(t, rpc, func(t *testing.T, d duelling) {
			d.Player("cy").Play("duel")
			leaver := d.Player("di")
			first := leaver.Play("duel")
			hand := fmt.Sprint(viewOf(t, leaver).Hand)
			for range 3 {
				var again plazatest.Seat
				leaver.MustCall("plaza_leave", nil, nil)
				leaver.Connect()
				leaver.MustCall(rpc, plazatest.JSON{"game": "duel", "station": "duel"}, &again)
				leaver.Sit(again)
				want(t, []string{fmt.Sprint(again), fmt.Sprint(viewOf(t, leaver).Hand)}, fmt.Sprint(first), hand)
			}
		})
	}
}

func TestASocketThatJoinsItsGameAgainGetsItsViewAgain(t *testing.T) {
	withDuel(t, "scene reload", func(t *testing.T, d duelling) {
		socket := &client{Socket: d.mover.Socket}
		count := func() (snapshots, scenes int) {
			for _, update := range received[api.GameUpdate](socket, api.OpGameUpdate) {
				if update.Snapshot != nil {
					snapshots++
				}
			}
			for _, frame := range received[api.Frame](socket, api.OpFrame) {
				if frame.GetBase() == 0 {
					scenes++
				}
			}
			return snapshots, scenes
		}
		snapshots, scenes := count()
		d.mover.Play("duel")
		time.Sleep(time.Second)
		if moreSnapshots, moreScenes := count(); moreSnapshots != snapshots+1 || moreScenes != scenes+1 {
			t.Fatalf("%d more snapshots, and %d more whole scenes", moreSnapshots-snapshots, moreScenes-scenes)
		}
		d.mover.Input(duel.TypePlay, duel.Play{Card: float64(viewOf(t, d.mover).Hand[0].ID)})
		if time.Sleep(time.Second); len(playedCards(t, d.other)) != 1 {
			t.Fatal("the card was not played", d.mover.Told().Refusals)
		}
	})
}
