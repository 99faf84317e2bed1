package matches

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/minigame"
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
	round := seats.Round{Game: game, Stand: seats.Stand{Station: station}}
	if name := w.places[station].Space.Name; w.settings.Layout.Space(name).Instanced {
		if round.Instance, _ = w.directory.SpaceOf(party.UserIDs[0]); round.Instance.Name != name {
			return wiring.Seat{}, api.TooFar.Errorf("that game is in %q, and you are not", name)
		}
	}
	return w.walkIn(ctx, party, round)
}

func (w *world) PlayIn(ctx context.Context, party wiring.Party, matchID string) (wiring.Seat, error) {
	round, err := w.games.RoundIn(matchID)
	if err == nil && !w.knowsOf(party.UserIDs[0], round) {
		err = games.ErrNoGame
	}
	if err != nil {
		return wiring.Seat{}, err
	}
	return w.walkIn(ctx, party, round)
}

// knowsOf reports whether a user may learn that a round exists.
func (w *world) knowsOf(userID string, round seats.Round) bool {
	return !round.Private() || slices.Contains(w.instancesOf(userID), round.Instance)
}

// walkIn seats a party in a round, or in whichever is at the station if the round has no id.
func (w *world) walkIn(ctx context.Context, party wiring.Party, round seats.Round) (wiring.Seat, error) {
	if w.definitions[round.Game].NoWalkIn {
		return wiring.Seat{}, api.Forbidden.Errorf("%s is not joined by walking in", round.Game)
	}
	group, locations, err := w.gather(ctx, party, round, minigame.ByWalkIn)
	if err != nil {
		return wiring.Seat{}, err
	}
	place := w.games.SiteOf(round).Place
	// One who asks again for the seat that they have may stand anywhere.
	if has := w.seatOf(party.UserIDs[0]); has == nil || has.Stand != round.Stand || has.GameID != cmp.Or(round.GameID, has.GameID) {
		if !w.games.Shown(round) {
			return wiring.Seat{}, api.TooFar.Errorf("that game is off the map; call plaza_backfill")
		}
		if err := checkNear(locations[0], place); err != nil {
			return wiring.Seat{}, err
		}
	}
	standAt(place, group.Players, locations)
	var reservation seats.Reservation
	if round.GameID == "" {
		reservation, err = w.directory.ReserveAtStation(clock.Now(), group, round.Game, round.Stand)
	} else {
		reservation, err = w.directory.Reserve(clock.Now(), group, round.GameID)
	}
	if err != nil {
		return wiring.Seat{}, err
	}
	return w.backfill.Seat(ctx, reservation)
}

// checkNear refuses a user who is not near a place. One who is in no space can play at any station.
func checkNear(at *places.Location, place minigame.Place) error {
	switch absent := at == nil || !at.Present; {
	case absent && place.Station != "":
		return nil
	case absent || at.Space != place.Space:
		return api.TooFar.Errorf("that game is in %q, and you are not", place.Space.Name)
	}
	gap := units.Metres(at.Standing.Position).Sub(place.Position)
	if math.Hypot(gap.X, gap.Y) > place.Radius+stationSlack || math.Abs(gap.Z) > stationHeight {
		return api.TooFar.Errorf("you are %.1f m from that game; come within %g m, on its floor", gap.Length(), place.Radius)
	}
	return nil
}

func (w *world) Backfill(ctx context.Context, request wiring.Backfill) (*wiring.Seat, error) {
	round := seats.Round{Game: request.Game}
	if request.FriendID != "" {
		theirs := w.seatOf(request.FriendID)
		if theirs == nil || theirs.Game != cmp.Or(request.Game, theirs.Game) || !w.knowsOf(request.Party.UserIDs[0], theirs.Round) {
			return nil, api.NotFound.Errorf("that friend is in no such game")
		}
		round = theirs.Round
	}
	if err := w.directory.CheckBackfill(round.Game); err != nil {
		return nil, err
	}
	group, locations, err := w.gather(ctx, request.Party, round, minigame.ByBackfill)
	if err != nil {
		return nil, err
	}
	for i := range group.Players {
		group.Players[i].Attributes = request.Attributes
	}
	ask := seats.Ask{Game: round.Game, GameID: round.GameID, Group: group}
	if at := locations[0]; at != nil {
		ask.Space = at.Space.Name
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
	if err := w.directory.CheckBackfill(game); err != nil {
		return "", err
	}
	var groups []seats.Group
	for _, party := range parties {
		group, _, err := w.gather(ctx, party, seats.Round{Game: game}, minigame.ByBackfill)
		if _, refused := errors.AsType[*api.Error](err); refused { // The others can still play.
			continue
		} else if err != nil {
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

// Rematch brings along those of the caller's party who played, and are still in it.
func (w *world) Rematch(ctx context.Context, userID string) (wiring.Seat, error) {
	round, played, err := w.directory.Played(clock.Now(), userID)
	if err != nil {
		return wiring.Seat{}, err
	}
	party := wiring.Party{UserIDs: []string{userID}}
	if members, _ := w.post.PartyMembers(played.Party); slices.Contains(members, userID) { // No party has no members.
		party.ID = played.Party
		for _, p := range played.Players[1:] {
			if slices.Contains(members, p.UserID) {
				party.UserIDs = append(party.UserIDs, p.UserID)
			}
		}
	}
	group, _, err := w.gather(ctx, party, seats.Round{Game: round.Game, Stand: round.Stand}, minigame.ByRematch)
	if err != nil {
		return wiring.Seat{}, err
	}
	for i := range group.Players {
		group.Players[i].Attributes = played.Players[0].Attributes
	}
	reservation, err := w.directory.Rematch(clock.Now(), group, round.GameID, w.games.SiteOf(round))
	if err != nil {
		return wiring.Seat{}, err
	}
	return w.backfill.Seat(ctx, reservation)
}

// Leave withdraws the ticket first, so that one placed in between is given up as a seat.
func (w *world) Leave(ctx context.Context, userID string) (bool, error) {
	if w.directory.Withdraw(userID) {
		return true, nil
	}
	// A seat from before a restart is given up like any other, so that its game need not wait for the player.
	if err := w.restoreGameOf(ctx, userID); err != nil {
		return false, err
	}
	return w.directory.Leave(clock.Now(), userID), nil
}

func (w *world) WentOffline(userID string) { w.directory.Withdraw(userID) }
