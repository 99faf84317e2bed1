package matches

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/internal/spacehost"
	"github.com/nakama-plaza/plaza/matches/internal/units"
	"github.com/nakama-plaza/plaza/streams/interest"
)

func (w *world) Enter(ctx context.Context, userID, name string) (wiring.Entry, error) {
	name = cmp.Or(name, w.settings.Layout.Spaces[0].Name)
	if w.spaces.Space(name) == nil {
		return wiring.Entry{}, api.NotFound.Errorf("there is no space %.64q", name)
	}
	w.keeper.ForgetFormerPlace(userID)
	return w.enter(ctx, userID, name, seats.Arrival{})
}

func (w *world) EnterBeside(ctx context.Context, userID, friendID string) (wiring.Entry, error) {
	friend, err := w.spaces.Locate(ctx, friendID)
	if err != nil {
		return wiring.Entry{}, err
	}
	if friend == nil {
		return wiring.Entry{}, api.NotFound.Errorf("that friend is in no space")
	}
	return w.enter(ctx, userID, friend.Space, seats.Arrival{Beside: &friend.Standing.Position})
}

func (w *world) enter(ctx context.Context, userID, name string, arrival seats.Arrival) (wiring.Entry, error) {
	at, outfit, err := w.lookUp(ctx, userID)
	if err != nil {
		return wiring.Entry{}, err
	}
	arrival.Outfit = outfit
	if at != nil && at.Portal != nil && at.Portal.To == name {
		arrival.Spawn = at.Portal.Spawn
	}
	matchID, err := w.spaces.Enter(ctx, userID, w.spaces.Space(name), arrival)
	return wiring.Entry{MatchID: matchID, Space: name, LayoutHash: w.settings.Layout.Hash}, err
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
