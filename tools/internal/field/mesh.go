package field

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

const (
	// goalReach is how many metres away a goal may be: about what a player sees.
	goalReach = 40
	tries     = 200
	// replyTimeout is far beyond what a server that is measured should take.
	replyTimeout = 20 * time.Second
)

// TownMesh returns an OBJ file of 240 m by 240 m, with buildings between its streets.
func TownMesh() (text []byte) {
	const cells, side = 60, 4
	for i := range (cells + 1) * (cells + 1) {
		text = fmt.Appendf(text, "v %d 0 %d\n", i%(cells+1)*side, i/(cells+1)*side)
	}
	random := rand.New(rand.NewPCG(4, 5))
	for i := range cells * cells {
		x, y := i%cells, i/cells
		if first := y*(cells+1) + x + 1; x%5 == 0 || y%5 == 0 || random.IntN(3) > 0 {
			text = fmt.Appendf(text, "f %d %d %d %d\n", first, first+1, first+cells+2, first+cells+1)
		}
	}
	return text
}

// Rambles walks a field's bots on a navigation mesh, as players do who click where they want to go.
type Rambles struct {
	field  *Field
	ground *ground.Ground
	starts uint64
}

// OnMesh writes a layout whose space "field" is a mesh, with spawn points all over the part that its own is in.
func (f *Field) OnMesh(meshPath, layoutPath string) (*Rambles, error) {
	meshPath, err := filepath.Abs(meshPath)
	if err != nil {
		return nil, err
	}
	plan, err := layout.Load(meshPath, nil)
	if err != nil {
		return nil, err
	}
	level, random := plan.Spaces[0], rand.New(rand.NewPCG(6, 7))
	var spawns []any
	for i := 0; len(spawns) < len(f.Walkers) && i < tries*len(f.Walkers); i++ {
		at := space.Vec{X: level.Min.X + random.Float64()*(level.Max.X-level.Min.X), Y: level.Min.Y + random.Float64()*(level.Max.Y-level.Min.Y)}
		if at, ok := placeOn(level.Ground, level.Spawns[0].At, at); ok {
			spawns = append(spawns, map[string]any{"at": []float64{at.X, at.Y, at.Z}})
		}
	}
	return &Rambles{field: f, ground: level.Ground}, WriteLayout(layoutPath, map[string]any{"name": "field", "navmesh": meshPath, "spawns": spawns})
}

// placeOn returns the place on the floor at a point, if there is one and a way to it.
func placeOn(g *ground.Ground, from, p space.Vec) (space.Vec, bool) {
	at, ok := g.Nearest(p)
	return units.Metres(units.Centimetres(at)), ok && math.Hypot(at.X-p.X, at.Y-p.Y) < 0.01 && g.Connected(from, at)
}

// Start has each bot pick a new goal every two to six seconds, or when it has arrived. stop returns when all stand, or
// are about to, and says what has gone wrong.
func (r *Rambles) Start(ctx context.Context, byPaths bool) (stop func() error) {
	walking, cancel := context.WithCancel(ctx)
	var group errgroup.Group
	r.starts++
	for i, w := range r.field.Walkers {
		one := rambler{w, r.ground, rand.New(rand.NewPCG(r.starts, uint64(i)))}
		group.Go(func() (err error) {
			leg := one.straight
			if byPaths {
				leg = one.byPath
			}
			for sleep(walking, time.Duration(one.random.Int64N(int64(2*time.Second)))); err == nil && walking.Err() == nil; {
				err = leg(walking, time.Duration(2000+one.random.IntN(4000))*time.Millisecond)
			}
			return errors.Join(err, w.Err())
		})
	}
	return func() error {
		cancel()
		return group.Wait()
	}
}

// Sight returns how many an observer sees on average, and the share of those who are walking.
func (r *Rambles) Sight() (inView, moving float64) {
	var observers, seen float64
	for _, w := range r.field.Walkers {
		if !w.Observer {
			continue
		}
		observers++
		w.Bot().Read(func(s *bot.State) {
			for _, e := range s.Near.Entities {
				if seen++; e.Motion.Velocity != (interest.Vec{}) {
					moving++
				}
			}
		})
	}
	return seen / observers, moving / seen
}

// rambler keeps its walker's Motion.Position at where the last leg has ended.
type rambler struct {
	*Walker
	ground *ground.Ground
	random *rand.Rand
}

func (r rambler) around(from space.Vec, distance float64) space.Vec {
	sin, cos := math.Sincos(r.random.Float64() * 2 * math.Pi)
	return from.Add(space.Vec{X: cos, Y: sin}.Scale(distance))
}

// straight walks an open line that lasts for some time, or else the longest that it finds. It always walks to the end.
func (r rambler) straight(ctx context.Context, lasts time.Duration) error {
	from := units.Metres(r.Motion.Position)
	best := from
	for range tries {
		line := r.ground.Straight(from, r.around(from, lasts.Seconds()*walkSpeed/100))
		if end, ok := placeOn(r.ground, from, line.Points[len(line.Points)-1]); ok && end.Sub(from).Length() > best.Sub(from).Length() {
			if best = end; line.Outcome == ground.Reached {
				break
			}
		}
	}
	r.Motion.Position = units.Centimetres(best)
	err := r.Bot().Tell(api.OpWalkTo, &api.WalkTo{Target: r.Motion.Position.Proto(), Speed: walkSpeed})
	sleep(context.WithoutCancel(ctx), time.Duration((best.Sub(from).Length()*100/walkSpeed+0.1)*float64(time.Second)))
	return err
}

// byPath follows a path for some time. If ctx ends meanwhile, it stops the avatar.
func (r rambler) byPath(ctx context.Context, lasts time.Duration) error {
	from := units.Metres(r.Motion.Position)
	goal := from
	for range tries {
		if at, ok := placeOn(r.ground, from, r.around(from, goalReach*math.Sqrt(r.random.Float64()))); ok {
			goal = at
			break
		}
	}
	replied, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyTimeout)
	defer cancel()
	path, err := r.Bot().AskPath(replied, units.Centimetres(goal), walkSpeed)
	if err != nil {
		return err
	} else if outcome := path.GetOutcome(); outcome != api.Path_REACHED && outcome != api.Path_PARTIAL {
		return fmt.Errorf("the path from %v to %v is %v", from, goal, outcome)
	}
	_, left := bot.PlaceOn(path, r.Now())
	sleep(ctx, max(min(lasts, left), 100*time.Millisecond))
	if r.Motion.Position, _ = bot.PlaceOn(path, r.Now()); ctx.Err() == nil {
		return nil
	}
	at, _ := r.ground.Nearest(units.Metres(r.Motion.Position))
	r.Motion.Position = units.Centimetres(at)
	_, err = r.Bot().WalkPath(replied, r.Motion.Position, walkSpeed)
	return err
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
