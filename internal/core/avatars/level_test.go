package avatars

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// planOf returns a layout whose first space has these keys.
func planOf(keys string) *layout.Layout {
	plan, err := layout.Source{Files: fstest.MapFS{"bridge.obj": {Data: []byte(bridgeMesh)}}, Path: "test.json", Text: []byte(`{"version": 1, "spaces": [
		{"name": "yard", ` + keys + `}, {"name": "road", "bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"at": [1, 1]}]}]}`)}.Load(nil)
	must(err)
	return plan
}

func on(keys string) func(*Config) { return func(c *Config) { c.Level = levelOf(planOf(keys), false) } }

func (w *yardTest) ground() *ground.Ground { return w.sim.Players.venue.Level.Ground }

func (w *yardTest) setLevel(level *Level, err error) {
	must(err)
	w.sim.SetLevel(w.now, level)
}

func (w *yardTest) obstruct(obstacles ...space.Obstacle) {
	w.setLevel(w.sim.Players.venue.Level.With(obstacles))
}

func (w *yardTest) clear(keys ...string) { w.setLevel(w.sim.Players.venue.Level.Without(keys)) }

func (w *yardTest) reload(keys string) {
	plan := planOf(keys)
	w.setLevel(w.sim.Players.venue.Level.On(plan.Spaces[0], plan.Hash))
}

func box(key string, minX, minY, maxX, maxY float64) space.Obstacle {
	return space.Obstacle{Key: key, Corners: []space.Vec{{X: minX, Y: minY}, {X: maxX, Y: minY}, {X: maxX, Y: maxY}, {X: minX, Y: maxY}}}
}

const hall = `"bounds": {"min": [-20, -2], "max": [20, 2]}, "spawns": [{"at": [0, 0]}]`

func TestADoorEndsAPathAndLetsItGoOnWhenItOpens(t *testing.T) {
	w := newYard(t, on(hall))
	a := w.arrive("a", "")
	a.walkPath(vec{X: 1500}, 1)
	w.pass(500)
	w.obstruct(box("behind", -5, -2, -4, 2))
	w.pass(100)
	w.obstruct(box("door", 10, -2, 11, 2))
	w.pass(500)
	w.clear("door")
	w.pass(3000)
	a.wantPaths("1 REACHED", "1 NEAREST", "1 REACHED")
	a.wantAtRest(vec{X: 1500})
}

func TestADoorThatClosesDuringASearchIsNotWalkedThrough(t *testing.T) {
	w := newYard(t, on(hall))
	a := w.arrive("a", "")
	a.walkPath(vec{X: 1500}, 1)
	w.obstruct(box("door", 10, -2, 11, 2))
	w.pass(4000)
	a.wantPaths("1 NEAREST")
	a.wantAtRest(vec{X: 975})
}

func TestADoorStopsEveryKindOfMovement(t *testing.T) {
	for _, ownWalls := range []bool{false, true} {
		w := newYard(t, func(c *Config) { c.Level = levelOf(planOf(hall), ownWalls) })
		walks, reports, stands, passed := w.arrive("a", ""), w.arrive("b", ""), w.arrive("c", ""), w.arrive("d", "")
		w.pass(1000)
		stands.move(vec{X: 520}, vec{})
		passed.move(vec{X: 490}, vec{X: 500})
		walks.send(&api.WalkTo{Target: &api.Vec{X: 1500}})
		reports.move(vec{}, vec{X: 500})
		w.pass(500)
		w.obstruct(box("door", 5, -2, 6, 2))
		passed.move(vec{X: 740}, vec{})
		w.pass(3000)
		walks.wantAtRest(vec{X: 495})
		passed.wantAtRest(vec{X: 740})
		stands.wantAtRest(vec{X: 475}, api.Correction_DISPLACED)
		reports.move(vec{X: 700}, vec{})
		w.pass(100)
		reports.wantAtRest(vec{X: 495}, api.Correction_BLOCKED)
	}
}

