package matches

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/internal/keeper"
	"github.com/nakama-plaza/plaza/matches/internal/round"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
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
	if back.Game, err = w.returnToGame(ctx, userID, sessionID); err != nil {
		return back, err
	}
	if back.Space, err = w.returnToSpace(ctx, userID); err != nil || back.Game != nil {
		return back, err
	}
	ctx, cancel := context.WithTimeout(ctx, resultTimeout)
	defer cancel()
	if back.Result, err = w.keeper.MissedResult(ctx, userID, sessionID); err != nil {
		w.keeper.Log.Warn("plaza: could not look for a missed result: %v", err)
	}
	return back, nil
}

func (w *world) returnToGame(ctx context.Context, userID, sessionID string) (*wiring.GameReturn, error) {
	seated := func() *seats.Reservation { return w.directory.StandingOf(clock.Now(), userID).Seat }
	if seated() == nil {
		if err := w.keeper.Claim(ctx, userID, func(c *round.Checkpoint) { w.games.Restore(ctx, c) }); err != nil {
			w.keeper.Log.Warn("plaza: could not claim a checkpoint: %v", err)
			return nil, api.Unavailable.Errorf("your game cannot be restored just now; try again")
		}
	}
	reservation := seated()
	if reservation == nil {
		return nil, nil
	}
	seat, err := w.backfill.Seat(ctx, *reservation)
	var view wiring.View
	if err == nil {
		view, err = w.Snapshot(ctx, seat.MatchID, wiring.Question{UserID: userID, SessionID: sessionID})
	}
	if seated() == nil { // The game has ended meanwhile, or has refused its checkpoint.
		return nil, nil
	}
	return &wiring.GameReturn{Seat: seat, View: view}, err
}

func (w *world) returnToSpace(ctx context.Context, userID string) (*wiring.Entry, error) {
	name, _ := w.directory.SpaceOf(userID)
	var arrival seats.Arrival
	if name == "" {
		place, found := w.keeper.FormerPlace(userID)
		if name = place.Space; !found {
			return nil, nil
		}
		arrival.At = &interest.Motion{Position: interest.Vec{X: place.At[0], Y: place.At[1], Z: place.At[2]}, Facing: place.Facing % 360}
	}
	if w.spaces.Space(name) == nil {
		name, arrival.At = w.settings.Layout.Spaces[0].Name, nil
	}
	entry, err := w.enter(ctx, userID, name, arrival)
	return &entry, err
}

func (w *world) Snapshot(ctx context.Context, matchID string, question wiring.Question) (view wiring.View, err error) {
	if w.spaces.Owns(matchID) {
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
	places := map[string]keeper.Place{}
	err := w.spaces.EachAvatar(ctx, func(space, userID string, at interest.Motion) {
		places[userID] = keeper.Place{Space: space, At: [3]int32{at.Position.X, at.Position.Y, at.Position.Z}, Facing: at.Facing}
	})
	if err == nil {
		w.keeper.SetPlaces(places)
	}
	return err
}

func (w *world) Shutdown(ctx context.Context) error {
	err := w.notePlaces(ctx)
	freezing, cancel := context.WithTimeout(ctx, freezeTimeout)
	defer cancel()
	w.games.AwaitClosed(freezing)
	return errors.Join(err, w.keeper.Flush(ctx))
}
