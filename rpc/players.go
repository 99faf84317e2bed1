package rpc

import (
	"context"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

// players serves the RPCs of players.
type players struct {
	world   wiring.World
	friends wiring.Friends
	calls   *ratelimit.Keyed
}

type empty struct{}

type enterRequest struct {
	Space    string `json:"space"`
	Instance string `json:"instance"`
	FriendID string `json:"friend_id"`
}

type enterReply struct {
	MatchID    string `json:"match_id"`
	Space      string `json:"space"`
	LayoutHash string `json:"layout_hash"`
}

func (p players) enter(ctx context.Context, from caller, request enterRequest) (any, error) {
	switch {
	case request.Instance != "":
		return nil, unsupported("instance")
	case request.FriendID == "":
		entry, err := p.world.Enter(ctx, from.userID, request.Space)
		return enterReply(entry), err
	}
	friendID, err := p.reachable(ctx, from, request.FriendID)
	if err != nil {
		return nil, err
	}
	entry, err := p.world.EnterBeside(ctx, from.userID, friendID)
	return enterReply(entry), err
}

// reachable checks a friend_id.
func (p players) reachable(ctx context.Context, from caller, given string) (string, error) {
	friendID, err := userID("friend_id", given)
	if err != nil {
		return "", err
	}
	return friendID, p.friends.Reach(ctx, from.userID, friendID)
}

type playRequest struct {
	Station string `json:"station"`
	MatchID string `json:"match_id"`
	PartyID string `json:"party_id"`
}

type seatReply struct {
	MatchID string `json:"match_id"`
	GameID  string `json:"game_id"`
	Seat    int    `json:"seat"`
	Team    int    `json:"team"`
}

func (p players) play(ctx context.Context, from caller, request playRequest) (any, error) {
	play, target := p.world.PlayAt, request.Station
	switch {
	case request.PartyID != "":
		return nil, unsupported("party_id")
	case (request.Station == "") == (request.MatchID == ""):
		return nil, api.BadRequest.Errorf("give either station or match_id")
	case request.MatchID != "":
		play, target = p.world.PlayIn, request.MatchID
	}
	seat, err := play(ctx, from.userID, target)
	return seatReply(seat), err
}

type leaveReply struct {
	Left bool `json:"left"`
}

func (p players) leave(_ context.Context, from caller, _ empty) (any, error) {
	return leaveReply{Left: p.world.Leave(from.userID)}, nil
}

type watchRequest struct {
	MatchID string `json:"match_id"`
}

func (p players) watch(_ context.Context, from caller, request watchRequest) (any, error) {
	client, err := p.watcher(from, request)
	if err != nil {
		return nil, err
	}
	return empty{}, p.world.Watch(client, request.MatchID)
}

func (p players) unwatch(_ context.Context, from caller, request watchRequest) (any, error) {
	client, err := p.watcher(from, request)
	if err == nil {
		p.world.Unwatch(client, request.MatchID)
	}
	return empty{}, err
}

func (p players) watcher(from caller, request watchRequest) (delivery.Client, error) {
	if request.MatchID == "" {
		return delivery.Client{}, api.BadRequest.Errorf("match_id is missing")
	}
	return p.friends.Socket(from.userID, from.sessionID)
}

// unsupported refuses a key that has a meaning in the protocol. To ignore it would put the caller in the wrong place.
func unsupported(key string) error {
	return api.BadRequest.Errorf("this version of Plaza does not support %s", key)
}
