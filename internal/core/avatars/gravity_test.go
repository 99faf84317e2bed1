package avatars

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// bridgeMesh has a floor from y = -10 m to 2 m. North of that are a landing, a ramp from x = 2 m to 10 m, and a deck 3 m
// up, which ends at x = 14 m and leads south over the floor as a bridge.
const bridgeMesh = `v -10 0 10
v 20 0 10
v 20 0 -2
v -10 0 -2
f 1 2 3 4
v -10 0 -2
v 0 0 -2
v 0 0 -8
v -10 0 -8
f 5 6 7 8
v 0 0 -4
v 2 0 -4
v 2 0 -8
f 9 10 11 7
v 10 3 -4
v 10 3 -8
f 10 12 13 11
v 10 3 8
v 14 3 8
v 14 3 -8
f 14 15 16 13
`

const bridge = `"navmesh": "bridge.obj", "spawns": [{"at": [-2, 6]}]`

func rampHeight(x float64) float64 { return min(max(x-200, 0), 800) * 3 / 8 }

func TestTheServerLeadsAvatarsAlongTheFloor(t *testing.T) {
	w := newYard(t, on(bridge))
	a := w.arrive("a", "")
	onFloor := func(_ int64, at vec) {
		if math.Abs(float64(at.Z)-rampHeight(float64(at.X))) > 6 {
			t.Fatalf("the avatar is drawn at %v", at)
		}
	}
	a.send(&api.WalkTo{Target: &api.Vec{X: 1900, Y: 600, Z: 900}})
	w.watch(4000, a.self, onFloor)
	a.wantAtRest(vec{X: 1397, Y: 600, Z: 300})
	a.walkPath(vec{X: 1200, Y: -700, Z: 300}, 1)
	w.watch(4000, a.self, onFloor)
	a.wantAtRest(vec{X: 1200, Y: -700, Z: 300})
	a.walkPath(vec{X: 1200, Y: -700}, 2)
	w.pass(10_000)
	a.wantAtRest(vec{X: 1200, Y: -700})
	a.wantPaths("1 REACHED", "2 REACHED")
}

// run reports a client's way as a kit does: when it is 25 cm off the last line, and once a second.
func (p *player) run(seconds float64, way func(seconds float64) (x, y, z float64)) {
	w := p.yardTest
	at := func(seconds float64) vec {
		x, y, z := way(seconds)
		return vec{X: round(x), Y: round(y), Z: round(z)}
	}
	var line interest.Motion
	for s := 0.0; s < seconds; s += 0.1 {
		if here, before := at(s), at(s-0.02); w.now-line.Since >= 1000 || distance(line.At(w.now), here) > 25 {
			line = interest.Motion{Position: here, Velocity: vec{X: (here.X - before.X) * 50, Y: (here.Y - before.Y) * 50, Z: (here.Z - before.Z) * 50}, Since: w.now}
			p.move(line.Position, line.Velocity)
		}
		w.pass(100)
	}
	p.move(at(seconds), vec{})
	w.pass(100)
}

func TestAnHonestClientRunsUpARampJumpsAndFallsUncorrected(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 30 {
		w, speed, jumpAt := newYard(t, on(bridge)), 200+200*random.Float64(), 3*random.Float64()
		a := w.arrive("a", "")
		a.run(1400/speed, func(s float64) (x, y, z float64) {
			x, air := speed*s-200, s-jumpAt
			if z = rampHeight(x); air > 0 {
				z = max(z, rampHeight(speed*jumpAt-200)+air*(450-490*air))
			}
			return x, 600, z
		})
		w.pass(1000)
		a.run(1200/speed, func(s float64) (x, y, z float64) { return 1200, 600 - speed*s, 300 })
		w.obstruct(box("elsewhere", -9, -9, -8, -8))
		a.run(600/speed+1, func(s float64) (x, y, z float64) {
			air := max(0, s-230/speed)
			return min(1200+speed*s, 1800), -600, max(0, 300-490*air*air)
		})
		w.pass(5000)
		a.wantAtRest(vec{X: 1800, Y: -600})
	}
}

