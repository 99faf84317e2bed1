package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
)

const cellSize = 3200

type cell struct{ x, y int32 }

func (c cell) label() string { return fmt.Sprint(c.x, ",", c.y) }

func (c cell) around() (cells []cell) {
	for i := range int32(9) {
		cells = append(cells, cell{c.x + i%3 - 1, c.y + i/3 - 1})
	}
	return cells
}

type player struct {
	ID string `json:"id"`
	X  int32  `json:"x"`
	Y  int32  `json:"y"`

	sessionID string
	hears     []cell
}

// recipe is the usual way: a stream for each cell, which carries the JSON positions of those in it on every tick, and
// each viewer on nine of them.
type recipe struct {
	nk      runtime.NakamaModule
	mu      sync.Mutex
	players map[string]*player
}

func (*recipe) join(runtime.Presence) {}

func (r *recipe) input(message runtime.MatchData) {
	move := &api.Move{}
	if proto.Unmarshal(message.GetData(), move) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	userID := message.GetUserId()
	if r.players[userID] == nil {
		r.players[userID] = &player{ID: userID, sessionID: message.GetSessionId()}
	}
	r.players[userID].X, r.players[userID].Y = move.GetPosition().GetX(), move.GetPosition().GetY()
}

func (r *recipe) tick() {
	r.mu.Lock()
	defer r.mu.Unlock()
	cells := map[cell][]*player{}
	for _, p := range r.players {
		home := cell{p.X / cellSize, p.Y / cellSize}
		if cells[home] = append(cells[home], p); p.hears == nil || p.hears[4] != home {
			r.rehome(p, home.around())
		}
	}
	// Any failure here or in rehome shows when the benchmark checks the views.
	for c, players := range cells {
		text, _ := json.Marshal(players)
		_ = r.nk.StreamSend(streamMode, "", "", c.label(), string(text), nil, true)
	}
}

func (r *recipe) rehome(p *player, next []cell) {
	for _, c := range p.hears {
		if !slices.Contains(next, c) {
			_ = r.nk.StreamUserLeave(streamMode, "", "", c.label(), p.ID, p.sessionID)
		}
	}
	for _, c := range next {
		if !slices.Contains(p.hears, c) {
			_, _ = r.nk.StreamUserJoin(streamMode, "", "", c.label(), p.ID, p.sessionID, true, false, "")
		}
	}
	p.hears = next
}
