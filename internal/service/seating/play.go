package seating

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// In metres. The slack is for a last move that is still on its way; the height keeps out other floors.
const (
	stationSlack  = 1
	stationHeight = 2.5
)

// Desk takes the requests for seats.
type Desk struct {
	Catalogue
	Layout    *layout.Layout
	Post      delivery.Post
	Directory *seats.Directory
	Rooms     *rooms.Book
	Spaces    *places.Host
	Entrance  *places.Entrance
	Games     *games.Host
	Backfills *Loop
	// RestoreGameOf brings back a user's game from before a restart.
	RestoreGameOf func(ctx context.Context, userID string) error
}

// PlayAt reserves a seat at a station.
func (w *Desk) PlayAt(ctx context.Context, party model.Party, station string) (model.Seat, error) {
	game, known := w.gameAt[station]
	if !known {
		return model.Seat{}, api.NotFound.Errorf("there is no station %.64q", station)
	}
	round := seats.Round{Game: game, Stand: seats.Stand{Station: station}}
	if name := w.Places[station].Space.Name; w.Layout.Space(name).Instanced {
		if round.Instance, _ = w.Rooms.SpaceOf(party.UserIDs[0]); round.Instance.Name != name {
			return model.Seat{}, api.TooFar.Errorf("that game is in %q, and you are not", name)
		}
	}
	return w.walkIn(ctx, party, round)
}

func (w *Desk) PlayIn(ctx context.Context, party model.Party, matchID string) (model.Seat, error) {
	round, err := w.Games.RoundIn(matchID)
	if err == nil && !w.knowsOf(party.UserIDs[0], round) {
		err = games.ErrNoGame
	}
	if err != nil {
		return model.Seat{}, err
	}
	return w.walkIn(ctx, party, round)
}

// knowsOf reports whether a user may learn that a round exists.
func (w *Desk) knowsOf(userID string, round seats.Round) bool {
	return !round.Private() || slices.Contains(w.Entrance.InstancesOf(userID), round.Instance)
}

// walkIn seats a party in a round, or in whichever is at the station if the round has no id.
func (w *Desk) walkIn(ctx context.Context, party model.Party, round seats.Round) (model.Seat, error) {
	if w.Definitions[round.Game].NoWalkIn {
		return model.Seat{}, api.Forbidden.Errorf("%s is not joined by walking in", round.Game)
	}
	group, locations, err := w.gather(ctx, party, round, minigame.ByWalkIn)
	if err != nil {
		return model.Seat{}, err
	}
	place := w.Games.SiteOf(round).Place
	// One who asks again for the seat that they have may stand anywhere.
	if has := w.seatOf(party.UserIDs[0]); has == nil || has.Stand != round.Stand || has.GameID != cmp.Or(round.GameID, has.GameID) {
		if !w.Games.Shown(round) {
			return model.Seat{}, api.TooFar.Errorf("that game is off the map; call plaza_backfill")
		}
		if err := checkNear(locations[0], place); err != nil {
			return model.Seat{}, err
		}
	}
	standAt(place, group.Players, locations)
	var reservation seats.Reservation
	if round.GameID == "" {
		reservation, err = w.Directory.ReserveAtStation(clock.Now(), group, round.Game, round.Stand)
	} else {
		reservation, err = w.Directory.Reserve(clock.Now(), group, round.GameID)
	}
	if err != nil {
		return model.Seat{}, err
	}
	return w.Backfills.Seat(ctx, reservation)
}

// checkNear refuses a user who is not near a place. One who is in no space can play at any station.
func checkNear(at *places.Location, place minigame.Place) error {
	switch absent := at == nil || !at.Present; {
	case absent && place.Station != "":
		return nil
	case absent || at.Space != place.Space:
		return api.TooFar.Errorf("that game is in %q, and you are not", place.Space.Name)
	}
	gap := units.Metres(at.Pose.Position).Sub(place.Position)
	if math.Hypot(gap.X, gap.Y) > place.Radius+stationSlack || math.Abs(gap.Z) > stationHeight {
		return api.TooFar.Errorf("you are %.1f m from that game; come within %g m, on its floor", gap.Length(), place.Radius)
	}
	return nil
}

func (w *Desk) Backfill(ctx context.Context, request model.Backfill) (*model.Seat, error) {
	round := seats.Round{Game: request.Game}
	if request.FriendID != "" {
		theirs := w.seatOf(request.FriendID)
		if theirs == nil || theirs.Game != cmp.Or(request.Game, theirs.Game) || !w.knowsOf(request.Party.UserIDs[0], theirs.Round) {
			return nil, api.NotFound.Errorf("that friend is in no such game")
		}
		round = theirs.Round
	}
	if err := w.Directory.CheckBackfill(round.Game); err != nil {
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
		return w.Backfills.Ask(ctx, ask)
	}
	reservation, err := w.Directory.Reserve(clock.Now(), group, ask.GameID)
	if err != nil {
		return nil, err
	}
	seat, err := w.Backfills.Seat(ctx, reservation)
	return &seat, err
}

func (w *Desk) SeatTogether(ctx context.Context, game string, parties []model.Party) (string, error) {
	if err := w.Directory.CheckBackfill(game); err != nil {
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
	round, err := w.Directory.ReserveTogether(clock.Now(), game, groups)
	if err != nil {
		return "", err
	}
	return w.Games.Launch(ctx, round)
}

// Rematch brings along those of the caller's party who played, and are still in it.
func (w *Desk) Rematch(ctx context.Context, userID string) (model.Seat, error) {
	round, played, err := w.Directory.Played(clock.Now(), userID)
	if err != nil {
		return model.Seat{}, err
	}
	party := model.Party{UserIDs: []string{userID}}
	if members, _ := w.Post.PartyMembers(played.Party); slices.Contains(members, userID) { // No party has no members.
		party.ID = played.Party
		for _, p := range played.Players[1:] {
			if slices.Contains(members, p.UserID) {
				party.UserIDs = append(party.UserIDs, p.UserID)
			}
		}
	}
	group, _, err := w.gather(ctx, party, seats.Round{Game: round.Game, Stand: round.Stand}, minigame.ByRematch)
	if err != nil {
		return model.Seat{}, err
	}
	for i := range group.Players {
		group.Players[i].Attributes = played.Players[0].Attributes
	}
	reservation, err := w.Directory.Rematch(clock.Now(), group, round.GameID, w.Games.SiteOf(round))
	if err != nil {
		return model.Seat{}, err
	}
	return w.Backfills.Seat(ctx, reservation)
}

// Leave withdraws the ticket first, so that one placed in between is given up as a seat.
func (w *Desk) Leave(ctx context.Context, userID string) (bool, error) {
	if w.Directory.Withdraw(userID) {
		return true, nil
	}
	// A seat from before a restart is given up like any other, so that its game need not wait for the player.
	if err := w.RestoreGameOf(ctx, userID); err != nil {
		return false, err
	}
	return w.Directory.Leave(clock.Now(), userID), nil
}
