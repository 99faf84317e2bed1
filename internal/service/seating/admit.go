package seating

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	callbackTimeout = 3 * time.Second
	// maxDataBytes bounds a seat's data and a round's parameters.
	maxDataBytes = 64 << 10
)

// seatGuards guard the callbacks that a game has before a seat is given.
type seatGuards struct{ admit, loadSeat guard.Callback }

func newSeatGuards(game string, log guard.Logger) *seatGuards {
	return &seatGuards{
		guard.Callback{Name: "Admit of game " + game, Timeout: callbackTimeout, Log: log},
		guard.Callback{Name: "LoadSeat of game " + game, Timeout: callbackTimeout, Log: log},
	}
}

// gather admits a party to a round, which may be any of its game, and loads what each seat needs. It also returns where
// each member's avatar is, or nil.
func (w *Desk) gather(ctx context.Context, party model.Party, round seats.Round, via minigame.Via) (seats.Group, []*places.Location, error) {
	group, locations := seats.Group{Party: party.ID}, []*places.Location{}
	for _, userID := range party.UserIDs {
		at, outfit, err := w.Entrance.LookUp(ctx, userID)
		if err != nil {
			return group, nil, err
		}
		// Server code may seat anyone. Anyone else must be in the instance, or have the seat already.
		if has := w.seatOf(userID); round.Private() && via != minigame.ByInvitation &&
			(at == nil || at.Space != round.Instance) && (has == nil || has.Stand != round.Stand) {
			return group, nil, api.TooFar.Errorf("that game is in an instance, which all who are to play must enter first")
		}
		data, err := w.admit(ctx, round.Game, minigame.Entrant{UserID: userID, Via: via, GameID: round.GameID, Station: round.Station})
		if err != nil {
			return group, nil, err
		}
		group.Players, locations = append(group.Players, seats.Player{UserID: userID, Outfit: outfit, Data: data}), append(locations, at)
	}
	return group, locations, nil
}

// admit returns the data of a player's seat, or why the studio will not have them.
func (w *Desk) admit(ctx context.Context, game string, entrant minigame.Entrant) ([]byte, error) {
	d, guards := w.Definitions[game], w.guards[game]
	if d.Admit != nil {
		if err := guards.admit.Do(ctx, func(ctx context.Context) error { return d.Admit(ctx, entrant) }); err != nil {
			return nil, err
		}
	}
	if d.LoadSeat == nil {
		return nil, nil
	}
	return guard.Call(ctx, &guards.loadSeat, func(ctx context.Context) ([]byte, error) {
		data, err := d.LoadSeat(ctx, entrant.UserID)
		if err == nil && len(data) > maxDataBytes {
			err = fmt.Errorf("it gave %d bytes, and the limit is %d", len(data), maxDataBytes)
		}
		return bytes.Clone(data), err
	})
}

// seatOf returns the seat that a user has in a round that goes on, or nil.
func (w *Desk) seatOf(userID string) *seats.Reservation {
	return w.Directory.HoldingOf(clock.Now(), userID).Seat
}

// standAt has those who are near a place begin the round where they stand.
func standAt(place minigame.Place, players []seats.Player, locations []*places.Location) {
	for i, at := range locations {
		if at != nil && at.Present && checkNear(at, place) == nil {
			players[i].Pose = &at.Pose
		}
	}
}
