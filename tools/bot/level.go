package bot

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Level is what plaza_layout gives, in centimetres. It leaves out what no bot needs.
type Level struct {
	Space  string
	Hash   string `json:"layout_hash"`
	Bounds struct{ Min, Max [2]int32 }
	Parts
}

// Parts are the lists of a level.
type Parts struct {
	Walls, Portals   []Shape
	Boxes            [][4]int32
	Vertices         [][3]int32
	Faces            [][]int
	Spawns, Stations []Spot
}

// Shape is a polygon. Its Height is a floor and a ceiling, or nil.
type Shape struct {
	Corners [][2]int32
	Height  []int32
}

// Spot is a spawn point, or the station of a game.
type Spot struct {
	Name, Game string
	At         [3]int32
	Radius     int32
}

func (p *Parts) add(more Parts) {
	p.Walls, p.Portals, p.Boxes = append(p.Walls, more.Walls...), append(p.Portals, more.Portals...), append(p.Boxes, more.Boxes...)
	p.Vertices, p.Faces = append(p.Vertices, more.Vertices...), append(p.Faces, more.Faces...)
	p.Spawns, p.Stations = append(p.Spawns, more.Spawns...), append(p.Stations, more.Stations...)
}

// Token returns the word that starts a refusal.
func Token(err error) api.Token {
	if err == nil {
		return ""
	}
	token, _, _ := strings.Cut(err.Error(), ":")
	return api.Token(token)
}

// Level fetches the level of a space, or of the first if the name is empty.
func (b *Bot) Level(ctx context.Context, space string) (*Level, error) {
	var level *Level
	var overflow []string
	for cursor := ""; level == nil || cursor != ""; {
		var page struct {
			Level
			Overflow []string
			Cursor   string
		}
		err := b.RPC(ctx, "plaza_layout", map[string]string{"space": space, "cursor": cursor}, &page)
		switch {
		case Token(err) == api.RateLimited:
			time.Sleep(time.Second)
			continue
		case Token(err) == api.Closed:
			level, overflow = nil, nil
		case err != nil:
			return nil, err
		case level == nil:
			level = &page.Level
		default:
			level.add(page.Parts)
		}
		cursor, overflow = page.Cursor, append(overflow, page.Overflow...)
	}
	if overflow == nil {
		return level, nil
	}
	var rest Parts
	err := json.Unmarshal([]byte(strings.Join(overflow, "")), &rest)
	level.add(rest)
	return level, err
}

// AskPath sends the avatar on its way by a path, and returns the server's answer. A speed of 0 is the top speed.
func (b *Bot) AskPath(ctx context.Context, target interest.Vec, speed uint32) (path *api.Path, err error) {
	var number uint32
	b.Read(func(s *State) {
		b.lastWalk++
		number, s.walkRefusal = b.lastWalk, nil
	})
	if err := b.Tell(api.OpWalkPath, &api.WalkPath{Target: target.Proto(), Speed: speed, Number: number}); err != nil {
		return nil, err
	}
	var refusal *api.Refusal
	if err = b.Await(ctx, func(s *State) bool {
		path, refusal = s.Path, s.walkRefusal
		return path.GetNumber() == number || refusal != nil
	}); refusal != nil {
		return nil, api.Token(refusal.GetToken()).Errorf("%s", refusal.GetMessage())
	}
	return path, err
}

// WalkPath is AskPath that waits until the walk is over, or a correction has ended it. It returns the last path.
func (b *Bot) WalkPath(ctx context.Context, target interest.Vec, speed uint32) (*api.Path, error) {
	var corrected int
	b.Read(func(s *State) { corrected = s.corrected })
	path, err := b.AskPath(ctx, target, speed)
	for err == nil {
		var left time.Duration
		b.Read(func(s *State) { _, left = PlaceOn(path, s.ServerTime()) })
		if path.GetOutcome() == api.Path_PARTIAL {
			left = math.MaxInt64
		}
		walking, arrived := context.WithTimeout(ctx, left)
		before, stopped := path, false
		err = b.Await(walking, func(s *State) bool {
			path, stopped = s.Path, s.corrected != corrected
			return path != before || stopped
		})
		over := walking.Err() != nil || stopped
		if arrived(); over {
			return path, ctx.Err()
		}
	}
	return path, err
}

// PlaceOn returns where an avatar is on a path at a server time, and how long it has left to walk.
func PlaceOn(path *api.Path, now int64) (at interest.Vec, left time.Duration) {
	speed := float64(max(path.GetSpeed(), 1))
	ahead := max(0, float64(now-path.GetSince())/1000*speed) // from the start of the line in hand
	points := path.GetPoints()
	for i, to := range points {
		from := points[max(i-1, 0)]
		x, y, z := float64(to.GetX()-from.GetX()), float64(to.GetY()-from.GetY()), float64(to.GetZ()-from.GetZ())
		length := math.Sqrt(x*x + y*y + z*z)
		if share := min(1, ahead/max(length, 1)); ahead >= 0 {
			at = interest.Vec{X: from.GetX() + int32(x*share), Y: from.GetY() + int32(y*share), Z: from.GetZ() + int32(z*share)}
		}
		ahead -= length
	}
	return at, time.Duration(max(0, -ahead) / speed * float64(time.Second))
}