func TestNobodySpawnsInAnObstacle(t *testing.T) {
	w := newYard(t, on(hall))
	w.obstruct(box("crate", -1, -2, 3, 2))
	w.arrive("a", "").wantAtRest(vec{X: -125})
}

func TestClientsComeToKnowAllObstaclesInMessagesThatFit(t *testing.T) {
	w, random := newYard(t), rand.New(rand.NewPCG(5, 6))
	early := w.arrive("a", "")
	keyOf := func(i int) string { return fmt.Sprintf("%0128d", i) }
	var all []space.Obstacle
	for i := range ground.MaxObstacles {
		x, y := float64(100+i%32*3), float64(i/32*3)
		all = append(all, box(keyOf(i), x, y, x+1, y+1))
	}
	w.obstruct(all...)
	late := w.arrive("b", "")
	for range 5 {
		w.clear(keyOf(random.IntN(len(all))), keyOf(random.IntN(len(all))))
		w.obstruct(box(keyOf(0), 50, 50, 51+random.Float64(), 51))
		sent := len(early.obstacles)
		if w.pass(100); len(early.obstacles) > sent+1 {
			t.Fatal("a tick sent several messages")
		}
	}
	w.pass(3000)
	for _, p := range []*player{early, late} {
		known := map[string]*api.Obstacle{}
		for _, message := range p.obstacles {
			if size := proto.Size(message); size > 9<<10 {
				t.Fatalf("a message has %d bytes", size)
			}
			for _, key := range message.GetRemoved() {
				delete(known, key)
			}
			for _, added := range message.GetAdded() {
				known[added.GetKey()] = added
			}
		}
		present := w.sim.Players.venue.Level.obstacles
		for key, o := range present {
			if !proto.Equal(known[key], o.message) {
				t.Fatalf("the client has %v for %v", known[key], o.message)
			}
		}
		if len(known) != len(present) || !p.obstacles[0].GetMore() || p.obstacles[len(p.obstacles)-1].GetMore() {
			t.Fatalf("the client knows %d of %d, or not whether more follow", len(known), len(present))
		}
	}
}

