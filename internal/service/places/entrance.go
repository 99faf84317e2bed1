package places

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Entrance decides where a player goes, and whether they may.
type Entrance struct {
	Spaces            *Host
	Capacity          int
	LoadLook          func(ctx context.Context, userID string) ([]byte, error)
	LookGuard         guard.Callback
	ForgetFormerPlace func(userID string)
}

// Enter reserves a place in a space. An empty name means the first.
func (w *Entrance) Enter(ctx context.Context, userID string, id space.ID) (model.Entry, error) {
	id.Name = cmp.Or(id.Name, w.Spaces.config.Layout.Spaces[0].Name)
	at, err := w.Spaces.Locate(ctx, userID)
	if err != nil {
		return model.Entry{}, err
	}
	entrant, arrival := space.Entrant{UserID: userID, Space: id, Via: space.ByName}, rooms.Arrival{}
	if at != nil && at.Portal != nil && at.Portal.To == (space.ID{Name: id.Name, Instance: cmp.Or(id.Instance, at.Portal.To.Instance)}) {
		entrant.Space, entrant.Via, arrival.Spawn = at.Portal.To, space.ByPortal, at.Portal.Spawn
	} else if plan := w.Spaces.config.Layout.Space(id.Name); plan != nil && id.Instance == "" {
		entrant.Space.Instance = plan.InstanceFor(userID, "")
	}
	if err := w.Spaces.Check(entrant.Space); err != nil {
		return model.Entry{}, err
	}
	if err := w.Spaces.Admit(ctx, entrant); err != nil {
		return model.Entry{}, err
	}
	w.ForgetFormerPlace(userID)
	return w.Reserve(ctx, userID, entrant.Space, arrival)
}

func (w *Entrance) EnterBeside(ctx context.Context, userID, friendID string) (model.Entry, error) {
	friend, err := w.Spaces.Locate(ctx, friendID)
	if err != nil {
		return model.Entry{}, err
	}
	if friend == nil {
		return model.Entry{}, api.NotFound.Errorf("that friend is in no space")
	}
	if err := w.Spaces.Admit(ctx, space.Entrant{UserID: userID, Space: friend.Space, Via: space.ByFriend}); err != nil {
		return model.Entry{}, err
	}
	return w.Reserve(ctx, userID, friend.Space, rooms.Arrival{Beside: &friend.Pose.Position})
}

// Reserve reserves a place for someone who has been admitted.
func (w *Entrance) Reserve(ctx context.Context, userID string, id space.ID, arrival rooms.Arrival) (_ model.Entry, err error) {
	if err := w.checkNewcomer(userID); err != nil {
		return model.Entry{}, err
	}
	if _, arrival.Outfit, err = w.LookUp(ctx, userID); err != nil {
		return model.Entry{}, err
	}
	s, err := w.Spaces.Hold(ctx, id)
	if err != nil {
		return model.Entry{}, err
	}
	defer s.Release()
	matchID, err := w.Spaces.Enter(ctx, userID, s, arrival)
	return model.Entry{MatchID: matchID, Space: id.Name, Instance: id.Instance, LayoutHash: w.Spaces.config.Layout.Hash}, err
}

// InstancesOf returns the instances that have a user's avatar and their seat.
func (w *Entrance) InstancesOf(userID string) (instances []space.ID) {
	if id, _ := w.Spaces.book.SpaceOf(userID); id.Instance != "" {
		instances = append(instances, id)
	}
	if seat := w.Spaces.directory.HoldingOf(clock.Now(), userID).Seat; seat != nil && seat.Private() {
		instances = append(instances, seat.Instance)
	}
	return slices.Compact(instances)
}

func (w *Entrance) FriendsChanged(userID string) {
	for _, id := range w.InstancesOf(userID) {
		w.Spaces.Recheck(userID, id)
	}
}

// LookUp finds a user's avatar, if there is one, and its outfit. Without an avatar, the look is loaded.
func (w *Entrance) LookUp(ctx context.Context, userID string) (*Location, model.Outfit, error) {
	at, err := w.Spaces.Locate(ctx, userID)
	switch {
	case at != nil:
		return at, at.Outfit, nil
	case err != nil || w.LoadLook == nil:
		return nil, model.Outfit{}, err
	}
	look, err := guard.Call(ctx, &w.LookGuard, func(ctx context.Context) ([]byte, error) {
		look, err := w.LoadLook(ctx, userID)
		return bytes.Clone(look), cmp.Or(err, units.CheckDetails(interest.Details{Look: look}))
	})
	return nil, model.Outfit{Look: look}, err
}

// checkNewcomer returns why a user who is not in the world yet cannot have a place in its spaces, or nil.
func (w *Entrance) checkNewcomer(userID string) error {
	population, present := w.Spaces.book.Population(userID)
	switch game, _ := w.Spaces.directory.GameOf(clock.Now(), userID); {
	case present || game != "":
		return nil
	case w.Spaces.directory.Draining():
		return seats.ErrDraining
	case population >= w.Capacity:
		return api.Full.Errorf("this world is full; try another from plaza_worlds, or later")
	}
	return nil
}
