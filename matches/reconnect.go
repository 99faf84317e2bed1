package matches

import (
	"context"
	"errors"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/storage"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const (
	placeInterval = 2 * time.Second
	// resultTimeout keeps a database that is down from holding up a return to a space.
	resultTimeout = time.Second
	// freezeTimeout is how long a shutdown waits for a game that is stuck.
	freezeTimeout = 2 * time.Second
)

func (w *world) Reconnect(ctx context.Context, userID, sessionID string) (back wiring.Return, err error) {
	defer func() { w.post.Stats.Reconnects.Add(outcome(back, err)) }()
	if back.Game, err = w.returnToGame(ctx, userID, sessionID); err != nil {
		return back, err
	}
	if way := w.seatElsewhere(userID); way != nil && back.Game == nil {
		return back, way
	}
	back.Space, err = w.returnToSpace(ctx, userID)
	if _, elsewhere := errors.AsType[*relay.Redirect](err); elsewhere && back.Game != nil {
		back.Space, err = nil, nil // The seat here comes first.
	}
	if err != nil || back.Game != nil {
		return back, err
	}
	ctx, cancel := context.WithTimeout(ctx, resultTimeout)
	defer cancel()
	if back.Result, err = w.keeper.MissedResult(ctx, userID, sessionID); err != nil {
		w.keeper.Log.Warn("plaza: could not look for a missed result: %v", err)
	}
	return back, nil
}

func outcome(back wiring.Return, err error) string {
	switch _, elsewhere := errors.AsType[*relay.Redirect](err); {
	case elsewhere:
		return "redirect"
	case err != nil:
		return "error"
	case back.Game != nil:
		return "game"
	case back.Space != nil:
		return "space"
	}
	return "nothing"
}

// restoreGameOf brings back the game from before a restart that a user with no other seat was in, if there is one.
func (w *world) restoreGameOf(ctx context.Context, userID string) error {
	if w.seatOf(userID) != nil {
		return nil
	}
	if err := w.keeper.Claim(ctx, userID, func(c *round.Checkpoint) { w.restore(ctx, c) }); err != nil {
		w.keeper.Log.Warn("plaza: could not claim a checkpoint: %v", err)
		return api.Unavailable.Errorf("your game cannot be restored just now; try again")
	}
	return nil
}

func (w *world) returnToGame(ctx context.Context, userID, sessionID string) (*wiring.GameReturn, error) {
	if err := w.restoreGameOf(ctx, userID); err != nil {
		return nil, err
	}
	reservation := w.seatOf(userID)
	if reservation == nil {
		return nil, nil
	}
	if reservation.Private() && w.spaces.Check(reservation.Instance) == nil {
		if admitted, err := w.spaces.Readmit(ctx, space.Entrant{UserID: userID, Space: reservation.Instance, Via: space.ByReconnect}); !admitted {
			return nil, err
		}
	}
	seat, err := w.backfill.Seat(ctx, *reservation)
	var view wiring.View
	if err == nil {
		view, err = w.Snapshot(ctx, seat.MatchID, wiring.Question{UserID: userID, SessionID: sessionID})
	}
	if w.seatOf(userID) == nil { // The game has ended meanwhile, or has refused its checkpoint.
		return nil, nil
	}
	return &wiring.GameReturn{Seat: seat, View: view}, err
}

// restore opens the instance that a checkpoint was played in. If that fails, the round goes on off the map.
func (w *world) restore(ctx context.Context, c *round.Checkpoint) {
	if id := c.Place.Place().Space; w.spaces.Check(id) == nil {
		if s, err := w.spaces.Hold(ctx, id); err == nil {
			defer s.Release()
		}
	}
	w.games.Restore(ctx, c)
}

func (w *world) returnToSpace(ctx context.Context, userID string) (*wiring.Entry, error) {
	id, _ := w.directory.SpaceOf(userID)
	var arrival seats.Arrival
	if id.Name == "" {
		place, found := w.keeper.FormerPlace(userID)
		if id = (space.ID{Name: place.Space, Instance: place.Instance}); !found {
			return nil, nil
		}
		arrival.At = &interest.Motion{Position: interest.Vec{X: place.At[0], Y: place.At[1], Z: place.At[2]}, Facing: place.Facing % 360}
	}
	if first := w.settings.Layout.Spaces[0]; w.spaces.Check(id) != nil {
		id, arrival.At = space.ID{Name: first.Name, Instance: first.InstanceFor(userID, "")}, nil
	}
	if admitted, err := w.spaces.Readmit(ctx, space.Entrant{UserID: userID, Space: id, Via: space.ByReconnect}); !admitted {
		return nil, err
	}
	entry, err := w.enter(ctx, userID, id, arrival)
	return &entry, err
}

func (w *world) Snapshot(ctx context.Context, matchID string, question wiring.Question) (view wiring.View, err error) {
	if w.spaces.Owns(matchID) && !w.spaces.Private(matchID) {
		return view, api.BadRequest.Errorf("that is a space match; send it Resync for the whole view")
	}
	answer, err := w.games.Ask(ctx, matchID, round.Question(question))
	switch view.Cursor = answer.Cursor; {
	case answer.Snapshot != nil:
		view.Snapshot, err = proto.Marshal(answer.Snapshot)
	case answer.Events != nil:
		view.Events, err = proto.Marshal(answer.Events)
	}
	return view, err
}

// notePlaces hands the keeper all avatars' places, or none if a space does not answer.
func (w *world) notePlaces(ctx context.Context) error {
	places := make(map[string]storage.Place, w.keeper.CountPlaces())
	err := w.spaces.EachAvatar(ctx, func(where space.ID, userID string, at interest.Motion) {
		places[userID] = storage.Place{
			Space: where.Name, Instance: where.Instance, At: [3]int32{at.Position.X, at.Position.Y, at.Position.Z}, Facing: at.Facing,
		}
	})
	if err == nil {
		w.keeper.SetPlaces(places)
	}
	return err
}

// shutdown stores the players' places, the games' last checkpoints and the results that wait, once for all matches.
func (w *world) shutdown(ctx context.Context) match.Shutdown {
	ctx = context.WithoutCancel(ctx)
	var placesErr error
	return match.Shutdown{
		Begin: sync.OnceFunc(func() { placesErr = w.notePlaces(ctx) }),
		End: sync.OnceFunc(func() {
			freezing, cancel := context.WithTimeout(ctx, freezeTimeout)
			defer cancel()
			w.games.AwaitClosed(freezing)
			if err := errors.Join(placesErr, w.keeper.Flush(ctx)); err != nil {
				w.post.Log.Error("plaza: not all was stored before the shutdown: %v", err)
			}
		}),
	}
}
