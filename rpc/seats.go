package rpc

import (
	"context"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const maxAttributeBytes = 2 << 10

type desk interface {
	PlayAt(ctx context.Context, asker model.Asker, station string) (model.Seat, error)
	PlayIn(ctx context.Context, asker model.Asker, matchID string) (model.Seat, error)
	Rematch(ctx context.Context, asker model.Asker) (model.Seat, error)
	Leave(ctx context.Context, asker model.Asker) (bool, error)
}

type backfills interface {
	Ask(ctx context.Context, asker model.Asker, request model.Backfill) (*model.Seat, error)
}

func (c caller) with(partyID string) model.Asker {
	return model.Asker{UserID: c.userID, SessionID: c.sessionID, PartyID: partyID}
}

type playRequest struct {
	common
	Station string `json:"station"`
	MatchID string `json:"match_id"`
	PartyID string `json:"party_id"`
}

func (p players) play(ctx context.Context, from caller, request playRequest) (any, error) {
	if (request.Station == "") == (request.MatchID == "") {
		return nil, api.BadRequest.Errorf("give either station or match_id")
	}
	if request.MatchID != "" {
		return p.desk.PlayIn(ctx, from.with(request.PartyID), request.MatchID)
	}
	return p.desk.PlayAt(ctx, from.with(request.PartyID), request.Station)
}

type backfillRequest struct {
	common
	Game       string         `json:"game"`
	PartyID    string         `json:"party_id"`
	FriendID   string         `json:"friend_id"`
	Wait       bool           `json:"wait"`
	Attributes map[string]any `json:"attributes"`
}

type backfillReply struct {
	Status string `json:"status"`
	*model.Seat
}

func (p players) backfill(ctx context.Context, from caller, request backfillRequest) (_ any, err error) {
	if request.Game == "" && request.FriendID == "" {
		return nil, api.BadRequest.Errorf("give game, friend_id or both")
	}
	if size := len(wire.JSON(request.Attributes)); size > maxAttributeBytes {
		return nil, api.BadRequest.Errorf("attributes has %d bytes, and the limit is %d", size, maxAttributeBytes)
	}
	ask := model.Backfill{Game: request.Game, Wait: request.Wait, Attributes: request.Attributes}
	if request.FriendID != "" {
		if ask.FriendID, err = p.reachable(ctx, from, request.FriendID); err != nil {
			return nil, err
		}
	}
	seat, err := p.backfills.Ask(ctx, from.with(request.PartyID), ask)
	if seat == nil {
		return backfillReply{Status: "queued"}, err
	}
	return backfillReply{Status: "reserved", Seat: seat}, err
}

func (p players) rematch(ctx context.Context, from caller, _ empty) (any, error) {
	return p.desk.Rematch(ctx, from.with(""))
}

type leaveReply struct {
	Left bool `json:"left"`
}

func (p players) leave(ctx context.Context, from caller, _ empty) (any, error) {
	left, err := p.desk.Leave(ctx, from.with(""))
	return leaveReply{Left: left}, err
}
