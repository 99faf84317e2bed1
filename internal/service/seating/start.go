package seating

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	defaultSpotRadius = 5
	maxBorrowed       = 64
)

func (w *Desk) StartGame(ctx context.Context, start minigame.Start) (gameID string, err error) {
	if err := w.checkStart(&start); err != nil {
		return "", err
	}
	round := seats.Round{Game: start.Game, Site: &seats.Site{Params: bytes.Clone(start.Params)}}
	if start.Space.Instance != "" {
		round.Instance = start.Space
	}
	group, locations, err := w.gather(ctx, model.Party{UserIDs: start.Players}, round, minigame.ByInvitation)
	if err != nil {
		return "", err
	}
	defer w.Backfills.Wake()
	if start.Space.Name == "" {
		return w.Games.Start(ctx, round, group.Players, nil)
	}
	s, err := w.Spaces.Hold(ctx, start.Space)
	if err != nil {
		return "", err
	}
	defer s.Release()
	loan := &games.Loan{Showing: &scene.Showing{}}
	if loan.Entities, err = s.Lend(ctx, loan.Showing, start.Borrow); err == nil {
		if start.Position == nil {
			start.Position = new(units.Metres(loan.Entities[start.Borrow[0]].Motion.Position))
		}
		round.Site.Place = minigame.Place{Space: start.Space, Position: *start.Position, Radius: cmp.Or(start.Radius, defaultSpotRadius), Facing: start.Facing}
		standAt(round.Site.Place, group.Players, locations)
		gameID, err = w.Games.Start(ctx, round, group.Players, loan)
	}
	if err != nil {
		loan.Showing.Close()
	}
	return gameID, err
}

// checkStart also puts the user ids in Nakama's spelling.
func (w *Desk) checkStart(start *minigame.Start) error {
	given := start.Players
	start.Players = nil
	for _, text := range given {
		id, ok := userid.Canonical(text)
		if !ok || slices.Contains(start.Players, id) {
			return fmt.Errorf("%.64q is not a user id, or is given twice", text)
		}
		start.Players = append(start.Players, id)
	}
	_, known := w.Definitions[start.Game]
	switch {
	case !known:
		return fmt.Errorf("there is no game %.64q", start.Game)
	case len(start.Players) == 0:
		return errors.New("a round needs a player")
	case len(start.Params) > maxDataBytes || len(start.Borrow) > maxBorrowed:
		return fmt.Errorf("a round can have %d bytes of parameters, and borrow %d entities", maxDataBytes, maxBorrowed)
	case start.Space == space.ID{} && len(start.Borrow) == 0:
		return nil
	case start.Position == nil && len(start.Borrow) == 0:
		return errors.New("a round in a space needs a position, or an entity to borrow")
	}
	_, radiusErr := units.Length("radius", start.Radius, 0, 1000)
	_, placeErr := units.Motion(space.Motion{Position: *cmp.Or(start.Position, &space.Vec{}), Facing: start.Facing}, 0)
	if err := errors.Join(w.Spaces.Check(start.Space), radiusErr, placeErr); err != nil {
		return errors.New(err.Error()) // The mistake is server code's, so it must not pass for a refusal.
	}
	return nil
}

func (w *Desk) Invite(ctx context.Context, gameID, userID string) error {
	round, running := w.Directory.RoundOf(gameID)
	if !running {
		return api.NotFound.Errorf("that game has ended")
	}
	id, ok := userid.Canonical(userID)
	if !ok {
		return fmt.Errorf("%.64q is not a user id", userID)
	}
	group, locations, err := w.gather(ctx, model.Party{UserIDs: []string{id}}, round, minigame.ByInvitation)
	if err != nil {
		return err
	}
	standAt(w.Games.SiteOf(round).Place, group.Players, locations)
	defer w.Backfills.Wake()
	return w.Directory.Invite(clock.Now(), group.Players[0], gameID)
}
