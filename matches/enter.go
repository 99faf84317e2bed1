package matches

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

func (w *world) Enter(ctx context.Context, userID string, id space.ID) (wiring.Entry, error) {
	id.Name = cmp.Or(id.Name, w.settings.Layout.Spaces[0].Name)
	at, err := w.spaces.Locate(ctx, userID)
	if err != nil {
		return wiring.Entry{}, err
	}
	entrant, arrival := space.Entrant{UserID: userID, Space: id, Via: space.ByName}, seats.Arrival{}
	if at != nil && at.Portal != nil && at.Portal.To == (space.ID{Name: id.Name, Instance: cmp.Or(id.Instance, at.Portal.To.Instance)}) {
		entrant.Space, entrant.Via, arrival.Spawn = at.Portal.To, space.ByPortal, at.Portal.Spawn
	} else if plan := w.settings.Layout.Space(id.Name); plan != nil && id.Instance == "" {
		entrant.Space.Instance = plan.InstanceFor(userID, "")
	}
	if err := w.spaces.Check(entrant.Space); err != nil {
		return wiring.Entry{}, err
	}
	if err := w.spaces.Admit(ctx, entrant); err != nil {
		return wiring.Entry{}, err
	}
	w.keeper.ForgetFormerPlace(userID)
	return w.enter(ctx, userID, entrant.Space, arrival)
}

func (w *world) EnterBeside(ctx context.Context, userID, friendID string) (wiring.Entry, error) {
	friend, err := w.spaces.Locate(ctx, friendID)
	if err != nil {
		return wiring.Entry{}, err
	}
	if friend == nil {
		return wiring.Entry{}, api.NotFound.Errorf("that friend is in no space")
	}
	if err := w.spaces.Admit(ctx, space.Entrant{UserID: userID, Space: friend.Space, Via: space.ByFriend}); err != nil {
		return wiring.Entry{}, err
	}
	return w.enter(ctx, userID, friend.Space, seats.Arrival{Beside: &friend.Standing.Position})
}

// enter reserves a place for someone who has been admitted.
func (w *world) enter(ctx context.Context, userID string, id space.ID, arrival seats.Arrival) (_ wiring.Entry, err error) {
	if err := w.directory.CheckNewcomer(userID, w.settings.Capacity); err != nil {
		return wiring.Entry{}, err
	}
	if _, arrival.Outfit, err = w.lookUp(ctx, userID); err != nil {
		return wiring.Entry{}, err
	}
	s, err := w.spaces.Hold(ctx, id)
	if err != nil {
		return wiring.Entry{}, err
	}
	defer s.Release()
	matchID, err := w.spaces.Enter(ctx, userID, s, arrival)
	return wiring.Entry{MatchID: matchID, Space: id.Name, Instance: id.Instance, LayoutHash: w.settings.Layout.Hash}, err
}

// instancesOf returns the instances that have a user's avatar and their seat.
func (w *world) instancesOf(userID string) (instances []space.ID) {
	if id, _ := w.directory.SpaceOf(userID); id.Instance != "" {
		instances = append(instances, id)
	}
	if seat := w.seatOf(userID); seat != nil && seat.Private() {
		instances = append(instances, seat.Instance)
	}
	return slices.Compact(instances)
}

func (w *world) FriendsChanged(userID string) {
	for _, id := range w.instancesOf(userID) {
		w.spaces.Recheck(userID, id)
	}
}

// lookUp finds a user's avatar, if there is one, and its outfit. Without an avatar, the look is loaded.
func (w *world) lookUp(ctx context.Context, userID string) (*places.Location, seats.Outfit, error) {
	at, err := w.spaces.Locate(ctx, userID)
	switch {
	case at != nil:
		return at, at.Outfit, nil
	case err != nil || w.settings.LoadLook == nil:
		return nil, seats.Outfit{}, err
	}
	look, err := guard.Call(ctx, &w.loadLook, func(ctx context.Context) ([]byte, error) {
		look, err := w.settings.LoadLook(ctx, userID)
		return bytes.Clone(look), cmp.Or(err, units.CheckDetails(interest.Details{Look: look}))
	})
	return nil, seats.Outfit{Look: look}, err
}
