package rpc

import (
	"context"
	"encoding/json"

	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/service/relay"
)

type redirectReply struct {
	Status   string          `json:"status"`
	Redirect *relay.Redirect `json:"redirect"`
}

type worldsRequest struct {
	Cursor string `json:"cursor"`
}

type worldsReply struct {
	Worlds []json.RawMessage `json:"worlds"`
	Cursor string            `json:"cursor,omitempty"`
}

func (p players) listWorlds(_ context.Context, _ caller, request worldsRequest) (any, error) {
	reply := worldsReply{Worlds: []json.RawMessage{}}
	var page delivery.Page
	for _, listing := range p.worlds.List() {
		if listing.World < request.Cursor {
			continue
		}
		item := delivery.JSON(listing)
		if !page.Add(item) {
			reply.Cursor = listing.World
			break
		}
		reply.Worlds = append(reply.Worlds, item)
	}
	return reply, nil
}
