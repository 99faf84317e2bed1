package rpc

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/service/levels"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Levels are the parts of the levels service that RPCs call.
type Levels struct {
	Current interface {
		Page(space, cursor string) (json.RawMessage, error)
		Path(space string, from, to space.Vec) (ground.Path, error)
	}
	Reloader interface {
		Reload() (levels.Outcome, error)
		Await(id string) (levels.Outcome, error)
	}
}

type layoutRequest struct {
	common
	Space  string `json:"space"`
	Cursor string `json:"cursor"`
}

func (l Levels) page(_ context.Context, _ caller, request layoutRequest) (any, error) {
	return l.Current.Page(request.Space, request.Cursor)
}

type pathRequest struct {
	common
	Space string   `json:"space"`
	From  verbatim `json:"from"`
	To    verbatim `json:"to"`
}

type pathReply struct {
	Points [][3]float64 `json:"points"`
	Length float64      `json:"length"`
}

func (l Levels) path(_ context.Context, request pathRequest) (any, error) {
	from, err := point("from", request.From)
	if err != nil {
		return nil, err
	}
	to, err := point("to", request.To)
	if err != nil {
		return nil, err
	}
	path, err := l.Current.Path(request.Space, from, to)
	if err != nil {
		return nil, err
	}
	tidy := func(metres float64) float64 { return math.Round(metres*1e6)/1e6 + 0 } // Adding zero turns -0 into 0.
	reply := pathReply{Length: tidy(path.Length())}
	for _, p := range path.Points {
		reply.Points = append(reply.Points, [3]float64{tidy(p.X), tidy(p.Y), tidy(p.Z)})
	}
	return reply, nil
}

func point(key string, given verbatim) (space.Vec, error) {
	var axes []*float64
	if json.Unmarshal([]byte(given), &axes) != nil || len(axes) < 2 || len(axes) > 3 || slices.Contains(axes, nil) {
		return space.Vec{}, api.BadRequest.Errorf("%s must be [x, y] or [x, y, z], in metres", key)
	}
	axes = append(axes, new(0.0))
	return space.Vec{X: *axes[0], Y: *axes[1], Z: *axes[2]}, nil
}

type reloadRequest struct {
	common
	Layout   bool   `json:"layout"`
	ReloadID string `json:"reload_id"`
}

func (l Levels) reload(_ context.Context, request reloadRequest) (any, error) {
	if request.ReloadID != "" {
		return l.Reloader.Await(strings.TrimSpace(request.ReloadID))
	}
	return l.Reloader.Reload()
}