func TestNoWayOfLeavingTheGroundLasts(t *testing.T) {
	under := vec{X: 1200, Y: -600}
	up := func(z int32) vec { return vec{X: under.X, Y: under.Y, Z: z} }
	for name, c := range map[string]struct {
		cheat func(*player)
		want  []api.Correction_Reason
	}{
		"quiet in the air":  {func(a *player) { a.move(up(150), vec{}) }, []api.Correction_Reason{api.Correction_HOVERING}},
		"through the deck":  {func(a *player) { a.move(up(300), vec{}) }, []api.Correction_Reason{api.Correction_BLOCKED}},
		"through the floor": {func(a *player) { a.move(up(-200), vec{}) }, []api.Correction_Reason{api.Correction_BLOCKED}},
		"hanging": {func(a *player) {
			for len(a.corrections) == 1 && a.yardTest.now < 4000 {
				a.move(up(150), vec{})
				a.yardTest.pass(200)
			}
		}, []api.Correction_Reason{api.Correction_HOVERING}},
		"a velocity alone": {cheat: func(a *player) { a.move(under, vec{Z: 120}) }},
		"a velocity and a walk": {cheat: func(a *player) {
			a.move(under, vec{Z: 120})
			a.yardTest.pass(2400)
			a.send(&api.WalkTo{Target: up(300).Proto()})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newYard(t, on(bridge))
			a := w.arrive("a", "")
			w.sim.Players.Teleport(w.now, "a", under)
			w.pass(100)
			c.cheat(a)
			w.watch(4000, a.self, func(_ int64, at vec) {
				if at.Z > 245 {
					t.Fatalf("the avatar is drawn at %v", at)
				}
			})
			a.wantAtRest(under, append([]api.Correction_Reason{api.Correction_TELEPORTED}, c.want...)...)
		})
	}
}

func TestAJumpBeyondTheLimitIsUndone(t *testing.T) {
	w := newYard(t, on(bridge))
	a := w.arrive("a", "")
	a.move(vec{X: -200, Y: 600, Z: 190}, vec{Z: 200})
	a.move(vec{X: -200, Y: 600, Z: 250}, vec{Z: 200})
	w.pass(100)
	a.wantAtRest(vec{X: -200, Y: 600}, api.Correction_HOVERING)
}

func TestAFallBeyondTheLimitIsUndone(t *testing.T) {
	w := newYard(t, on(bridge), func(c *Config) { c.Limits.Fall = 1 })
	a, edge := w.arrive("a", ""), vec{X: 1390, Y: -600, Z: 300}
	w.sim.Players.Teleport(w.now, "a", edge)
	w.pass(1000)
	a.move(vec{X: 1600, Y: -600}, vec{})
	w.pass(100)
	a.wantAtRest(edge, api.Correction_TELEPORTED, api.Correction_FELL)
}

func TestThoseWhomTheServerPlacesOrStopsAreOnTheFloor(t *testing.T) {
	w := newYard(t, on(bridge))
	v, inAir := w.sim.Players.venue, vec{X: 600, Y: 600, Z: 290}
	for name, arrival := range map[string]rooms.Arrival{"back": {At: &interest.Motion{Position: inAir}}, "friend": {Beside: &inAir}, "new": {}} {
		visit := rooms.Visit{Client: model.Client{UserID: name}, Number: 1}
		w.players[visit.Client] = &player{}
		w.sim.Players.Arrive(w.now, "match", rooms.Admission{Visit: visit, Arrival: Settle(v.Level, nil, v.Random, name, arrival)})
		at := w.sim.Players.Locate(w.now, name).Pose.Position
		if math.Abs(float64(at.Z)-rampHeight(float64(at.X))) > 1 || (groundDistance(at, inAir) <= 200) == (name == "new") {
			t.Errorf("%s is at %v", name, at)
		}
	}
	a := w.arrive("a", "")
	a.move(vec{X: -200, Y: 600, Z: 100}, vec{})
	w.sim.Players.Depart(w.now, a.visit, true)
	w.arrive("a", "again").wantAtRest(vec{X: -200, Y: 600})
}

func TestALayoutOfShapesHasNoGravity(t *testing.T) {
	w := newYard(t)
	a := w.arrive("a", "")
	a.move(vec{Z: 500}, vec{})
	w.pass(10_000)
	a.wantAtRest(vec{Z: 500})
}
