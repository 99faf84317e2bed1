package crowd

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

// In centimetres a second.
const (
	strollSpeed = 250
	hurrySpeed  = 0 // the top speed
)

const walkTimeout = time.Minute

var lines = []string{"Lovely day!", "Anyone for a game?", "Have you seen the garden?", "Race you to the fountain.", "Good game!"}

// visitor is one bot's life in town.
type visitor struct {
	*bot.Bot
	town   *layout.Space
	random *rand.Rand
	// station is nil for a bot that only strolls.
	station *layout.Station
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
	_, err = v.Enter(ctx, v.town.Name)
	for err == nil {
		if v.station != nil {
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
	if err := v.walk(ctx, v.town.Spawns[0].At, 2, 20, strollSpeed); err != nil {
		return err
	}
	var err error
	switch v.random.IntN(8) {
	case 0:
		err = v.Tell(api.OpSay, &api.Say{Text: lines[v.random.IntN(len(lines))]})
	case 1:
		err = v.Tell(api.OpEmote, &api.Emote{Id: 1 + v.random.Uint32N(4)})
	}
	pause(ctx, time.Duration(v.random.IntN(3000))*time.Millisecond)
	return err
}

func (v *visitor) goAndPlay(ctx context.Context) error {
	for {
		away := v.position().Sub(v.station.At).Length()
		if away < v.station.Radius {
			return v.play(ctx)
		}
		if err := v.walk(ctx, v.station.At, 30, max(away, 10), hurrySpeed); err != nil {
			return err
		}
	}
}

// walk tries some places within reach that can be walked to straight, and goes to the one nearest a goal.
func (v *visitor) walk(ctx context.Context, goal space.Vec, tries int, reach float64, speed uint32) error {
	from := v.position()
	var best *space.Vec
	for range tries {
		sin, cos := math.Sincos(v.random.Float64() * 2 * math.Pi)
		to := from.Add(space.Vec{X: cos, Y: sin}.Scale(1 + v.random.Float64()*reach))
		if v.town.Ground.Bounds().Contains(to) && v.town.Ground.Clear(from, to) && v.town.PortalOn(from, to) == nil &&
			(best == nil || to.Sub(goal).Length() < best.Sub(goal).Length()) {
			best = &to
		}
	}
	if best == nil {
		pause(ctx, time.Second)
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, walkTimeout)
	defer cancel()
	return v.WalkTo(ctx, interest.Vec{X: int32(best.X * 100), Y: int32(best.Y * 100), Z: int32(best.Z * 100)}, speed)
}

func (v *visitor) position() (at space.Vec) {
	v.Read(func(s *bot.State) { at = metres(s.Self().Motion.At(s.ServerTime())) })
	return at
}

func metres(v interest.Vec) space.Vec {
	return space.Vec{X: float64(v.X), Y: float64(v.Y), Z: float64(v.Z)}.Scale(0.01)
}
