package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/crowd"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// wiretap keeps every byte that some bots are sent.
type wiretap struct {
	mu    sync.Mutex
	bytes []byte
}

func (w *wiretap) record(data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.bytes = append(w.bytes, data...)
}

func (w *wiretap) saw(text string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return bytes.Contains(w.bytes, []byte(text))
}

func (w *wiretap) sawCard(card duel.Card) bool { return w.saw(fmt.Sprintf(`{"id":%d,`, card.ID)) }

// TestTheWholeStory plays on the plugin as it ships, with no settings.
func TestTheWholeStory(t *testing.T) {
	t.Parallel()
	const station = "duel-fountain-east"
	server := ownServer(t, stack.Options{})
	var adaTap, benTap, outsiderTap wiretap
	tapped := func(name string, tap *wiretap) player {
		return connectWith(t, newAccount(t, server, name), bot.Options{OnBytes: tap.record})
	}

	t.Log("Ada and 49 others fill one match, so Ben gets another. They see each other.")
	ada, ben := tapped("ada", &adaTap), tapped("ben", &benTap)
	adaEntry := ada.enter("")
	_, errs := atOnce(t, connectMany(t, server, 49), func(p player) (bot.Entry, error) { return p.Enter(bounded(t), "town") })
	require.NoError(t, errors.Join(errs...))
	benEntry := ben.enter("")
	require.Equal(t, "town", adaEntry.Space)
	require.NotEqual(t, adaEntry.MatchID, benEntry.MatchID)
	ada.await("Ben", func(s *state) bool { return s.Near.Avatar(ben.UserID) != nil })
	ben.await("Ada", func(s *state) bool { return s.Near.Avatar(ada.UserID) != nil })

	t.Log("Far goes to the garden and comes back through its gate, at the other end of town. The others go to a table.")
	far, passer := enter(t, server, "far", "garden"), tapped("passer", &outsiderTap)
	passer.enter("")
	requireToken(t, api.TooFar, ada.call("plaza_play", object{"station": "duel-schoolyard"}))
	_, errs = atOnce(t, []player{ada, ben, passer, far}, func(p player) (any, error) {
		if p == far {
			return nil, p.WalkTo(bounded(t), vec{Y: -3100}, 0)
		}
		return nil, errors.Join(p.WalkTo(bounded(t), vec{X: 900, Y: -400}, 0), p.WalkTo(bounded(t), vec{X: 1300, Y: 400}, 0))
	})
	require.NoError(t, errors.Join(errs...))
	far.await("the portal", func(s *state) bool { return len(s.Portals) == 1 && s.Portals[0].GetSpace() == "town" })
	far.enter("town")
	require.Greater(t, far.position().Y, int32(6900))

	t.Log("Ben hears Ada speak. Far hears nothing.")
	ada.tell(api.OpSay, &api.Say{Text: "<b>A duel?</b> ⚔"})
	ben.await("Ada's line", func(s *state) bool { return slices.Equal(speech(&s.Near), []string{"<b>A duel?</b> ⚔"}) })

	t.Log("Ada and Ben sit down to a duel. The passer-by sees it, and cannot get in.")
	adaSeat, benSeat := ada.play(station), ben.play(station)
	gameID, matchID := adaSeat.GameID, adaSeat.MatchID
	require.Equal(t, bot.Seat{MatchID: matchID, GameID: gameID, Seat: 2, Team: 1}, benSeat)
	passer.await("play", func(s *state) bool { return s.Near.Status(gameID).GetPhase() == api.GameStatus_PLAYING })
	requireToken(t, api.NoSeat, passer.join(matchID))
	watcher := tapped("watcher", &outsiderTap)
	watcher.mustCall("plaza_watch", object{"match_id": matchID})
	watcher.await("the game", func(s *state) bool { return s.Watched[matchID] != nil && s.Watched[matchID].Round(gameID) != nil })

	t.Log("Ada's walking does not move her avatar while the game has it.")
	atTable := read(passer, func(s *state) vec { return s.Near.Avatar(ada.UserID).Motion.Position })
	ada.tell(api.OpWalkTo, &api.WalkTo{Target: &api.Vec{X: 2000}})
	ada.sync()
	require.Equal(t, atTable, ada.position())
	require.Zero(t, read(ada, func(s *state) vec { return s.Self().Motion.Velocity }))

	t.Log("They play it out. The passer-by sends a move on every turn, to no effect, and never sees a card in a hand.")
	players, taps := map[int]player{0: ada, 2: ben}, map[int]*wiretap{0: &adaTap, 2: &benTap}
	var played []duel.Played
	for {
		var view duel.View
		passer.await("the next turn", func(s *state) bool {
			view = crowd.DuelView(&s.Near, gameID)
			return len(playedCards(t, &s.Near)) == len(played)
		})
		if view.Turn < 0 {
			break
		}
		turn := players[view.Turn]
		turn.await("a full hand", func(s *state) bool {
			hand := crowd.DuelHand(s)
			return len(hand) == 4 && !slices.ContainsFunc(played, func(p duel.Played) bool { return slices.Contains(hand, p.Card) })
		})
		hand := read(turn, crowd.DuelHand)
		for _, card := range hand {
			require.True(t, taps[view.Turn].sawCard(card))
			require.False(t, outsiderTap.sawCard(card) || taps[2-view.Turn].sawCard(card), "a card in a hand has leaked")
		}
		meddling := &api.Payload{Type: duel.TypePlay, Data: fmt.Appendf(nil, `{"card": %d}`, hand[0].ID)}
		require.NoError(t, passer.Send(matchID, api.OpGameInput, &api.GameInput{Payload: meddling}))
		passer.sync()
		turn.input(duel.TypePlay, duel.Play{Card: float64(hand[1].ID)})
		played = append(played, duel.Played{Seat: view.Turn, Card: hand[1]})
	}
	require.True(t, adaTap.saw(`{"seat":0,"element"`), "Ada's team gets its hints")
	require.False(t, benTap.saw(`{"seat":0,"element"`) || outsiderTap.saw(`{"seat":0,"element"`), "a team's hint has leaked")

	t.Log("All see the same cards in the same order, and the result. Then the avatars and the station are free.")
	passer.Read(func(s *state) {
		require.Equal(t, played, playedCards(t, &s.Near))
		require.Len(t, s.Near.Status(gameID).GetResult().GetStandings(), 2)
	})
	watcher.await("the end", func(s *state) bool { return s.Watched[matchID].Ended })
	watcher.Read(func(s *state) { require.Equal(t, played, playedCards(t, s.Watched[matchID])) })
	ada.awaitRemoval(matchID, api.GameOver)
	ben.awaitRemoval(matchID, api.GameOver)
	ada.await("her avatar back", func(s *state) bool { return s.Near.Round(gameID) == nil && s.Self().Anchor == 0 })
	require.Equal(t, vec{X: 1300, Y: 400}, ada.position())
	ada.walk(vec{X: 1400, Y: 400})

	t.Log("The next round starts clean.")
	next := ben.play(station)
	require.NotEqual(t, gameID, next.GameID)
	require.Zero(t, next.Seat)
	ada.play(station)
	ben.await("a new hand", func(s *state) bool {
		return len(crowd.DuelHand(s)) == 4 && crowd.DuelView(&s.Game, next.GameID).Turn >= 0
	})
	ben.Read(func(s *state) {
		view := crowd.DuelView(&s.Game, next.GameID)
		require.Equal(t, duel.View{Hearts: [2]int{12, 12}, Turn: view.Turn, TurnEnds: 15_000}, view)
		require.Equal(t, 1, crowd.DuelHand(s)[0].ID)
		require.EqualValues(t, 1, s.GameEvents[0].GetNumber())
	})

	t.Log("Far has heard nothing of all this: one frame, with one avatar in it.")
	far.sync()
	far.Read(func(s *state) {
		require.Equal(t, 1, s.Near.Frames)
		require.Len(t, s.Near.Entities, 1)
		require.Empty(t, s.Near.Events)
	})
	require.NotContains(t, server.Log(), `"msg":"plaza: panic`)
}

func playedCards(t *testing.T, scene *bot.Scene) (cards []duel.Played) {
	for _, event := range gameEvents(scene) {
		if event.GetType() == duel.TypePlayed {
			var played duel.Played
			require.NoError(t, json.Unmarshal(event.GetData(), &played))
			cards = append(cards, played)
		}
	}
	return cards
}