func TestABadObstacleIsRefusedByName(t *testing.T) {
	level, good := levelOf(planOf(hall), false), box("door", 1, 1, 2, 2)
	var many []space.Obstacle
	for i := range ground.MaxObstacles {
		many = append(many, box(fmt.Sprint(i), 1, 1, 2, 2))
	}
	for want, bad := range map[string][]space.Obstacle{
		"key must have":     {{Key: "\xff", Corners: good.Corners}},
		"has 2 corners":     {{Key: "a", Corners: good.Corners[:2]}},
		"above its ceiling": {{Key: "a", Corners: good.Corners, Floor: 1}},
		`obstacle "a"`:      {box("a", 0, 0, math.NaN(), 1)},
		"the most is 1024":  many,
	} {
		if _, err := level.With(append(bad, good)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestANewLayoutMovesOnlyThoseWhoseGroundIsGone(t *testing.T) {
	var crossed []string
	triggers := func(names ...string) string {
		return `, "triggers": [{"name": "` + strings.Join(names, `", "rect": {"min": [-1, -1], "max": [1, 1]}}, {"name": "`) + `", "rect": {"min": [-1, -1], "max": [1, 1]}}]`
	}
	w := newYard(t, on(hall+triggers("old", "kept")), func(c *Config) {
		c.Crossed = func(userID string, trigger *space.Trigger, entered bool) {
			if trigger != nil && userID == "a" {
				crossed = append(crossed, fmt.Sprint(trigger.Name, " ", entered))
			}
		}
	})
	stays, walled, outside, walks := w.arrive("a", ""), w.arrive("b", ""), w.arrive("c", ""), w.arrive("d", "")
	walled.walkTo(vec{X: -510}, 4000)
	outside.walkTo(vec{X: 1900}, 4000)
	w.obstruct(box("cart", 5, -2, 6, 1))
	w.sim.Players.SetSpeed(w.now, "c", 100)
	walks.walkPath(vec{X: 1800}, 1)
	w.pass(300)
	w.reload(`"bounds": {"min": [-20, -2], "max": [10, 2]}, "spawns": [{"at": [0, 0]}], "speed": 9,
		"blocked": [{"rect": {"min": [-7, -2], "max": [-5, 2]}}]` + triggers("kept", "new"))
	w.pass(3000)
	stays.wantAtRest(vec{})
	walled.wantAtRest(vec{X: -475}, api.Correction_DISPLACED)
	outside.wantAtRest(vec{X: 1000}, api.Correction_DISPLACED)
	walks.wantAtRest(vec{X: 1000})
	if want := []string{"old true", "kept true", "old false", "new true"}; !slices.Equal(crossed, want) {
		t.Errorf("crossed %q", crossed)
	}
	if level := w.sim.Players.venue.Level; !slices.Equal(stays.levels, []string{level.Hash}) || level.Ground.Free(space.Vec{X: 5.5}) {
		t.Errorf("the client heard of %q, or the cart is gone", stays.levels)
	}
	if !slices.Equal(stays.speeds, []uint32{900}) || !slices.Equal(outside.speeds, []uint32{100}) {
		t.Errorf("the speeds are %v and %v", stays.speeds, outside.speeds)
	}
}

// TestWhateverHappensAvatarsEndOnTheGroundAndEachPathIsAnswered mixes all that can move an avatar or its ground.
func TestWhateverHappensAvatarsEndOnTheGroundAndEachPathIsAnswered(t *testing.T) {
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 110, 356} {
		random := rand.New(rand.NewPCG(seed, 9))
		levels := []string{bridge, pillars(random, 60), pillars(random, 60)}
		w := newYard(t, on(levels[seed%3]), func(c *Config) {
			if seed%2 == 0 {
				c.CheckMove = func(_ string, _, to space.Vec) space.Vec { return to }
			}
		})
		a, asked := w.arrive("a", ""), uint32(0)
		within := func(reach int32) vec {
			return vec{X: random.Int32N(2*reach) - reach, Y: random.Int32N(2*reach) - reach, Z: random.Int32N(reach / 4)}
		}
		for range 150 {
			at, by := a.self().At(w.now), within(200)
			switch x, y := float64(at.X+by.X)/100, float64(at.Y+by.Y)/100; random.IntN(10) {
			case 0, 1, 2:
				asked++
				a.walkPath(within(1500), asked)
			case 3:
				a.send(&api.WalkTo{Target: within(1500).Proto()})
			case 4, 5:
				a.move(vec{X: at.X + by.X, Y: at.Y + by.Y, Z: at.Z + by.Z}, within(400))
			case 6:
				w.obstruct(box(fmt.Sprint(random.IntN(3)), x-1, y-1, x+1, y+1))
			case 7:
				w.clear(fmt.Sprint(random.IntN(3)))
			case 8:
				w.sim.Players.SetSpeed(w.now, "a", float64(random.IntN(4)*600))
			default:
				w.reload(levels[random.IntN(3)])
			}
			w.pass(int64(random.IntN(3)*random.IntN(4)) * 100)
			if random.IntN(5) > 0 {
				continue
			}
			w.pass(20_000)
			rest, g := a.self(), w.ground()
			floor, _ := g.Floor(units.Metres(rest.Position))
			if rest.Velocity != (vec{}) || !g.Free(units.Metres(rest.Position)) || g.Gravity() && float64(rest.Position.Z) > floor*100+41 {
				t.Errorf("seed %d: at %d the avatar has %+v, over a floor at %v", seed, w.now, rest, floor)
			}
			answered := map[uint32]bool{}
			for _, path := range a.paths {
				answered[path.GetNumber()] = true
			}
			if len(answered) != int(asked) {
				t.Fatalf("seed %d: %d of %d paths are answered", seed, len(answered), asked)
			}
		}
	}
}
