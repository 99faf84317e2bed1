package crowd

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/games/tag"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

// tactic is how a bot plays one game.
type tactic struct {
	thinkingTime time.Duration
	inputType    uint32
	// decide returns the next input, or nil.
	decide func(*visitor, *bot.State, bot.Seat) any
}

var tactics = map[string]tactic{
	"tag":  {300 * time.Millisecond, tag.TypeSteer, (*visitor).steer},
	"duel": {1500 * time.Millisecond, duel.TypePlay, (*visitor).chooseCard},
}

func (v *visitor) play(ctx context.Context) error {
	tactic, known := tactics[v.station.Game]
	if !known {
		return nil
	}
	seat, err := v.Play(ctx, v.station.Name)
	if err != nil {
		// A reload may just have moved the station, or taken it away.
		if slices.Contains([]api.Token{api.Full, api.Closed, api.TooFar, api.NotFound}, bot.Token(err)) {
			return nil
		}
		return err
	}
	for over := false; !over; pause(ctx, tactic.thinkingTime) {
		var input any
		v.Read(func(s *bot.State) {
			if over = s.Removed[seat.MatchID] != nil; !over && s.Game.Status(seat.GameID).GetPhase() == api.GameStatus_PLAYING {
				input = tactic.decide(v, s, seat)
			}
		})
		if input != nil {
			_, err = v.Input(tactic.inputType, input)
		}
		for _, err := range []error{err, ctx.Err(), v.Err()} {
			if err != nil {
				return err
			}
		}
	}
	return v.Await(ctx, func(s *bot.State) bool { return s.Self().Anchor == 0 })
}

// steer chases the nearest player when It, and otherwise runs from It, with a pull toward the middle.
func (v *visitor) steer(s *bot.State, seat bot.Seat) any {
	round := s.Game.Round(seat.GameID)
	var view tag.View
	if json.Unmarshal(round.State, &view) != nil {
		return nil
	}
	places := map[int]space.Vec{}
	for number, other := range round.Game.GetSeats() {
		if avatar := s.Game.Entities[interest.ID(other.GetAvatar())]; avatar != nil {
			places[number] = units.Metres(avatar.Motion.At(s.ServerTime()))
		}
	}
	own := places[seat.Seat]
	delete(places, seat.Seat)
	away := own.Sub(places[view.It])
	direction := away.Scale(4 / max(away.Length(), 0.1)).Add(metres(v.station.At).Sub(own).Scale(0.5)).
		Add(space.Vec{X: v.random.NormFloat64(), Y: v.random.NormFloat64()})
	if view.It == seat.Seat {
		direction = space.Vec{X: 1000}
		for _, other := range places {
			if toward := other.Sub(own); toward.Length() < direction.Length() {
				direction = toward
			}
		}
	}
	return tag.Steer{X: direction.X, Y: direction.Y}
}

func (v *visitor) chooseCard(s *bot.State, seat bot.Seat) any {
	if hand := DuelHand(s); DuelView(&s.Game, seat.GameID).Turn == seat.Seat && len(hand) > 0 {
		return duel.Play{Card: float64(hand[v.random.IntN(len(hand))].ID)}
	}
	return nil
}

// DuelView returns the public view of a duel. Its Turn is -1 if the duel is not in the scene.
func DuelView(scene *bot.Scene, gameID string) duel.View {
	var view duel.View
	if round := scene.Round(gameID); round == nil || json.Unmarshal(round.State, &view) != nil {
		return duel.View{Turn: -1}
	}
	return view
}

// DuelHand returns a bot's hand, from its snapshot and the events since.
func DuelHand(s *bot.State) []duel.Card {
	var view duel.View
	_ = json.Unmarshal(s.Snapshot.GetView().GetData(), &view) // With no snapshot there is no hand.
	for _, event := range s.GameEvents {
		var hand duel.Hand
		if event.GetNumber() > s.Snapshot.GetLastEvent() && event.GetPayload().GetType() == duel.TypeHand &&
			json.Unmarshal(event.GetPayload().GetData(), &hand) == nil {
			view.Hand = hand.Cards
		}
	}
	return view.Hand
}
