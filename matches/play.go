package matches

import (
	"cmp"
	"context"
	"math"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/internal/spacehost"
	"github.com/nakama-plaza/plaza/matches/internal/units"
)

// In metres. The slack is for a last move that is still on its way; the height keeps out other floors.
const (
	stationSlack  = 1
	stationHeight = 2.5
)

func (w *world) PlayAt(ctx context.Context, party wiring.Party, station string) (wiring.Seat, error) {
	game, known := w.gameAt[station]
	if !known {
		return wiring.Seat{}, api.NotFound.Errorf("there is no station %.64q", station)
	}
	return w.walkIn(ctx, party, seats.Round{Game: game, Station: station})
}

func (w *world) PlayIn(ctx context.Context, party wiring.Party, matchID string) (wiring.Seat, error) {
	round, err := w.games.RoundIn(matchID)
	if err != nil {
		return wiring.Seat{}, err
	}
	return w.walkIn(ctx, party, round)
}

// walkIn seats a party in a round, or in whichever is at the station if the round has no id.
func (w *world) walkIn(ctx context.Context, party wiring.Party, round seats.Round) (wiring.Seat, error) {
	group, at, err := w.gather(ctx, party)
	if err != nil {
		return wiring.Seat{}, err
	}
	// One who asks again for the seat that they have may stand anywhere.
	has := w.directory.StandingOf(clock.Now(), party.UserIDs[0]).Seat
	if has == nil || has.Station != round.Station || has.GameID != cmp.Or(round.GameID, has.GameID) {
		if err := w.checkNear(at, round.Station); err != nil {
			return wiring.Seat{}, err
		}
	}
	if at != nil && at.Present {
		group.Players[0].Standing = &at.Standing
	}
	var reservation seats.Reservation
	if round.GameID == "" {
		reservation, err = w.directory.ReserveAtStation(clock.Now(), group, round.Game, round.Station)
	} else {
		reservation, err = w.directory.Reserve(clock.Now(), group, round.GameID)
	}
	if err != nil {
		return wiring.Seat{}, err
	}
	return w.backfill.Seat(ctx, reservation)
}

// checkNear refuses a user who is in a space and not near the station.
func (w *world) checkNear(at *spacehost.Location, station string) error {
	place := w.places[station]
	switch {
	case station == "":
		return api.TooFar.Errorf("that game is off the map; call plaza_backfill")
	case at == nil || !at.Present:
		return nil
	case at.Space != place.Space:
		return api.TooFar.Errorf("that game is in %q, and you are in %q", place.Space, at.Space)
	}
	gap := units.Metres(at.Standing.Position).Sub(place.Position)
	if math.Hypot(gap.X, gap.Y) > place.Radius+stationSlack || math.Abs(gap.Z) > stationHeight {
		return api.TooFar.Errorf("you are %.1f m from that game; come within %g m, on its floor", gap.Length(), place.Radius)
	}
	return nil
}

// gather loads what each player's seat needs, and finds the avatar of the first.
func (w *world) gather(ctx context.Context, party wiring.Party) (group seats.Group, first *spacehost.Location, err error) {
	group.Party = party.ID
	for i, userID := range party.UserIDs {
		at, outfit, err := w.lookUp(ctx, userID)
		if err != nil {
			return group, nil, err
		}
		if group.Players = append(group.Players, seats.Player{UserID: userID, Outfit: outfit}); i == 0 {
			first = at
		}
	}
	return group, first, nil
}

func (w *world) Backfill(ctx context.Context, request wiring.Backfill) (*wiring.Seat, error) {
	ask := seats.Ask{Game: request.Game}
	if request.FriendID != "" {
		theirs := w.directory.StandingOf(clock.Now(), request.FriendID).Seat
		if theirs == nil || theirs.Game != cmp.Or(request.Game, theirs.Game) {
			return nil, api.NotFound.Errorf("that friend is in no such game")
		}
		ask.Game, ask.GameID = theirs.Game, theirs.GameID
	}
	if err := w.directory.CheckBackfill(ask.Game); err != nil {
		return nil, err
	}
	group, at, err := w.gather(ctx, request.Party)
	if err != nil {
		return nil, err
	}
	if ask.Group = group; at != nil {
		ask.Space = at.Space
	}
	if ask.GameID == "" || request.Wait {
		return w.backfill.Ask(ctx, ask)
	}
	reservation, err := w.directory.Reserve(clock.Now(), group, ask.GameID)
	if err != nil {
		return nil, err
	}
	seat, err := w.backfill.Seat(ctx, reservation)
	return &seat, err
}

func (w *world) SeatTogether(ctx context.Context, game string, parties []wiring.Party) (string, error) {
	var groups []seats.Group
	for _, party := range parties {
		group, _, err := w.gather(ctx, party)
		if err != nil {
			return "", err
		}
		groups = append(groups, group)
	}
	round, err := w.directory.ReserveTogether(clock.Now(), game, groups)
	if err != nil {
		return "", err
	}
	return w.games.Launch(ctx, round)
}

// Leave withdraws the ticket first, so that one placed in between is given up as a seat.
func (w *world) Leave(userID string) bool {
	return w.directory.Withdraw(userID) || w.directory.Leave(clock.Now(), userID)
}

func (w *world) WentOffline(userID string) { w.directory.Withdraw(userID) }
