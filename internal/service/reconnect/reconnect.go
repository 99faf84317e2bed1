// Package reconnect gives a player back all that they held before a drop or a restart.
package reconnect

import (
	"context"
	"errors"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/seating"
	"github.com/nakama-plaza/plaza/internal/service/storage"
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

// Service finds what players can go back to.
type Service struct {
	Layout    *layout.Layout
	Post      delivery.Post
	Directory *seats.Directory
	Rooms     *rooms.Book
	Worlds    *relay.Worlds
	Keeper    *storage.Keeper
	Spaces    *places.Host
	Entrance  *places.Entrance
	Games     *games.Host
	Backfills *seating.Loop
}

// Run notes places and shares seats until ctx ends.
func (w *Service) Run(ctx context.Context) {
	if w.Worlds.Shared() {
		go guard.Every(ctx, w.Post.Log, "sharing seats", shareInterval, nil, w.shareSeats())
	}
	guard.Every(ctx, w.Post.Log, "noting places", placeInterval, nil, func() { _ = w.notePlaces(ctx) }) // The next time may do.
}

func (w *Service) seatOf(userID string) *seats.Reservation {
	return w.Directory.HoldingOf(clock.Now(), userID).Seat
}

// Reconnect returns all that a user has to go back to. The session id may be empty.
func (w *Service) Reconnect(ctx context.Context, userID, sessionID string) (back model.Return, err error) {
	defer func() { w.Post.Stats.Reconnects.Add(outcome(back, err)) }()
	if back.Game, err = w.returnToGame(ctx, userID, sessionID); err != nil {
		return back, err
	}
	if way := w.seatElsewhere(userID); way != nil && back.Game == nil {
		return back, way
	}
	back.Space, err = w.returnToSpace(ctx, userID)
	if _, elsewhere := errors.AsType[*model.Redirect](err); elsewhere && back.Game != nil {
		back.Space, err = nil, nil // The seat here comes first.
	}
	if err != nil || back.Game != nil {
		return back, err
	}
	ctx, cancel := context.WithTimeout(ctx, resultTimeout)
	defer cancel()
	if back.Result, err = w.Keeper.MissedResult(ctx, userID, sessionID); err != nil {
		w.Keeper.Log.Warn("plaza: could not look for a missed result: %v", err)
	}
	return back, nil
}

func outcome(back model.Return, err error) string {
	switch _, elsewhere := errors.AsType[*model.Redirect](err); {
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

// RestoreGameOf brings back the game from before a restart that a user with no other seat was in, if there is one.
func (w *Service) RestoreGameOf(ctx context.Context, userID string) error {
	if w.seatOf(userID) != nil {
		return nil
	}
	if err := w.Keeper.Claim(ctx, userID, func(c *round.Checkpoint) { w.restore(ctx, c) }); err != nil {
		w.Keeper.Log.Warn("plaza: could not claim a checkpoint: %v", err)
		return api.Unavailable.Errorf("your game cannot be restored just now; try again")
	}
	return nil
}

func (w *Service) returnToGame(ctx context.Context, userID, sessionID string) (*model.GameReturn, error) {
	if err := w.RestoreGameOf(ctx, userID); err != nil {
		return nil, err
	}
	reservation := w.seatOf(userID)
	if reservation == nil {
		return nil, nil
	}
	if reservation.Private() && w.Spaces.Check(reservation.Instance) == nil {
		if admitted, err := w.Spaces.Readmit(ctx, space.Entrant{UserID: userID, Space: reservation.Instance, Via: space.ByReconnect}); !admitted {
			return nil, err
		}
	}
	seat, err := w.Backfills.Seat(ctx, *reservation)
	var view model.View
	if err == nil {
		view, err = w.Snapshot(ctx, seat.MatchID, model.Question{UserID: userID, SessionID: sessionID})
	}
	if w.seatOf(userID) == nil { // The game has ended meanwhile, or has refused its checkpoint.
		return nil, nil
	}
	return &model.GameReturn{Seat: seat, View: view}, err
}

// restore opens the instance that a checkpoint was played in. If that fails, the round goes on off the map.
func (w *Service) restore(ctx context.Context, c *round.Checkpoint) {
	if id := c.Place.Place().Space; w.Spaces.Check(id) == nil {
		if s, err := w.Spaces.Hold(ctx, id); err == nil {
			defer s.Release()
		}
	}
	w.Games.Restore(ctx, c)
}

func (w *Service) returnToSpace(ctx context.Context, userID string) (*model.Entry, error) {
	id, _ := w.Rooms.SpaceOf(userID)
	var arrival rooms.Arrival
	if id.Name == "" {
		place, found := w.Keeper.FormerPlace(userID)
		if id = (space.ID{Name: place.Space, Instance: place.Instance}); !found {
			return nil, nil
		}
		arrival.At = &interest.Motion{Position: interest.Vec{X: place.At[0], Y: place.At[1], Z: place.At[2]}, Facing: place.Facing % 360}
	}
	if first := w.Layout.Spaces[0]; w.Spaces.Check(id) != nil {
		id, arrival.At = space.ID{Name: first.Name, Instance: first.InstanceFor(userID, "")}, nil
	}
	if admitted, err := w.Spaces.Readmit(ctx, space.Entrant{UserID: userID, Space: id, Via: space.ByReconnect}); !admitted {
		return nil, err
	}
	entry, err := w.Entrance.Reserve(ctx, userID, id, arrival)
	return &entry, err
}

func (w *Service) Snapshot(ctx context.Context, matchID string, question model.Question) (view model.View, err error) {
	if w.Spaces.Owns(matchID) && !w.Spaces.Private(matchID) {
		return view, api.BadRequest.Errorf("that is a space match; send it Resync for the whole view")
	}
	answer, err := w.Games.Ask(ctx, matchID, round.Question(question))
	switch view.Cursor = answer.Cursor; {
	case answer.Snapshot != nil:
		view.Snapshot, err = proto.Marshal(answer.Snapshot)
	case answer.Events != nil:
		view.Events, err = proto.Marshal(answer.Events)
	}
	return view, err
}

// notePlaces hands the keeper all avatars' places, or none if a space does not answer.
func (w *Service) notePlaces(ctx context.Context) error {
	places := make(map[string]storage.Place, w.Keeper.CountPlaces())
	err := w.Spaces.EachAvatar(ctx, func(where space.ID, userID string, at interest.Motion) {
		places[userID] = storage.Place{
			Space: where.Name, Instance: where.Instance, At: [3]int32{at.Position.X, at.Position.Y, at.Position.Z}, Facing: at.Facing,
		}
	})
	if err == nil {
		w.Keeper.SetPlaces(places)
	}
	return err
}

// Shutdown stores the players' places, the games' last checkpoints and the results that wait, once for all matches.
func (w *Service) Shutdown(ctx context.Context) match.Shutdown {
	ctx = context.WithoutCancel(ctx)
	var placesErr error
	return match.Shutdown{
		Begin: sync.OnceFunc(func() { placesErr = w.notePlaces(ctx) }),
		End: sync.OnceFunc(func() {
			freezing, cancel := context.WithTimeout(ctx, freezeTimeout)
			defer cancel()
			w.Games.AwaitClosed(freezing)
			if err := errors.Join(placesErr, w.Keeper.Flush(ctx)); err != nil {
				w.Post.Log.Error("plaza: not all was stored before the shutdown: %v", err)
			}
		}),
	}
}
