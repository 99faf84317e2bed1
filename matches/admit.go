package matches

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/internal/gamehost"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/internal/spacehost"
	"github.com/nakama-plaza/plaza/matches/internal/units"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// In metres. The slack is for a last move that is still on its way; the height keeps out other floors.
const (
	stationSlack  = 1
	stationHeight = 2.5
)

func (w *world) Enter(ctx context.Context, userID, name string) (wiring.Entry, error) {
	name = cmp.Or(name, w.settings.Layout.Spaces[0].Name)
	if w.spaces.Space(name) == nil {
		return wiring.Entry{}, api.NotFound.Errorf("there is no space %.64q", name)
	}
	return w.enter(ctx, userID, name, nil)
}

func (w *world) EnterBeside(ctx context.Context, userID, friendID string) (wiring.Entry, error) {
	friend, err := w.spaces.Locate(ctx, friendID)
	if err != nil {
		return wiring.Entry{}, err
	}
	if friend == nil {
		return wiring.Entry{}, api.NotFound.Errorf("that friend is in no space")
	}
	return w.enter(ctx, userID, friend.Space, &friend.Standing.Position)
}

func (w *world) enter(ctx context.Context, userID, name string, beside *interest.Vec) (wiring.Entry, error) {
	at, outfit, err := w.lookUp(ctx, userID)
	if err != nil {
		return wiring.Entry{}, err
	}
	arrival := seats.Arrival{Outfit: outfit, Beside: beside}
	if at != nil && at.Portal != nil && at.Portal.To == name {
		arrival.Spawn = at.Portal.Spawn
	}
	matchID, err := w.spaces.Enter(ctx, userID, w.spaces.Space(name), arrival)
	return wiring.Entry{MatchID: matchID, Space: name, LayoutHash: w.settings.Layout.Hash}, err
}

func (w *world) PlayAt(ctx context.Context, userID, name string) (wiring.Seat, error) {
	station := w.stations[name]
	if station == nil {
		return wiring.Seat{}, api.NotFound.Errorf("there is no station %.64q", name)
	}
	place := minigame.Place{
		Space: station.Space, Station: station.Name, Position: station.At,
		Radius: station.Radius, Facing: station.Facing, Props: station.Props,
	}
	player, err := w.playerNear(ctx, userID, place)
	if err != nil {
		return wiring.Seat{}, err
	}
	return seatOf(w.games.PlayAt(ctx, player, station.Game, place))
}

func (w *world) PlayIn(ctx context.Context, userID, matchID string) (wiring.Seat, error) {
	place, err := w.games.PlaceOf(matchID)
	if err != nil {
		return wiring.Seat{}, err
	}
	player, err := w.playerNear(ctx, userID, place)
	if err != nil {
		return wiring.Seat{}, err
	}
	return seatOf(w.games.PlayIn(player, matchID))
}

func seatOf(seat gamehost.Seat, err error) (wiring.Seat, error) {
	return wiring.Seat{MatchID: seat.MatchID, GameID: seat.GameID, Seat: seat.Seat, Team: seat.Team}, err
}

// playerNear refuses a user who is in a space and not near the place. One who asks again for the seat that they have
// may stand anywhere.
func (w *world) playerNear(ctx context.Context, userID string, place minigame.Place) (seats.Player, error) {
	at, outfit, err := w.lookUp(ctx, userID)
	player := seats.Player{UserID: userID, Outfit: outfit}
	if err != nil || at == nil || !at.Present || w.directory.StationOf(userID) == place.Station {
		return player, err
	}
	if at.Space != place.Space {
		return player, api.TooFar.Errorf("that game is in %q, and you are in %q", place.Space, at.Space)
	}
	gap := units.Metres(at.Standing.Position).Sub(place.Position)
	if math.Hypot(gap.X, gap.Y) > place.Radius+stationSlack || math.Abs(gap.Z) > stationHeight {
		return player, api.TooFar.Errorf("you are %.1f m from that game; come within %g m, on its floor", gap.Length(), place.Radius)
	}
	player.Standing = &at.Standing
	return player, nil
}

// lookUp finds a user's avatar, if there is one, and its outfit. Without an avatar, the look is loaded.
func (w *world) lookUp(ctx context.Context, userID string) (*spacehost.Location, seats.Outfit, error) {
	at, err := w.spaces.Locate(ctx, userID)
	switch {
	case at != nil:
		return at, at.Outfit, nil
	case err != nil || w.settings.LoadLook == nil:
		return nil, seats.Outfit{}, err
	}
	look, err := w.settings.LoadLook(ctx, userID)
	if err == nil {
		err = units.CheckDetails(interest.Details{Look: look})
	}
	if err != nil {
		return nil, seats.Outfit{}, fmt.Errorf("LoadLook: %w", err)
	}
	return nil, seats.Outfit{Look: bytes.Clone(look)}, nil
}
