package rpc

import (
	"context"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const maxAttributeBytes = 2 << 10

type seating interface {
	PlayAt(ctx context.Context, party model.Party, station string) (model.Seat, error)
	PlayIn(ctx context.Context, party model.Party, matchID string) (model.Seat, error)
	Backfill(ctx context.Context, request model.Backfill) (*model.Seat, error)
	Rematch(ctx context.Context, userID string) (model.Seat, error)
	Leave(ctx context.Context, userID string) (bool, error)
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
	party, err := p.partyOf(from, request.PartyID)
	if err != nil {
		return nil, err
	}
	if request.MatchID != "" {
		return p.seating.PlayIn(ctx, party, request.MatchID)
	}
	return p.seating.PlayAt(ctx, party, request.Station)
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
	if ask.Party, err = p.partyOf(from, request.PartyID); err != nil {
		return nil, err
	}
	if request.FriendID != "" {
		if ask.FriendID, err = p.reachable(ctx, from, request.FriendID); err != nil {
			return nil, err
		}
	}
	seat, err := p.seating.Backfill(ctx, ask)
	if seat == nil {
		return backfillReply{Status: "queued"}, err
	}
	return backfillReply{Status: "reserved", Seat: seat}, err
}

// partyOf reads a party's members from Nakama, with the caller first. With no id, the caller is alone.
func (p players) partyOf(from caller, partyID string) (model.Party, error) {
	party := model.Party{UserIDs: []string{from.userID}}
	if partyID == "" {
		return party, nil
	}
	id, node, _ := strings.Cut(strings.TrimSpace(partyID), ".")
	id, ok := userid.Canonical(id)
	if !ok || node == "" {
		return party, api.BadRequest.Errorf("party_id must be the id of a Nakama party")
	}
	party.ID = id + "." + node
	members, err := p.post.PartyMembers(party.ID)
	if err != nil {
		return party, err
	}
	if !slices.Contains(members, from.userID) {
		return party, api.Forbidden.Errorf("you are not in that party")
	}
	party.UserIDs = append(party.UserIDs, slices.DeleteFunc(members, func(id string) bool { return id == from.userID })...)
	return party, nil
}

func (p players) rematch(ctx context.Context, from caller, _ empty) (any, error) {
	return p.seating.Rematch(ctx, from.userID)
}

type leaveReply struct {
	Left bool `json:"left"`
}

func (p players) leave(ctx context.Context, from caller, _ empty) (any, error) {
	left, err := p.seating.Leave(ctx, from.userID)
	return leaveReply{Left: left}, err
}
