package crowd

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/tools/bot"
)

// In centimetres a second.
const (
	strollSpeed = 250
	hurrySpeed  = 0 // the top speed
)

// walkTimeout ends a walk that is too long to be worth finishing, or that nothing comes of.
const walkTimeout = 2 * time.Minute

var lines = []string{"Lovely day!", "Anyone for a game?", "Have you seen the garden?", "Race you to the fountain.", "Good game!"}

// visitor is one bot's life in town.
type visitor struct {
	*bot.Bot
	atlas  *atlas
	random *rand.Rand
	// regularAt is the place of its station in the level's list, or -1 for a bot that only strolls.
	regularAt int

	town    *terrain
	station bot.Spot
}

func (v *visitor) visit(ctx context.Context, server bot.Server, name string) error {
	account, err := server.Login(ctx, name)
	if err != nil {
		return err
	}
	if v.Bot, err = account.Connect(ctx, bot.Options{}); err != nil {
		return err
	}
	defer v.Close()
	// An earlier life may have left a seat held.
	if err := v.RPC(ctx, "plaza_leave", nil, nil); err != nil {
		return err
	}
	_, err = v.Enter(ctx, "")
	for err == nil {
		if v.town, err = v.atlas.around(ctx, v.Bot); err == nil && v.regularAt >= 0 && v.regularAt < len(v.town.Stations) {
			v.station = v.town.Stations[v.regularAt]
			err = v.goAndPlay(ctx)
		}
		if err == nil {
			err = v.stroll(ctx)
		}
	}
	return err
}

func (v *visitor) stroll(ctx context.Context) error {
	// Of two places the one nearer the middle wins, which keeps the crowd from thinning out.
	from, middle := v.position(), metres(v.town.Spawns[0].At)
	goal, other := v.placeNear(from, 20), v.placeNear(from, 20)
	if other.Sub(middle).Length() < goal.Sub(middle).Length() {
		goal = other
	}
	if err := v.walk(ctx, goal, strollSpeed); err != nil {
		return err
	}
	var err error
	switch v.random.IntN(8) {
	case 0:
		err = v.Tell(api.OpSay, &api.Say{Text: lines[v.random.IntN(len(lines))]})
	case 1:
		err = v.Tell(api.OpEmote, &api.Emote{Id: 1 + v.random.Uint32N(4)})
	case 2:
		err = v.keepToFirstSpace(ctx)
	}
	pause(ctx, time.Duration(v.random.IntN(3000))*time.Millisecond)
	return err
}

// keepToFirstSpace follows a reload that has put another space first.
func (v *visitor) keepToFirstSpace(ctx context.Context) error {
	var first struct{ Space string }
	err := v.RPC(ctx, "plaza_layout", nil, &first)
	if err == nil && first.Space != v.town.Space {
		_, err = v.Enter(ctx, "")
	}
	return err
}

// goAndPlay does not play if there is no way to the station.
func (v *visitor) goAndPlay(ctx context.Context) error {
	at, radius := metres(v.station.At), float64(v.station.Radius)/100
	if v.position().Sub(at).Length() >= radius {
		if err := v.walk(ctx, v.placeNear(at, 0.7*radius), hurrySpeed); err != nil {
			return err
		}
	}
	if v.position().Sub(at).Length() >= radius {
		return nil
	}
	return v.play(ctx)
}

// placeNear picks an open place within reach of a point, or else the point.
func (v *visitor) placeNear(centre space.Vec, reach float64) space.Vec {
	for range 100 {
		sin, cos := math.Sincos(v.random.Float64() * 2 * math.Pi)
		if to := centre.Add(space.Vec{X: cos, Y: sin}.Scale(v.random.Float64() * reach)); v.town.open(to) {
			return to
		}
	}
	return centre
}

func (v *visitor) walk(ctx context.Context, goal space.Vec, speed uint32) error {
	walking, cancel := context.WithTimeout(ctx, walkTimeout)
	defer cancel()
	if _, err := v.WalkPath(walking, units.Centimetres(goal), speed); walking.Err() == nil {
		return err
	}
	return ctx.Err()
}

func (v *visitor) position() (at space.Vec) {
	v.Read(func(s *bot.State) { at = units.Metres(s.Self().Motion.At(s.ServerTime())) })
	return at
}
