package rpc

import (
	"context"
	"encoding/json"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

type redirectReply struct {
	Status   string          `json:"status"`
	Redirect *model.Redirect `json:"redirect"`
}

type worldsRequest struct {
	common
	Cursor string `json:"cursor"`
}

type worldsReply struct {
	Worlds []json.RawMessage `json:"worlds"`
	Cursor string            `json:"cursor,omitempty"`
}

func (p players) listWorlds(_ context.Context, _ caller, request worldsRequest) (any, error) {
	reply := worldsReply{Worlds: []json.RawMessage{}}
	var page wire.Page
	for _, listing := range p.worlds.List() {
		if listing.World < request.Cursor {
			continue
		}
		item := wire.JSON(listing)
		if !page.Add(item) {
			reply.Cursor = listing.World
			break
		}
		reply.Worlds = append(reply.Worlds, item)
	}
	return reply, nil
}
