package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

const (
	// roomEach, in square metres, puts about 63 of 1,000 players in each one's view.
	roomEach = 130
	// walkSpeed is in centimetres a second.
	walkSpeed = 400
	// One bot in observerShare times what it sees.
	observerShare = 10
	spawnsAcross  = 24
)

// field is an open square, and the bots that walk on it.
type field struct {
	// side is in metres.
	side    float64
	walkers []*walker
	byUser  sync.Map // user id to *walker
	delays  delays
}

type walker struct {
	*bot.Bot
	mu sync.Mutex
	// turns are the latest, oldest first.
	turns []turn
}

type turn struct {
	motion interest.Motion
	sentAt time.Time
}

func newField(players int) *field {
	return &field{side: math.Round(math.Sqrt(float64(players * roomEach))), walkers: make([]*walker, players)}
}

func (f *field) layout() []byte {
	var spawns []any
	gap := f.side / spawnsAcross
	for i := range spawnsAcross * spawnsAcross {
		at := []float64{(float64(i%spawnsAcross) + 0.5) * gap, (float64(i/spawnsAcross) + 0.5) * gap}
		spawns = append(spawns, map[string]any{"at": at, "radius": gap / 2})
	}
	text, _ := json.Marshal(map[string]any{"version": 1, "spaces": []any{map[string]any{ // Finite numbers always encode.
		"name": "field", "spawns": spawns, "bounds": map[string]any{"min": []int{0, 0}, "max": []float64{f.side, f.side}},
	}}})
	return text
}

func (f *field) fill(ctx context.Context, server bot.Server) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(50)
	for i := range f.walkers {
		group.Go(func() error {
			account, err := server.Login(ctx, fmt.Sprint("walker", i))
			if err != nil {
				return err
			}
			var options bot.Options
			if i%observerShare == 0 {
				options.OnFrame = f.observe
			}
			b, err := account.Connect(ctx, options)
			if err != nil {
				return err
			}
			f.walkers[i] = &walker{Bot: b}
			f.byUser.Store(b.UserID, f.walkers[i])
			_, err = b.Enter(ctx, "")
			return err
		})
	}
	return group.Wait()
}

func (f *field) close() {
	for _, w := range f.walkers {
		if w != nil {
			w.Close()
		}
	}
}

// walk has each bot turn every half to one and a half seconds. stop returns when all have reported that they stand.
func (f *field) walk(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var walking sync.WaitGroup
	for i, w := range f.walkers {
		walking.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for wait := random.IntN(1000); ; wait = 500 + random.IntN(1000) {
				select {
				case <-ctx.Done():
					w.turn(func(interest.Vec) interest.Vec { return interest.Vec{} })
					return
				case <-time.After(time.Duration(wait) * time.Millisecond):
					w.turn(func(at interest.Vec) interest.Vec { return f.heading(at, random) })
				}
			}
		})
	}
	return func() {
		cancel()
		walking.Wait()
	}
}

// heading picks a velocity that does not leave the field within two seconds.
func (f *field) heading(at interest.Vec, random *rand.Rand) interest.Vec {
	sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
	inward := func(position int32, velocity float64) int32 {
		if ahead := float64(position) + 2*velocity; ahead < 0 || ahead > f.side*100 {
			return int32(-velocity)
		}
		return int32(velocity)
	}
	return interest.Vec{X: inward(at.X, walkSpeed*cos), Y: inward(at.Y, walkSpeed*sin)}
}

func (w *walker) turn(velocityFrom func(interest.Vec) interest.Vec) {
	var motion interest.Motion
	var now int64
	w.Read(func(s *bot.State) { motion, now = s.Self().Motion, s.ServerTime() })
	w.mu.Lock()
	if count := len(w.turns); count > 0 {
		motion = w.turns[count-1].motion
	}
	motion = interest.Motion{Position: motion.At(now), Facing: motion.Facing, Since: now}
	if motion.Velocity = velocityFrom(motion.Position); motion.Velocity != (interest.Vec{}) {
		motion.Facing = uint32(math.Atan2(float64(motion.Velocity.Y), float64(motion.Velocity.X))*180/math.Pi+360) % 360
	}
	w.turns = append(w.turns[max(0, len(w.turns)-15):], turn{motion, time.Now()})
	w.mu.Unlock()
	_ = w.Move(motion) // verify finds a socket that has closed.
}

// observe times each neighbour's turn, from just before it was sent to just after its frame was applied.
func (f *field) observe(s *bot.State, frame *api.Frame) {
	var id uint32
	for _, step := range frame.GetMoved() {
		id += step
		seen := s.Near.Entities[interest.ID(id)]
		if seen == nil || id == s.Welcome.GetAvatar() {
			continue
		}
		found, _ := f.byUser.Load(seen.UserID)
		w := found.(*walker)
		w.mu.Lock()
		if at := slices.IndexFunc(w.turns, func(t turn) bool {
			return t.motion.Position == seen.Motion.Position && t.motion.Velocity == seen.Motion.Velocity
		}); at >= 0 {
			f.delays.add(time.Since(w.turns[at].sentAt))
		}
		w.mu.Unlock()
	}
}
