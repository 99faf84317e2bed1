package avatars

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/space"
)

func TestWalkingStraightSendsOneFrame(t *testing.T) {
	w := newYard(t)
	walker, onlooker := w.arrive("a", ""), w.arrive("b", "")
	before := len(onlooker.frames)
	for second := range int32(6) {
		walker.move(vec{Y: 400*second + second%2*10}, vec{Y: 400})
		w.pass(1000)
	}
	if frames, at := len(onlooker.frames)-before, onlooker.sees("a").Motion.At(w.now); frames != 1 || at != (vec{Y: 2400}) {
		t.Fatalf("%d frames, and the walker is seen at %v", frames, at)
	}
}

func TestAQuietClientsAvatarStops(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	p.move(vec{}, vec{Y: 400})
	w.pass(10_000)
	p.wantAtRest(vec{Y: 1000})
}

func TestAnAvatarStopsAtAWallAndAtTheBounds(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	p.send(&api.WalkTo{Target: &api.Vec{X: 3000}})
	w.pass(5000)
	p.wantAtRest(vec{X: 1995})

	before := len(p.frames)
	for range 3 {
		p.move(vec{X: 1995}, vec{X: 600})
		w.pass(1000)
	}
	if p.wantAtRest(vec{X: 1995}); len(p.frames) != before {
		t.Fatal("pushing against a wall sent frames")
	}
	p.send(&api.WalkTo{Target: &api.Vec{X: -90_000}, Speed: 9999})
	w.pass(69_000)
	if p.self().Velocity != (vec{X: -600}) {
		t.Fatalf("walking at %v", p.self().Velocity)
	}
	w.pass(2000)
	p.wantAtRest(vec{X: -40_000})
}

func TestWalkToArrivesExactlyAndMovesCanFollow(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	target := vec{X: -12_345, Y: 6789}
	p.send(&api.WalkTo{Target: target.Proto(), Speed: 333})
	w.pass(60_000)
	p.wantAtRest(target)
	target.X += 50
	p.move(target, vec{})
	w.pass(100)
	p.wantAtRest(target)
}

func TestCheatsAreCorrected(t *testing.T) {
	for name, c := range map[string]struct {
		position, velocity vec
		reason             api.Correction_Reason
	}{
		"a leap":           {vec{X: 1900, Y: 1100}, vec{}, api.Correction_TOO_FAST},
		"a high velocity":  {vec{X: 1900}, vec{Y: 700}, api.Correction_TOO_FAST},
		"through the wall": {vec{X: 2200}, vec{}, api.Correction_BLOCKED},
		"into the wall":    {vec{X: 2050}, vec{}, api.Correction_BLOCKED},
	} {
		t.Run(name, func(t *testing.T) {
			w := newYard(t)
			p := w.arrive("a", "")
			p.send(&api.WalkTo{Target: &api.Vec{X: 1900}})
			w.pass(20_000)
			p.move(c.position, c.velocity)
			// These were sent before the correction arrived, and earn no more.
			for range 5 {
				p.send(&api.Move{Position: c.position.Proto(), Velocity: c.velocity.Proto()})
				w.pass(100)
			}
			p.wantAtRest(vec{X: 1900}, c.reason)
		})
	}
}

// TestHonestClientsAreNeverCorrected runs at top speed, turning at random, over a link that stalls for seconds.
func TestHonestClientsAreNeverCorrected(t *testing.T) {
	for seed := range uint64(30) {
		w, random := newYard(t), rand.New(rand.NewPCG(seed, 1))
		p := w.arrive("a", "")
		bare, stamped := seed%3 == 0, seed%3 == 1
		var (
			at, velocity, reported space.Vec
			underWay               []*api.Move
			sentAt, stalledUntil   int64
		)
		for range 600 {
			if random.IntN(10) == 0 {
				sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
				velocity = space.Vec{X: 6 * cos, Y: 6 * sin}
			}
			if !w.sim.Players.venue.Level.Ground.Clear(at, at.Add(velocity.Scale(0.12))) {
				velocity = space.Vec{}
			}
			if bare || velocity != reported || w.now-sentAt >= 1000 {
				move := &api.Move{Position: units.Centimetres(at).Proto()}
				if !bare {
					move.Velocity = units.Centimetres(velocity).Proto()
				}
				if stamped {
					move.Time = w.now
				}
				underWay, sentAt, reported = append(underWay, move), w.now, velocity
			}
			if w.now >= stalledUntil {
				for _, move := range underWay {
					p.send(move)
				}
				if underWay = nil; random.IntN(30) == 0 {
					stalledUntil = w.now + random.Int64N(4500)
				}
			}
			w.pass(100)
			at = at.Add(velocity.Scale(0.1))
		}
		for _, move := range underWay {
			p.send(move)
		}
		p.move(units.Centimetres(at), vec{})
		w.pass(100)
		p.wantAtRest(units.Centimetres(at))
	}
}

// TestNoMixOfInputsOutrunsTheTopSpeedOrEntersAWall tries whatever gains ground, with false times too.
func TestNoMixOfInputsOutrunsTheTopSpeedOrEntersAWall(t *testing.T) {
	for seed := range uint64(30) {
		w, random := newYard(t), rand.New(rand.NewPCG(seed, 2))
		p := w.arrive("a", "")
		if seed%2 == 0 { // The others run at the wall. These have open ground ahead.
			w.sim.Players.Teleport(w.now, "a", vec{Y: 10_000})
			w.pass(100)
		}
		began := w.now - 100
		for range 300 {
			for range random.IntN(4) {
				ahead := p.self().At(w.now)
				ahead.X, ahead.Y = ahead.X+random.Int32N(900), ahead.Y+random.Int32N(101)-50
				if random.IntN(5) == 0 {
					p.send(&api.WalkTo{Target: ahead.Proto()})
				} else {
					p.send(&api.Move{
						Position: ahead.Proto(), Velocity: &api.Vec{X: random.Int32N(2) * 630},
						Time: w.now - random.Int64N(5000), Correction: math.MaxUint32,
					})
				}
			}
			w.pass(100)
			at := p.self().At(w.now)
			// The published line may run ahead of the last accepted position for as long as a report holds.
			if limit := 600 * speedMargin * float64(w.now-began+100+quietAfter) / 1000; float64(at.X) > limit+stepSlack {
				t.Fatalf("seed %d: at %v after %d ms", seed, at, w.now-began)
			}
			if !w.sim.Players.venue.Level.Ground.Free(units.Metres(at)) {
				t.Fatalf("seed %d: inside the wall at %v", seed, at)
			}
		}
	}
}

func TestAStudiosCheckReplacesTheWalls(t *testing.T) {
	w := newYard(t, func(c *Config) {
		c.Level, _ = NewLevel(c.Level.Plan, "", true)
		c.CheckMove = func(_ string, _, to space.Vec) space.Vec {
			to.X = min(to.X, 25)
			return to
		}
	})
	p := w.arrive("a", "")
	p.send(&api.WalkTo{Target: &api.Vec{X: 3000}})
	w.pass(6000)
	p.move(vec{X: 2510}, vec{})
	w.pass(100)
	p.wantAtRest(vec{X: 2500}, api.Correction_BLOCKED)
}

func TestAThinPortalIsNoticedOnce(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	p.send(&api.WalkTo{Target: &api.Vec{Y: -1500}})
	w.pass(5000)
	if len(p.portals) != 1 || p.portals[0].GetSpace() != "road" || w.sim.Players.Locate(w.now, "a").Portal.To.Name != "road" {
		t.Fatalf("got %v", p.portals)
	}
}

func TestATeleportIsAJumpThatMovesUnderWayDoNotUndo(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	w.sim.Players.Teleport(w.now, "a", vec{X: 30})
	p.send(&api.Move{Position: &api.Vec{X: 1}})
	w.pass(100)
	if p.wantAtRest(vec{X: 30}, api.Correction_TELEPORTED); len(p.frames[len(p.frames)-1].GetJumped()) != 1 {
		t.Fatal("the jump was not marked")
	}
	// A client that never sends the correction's number is back in control after a second.
	w.pass(1000)
	p.send(&api.Move{Position: &api.Vec{X: 60}})
	w.pass(100)
	p.wantAtRest(vec{X: 60}, api.Correction_TELEPORTED)
}

func TestLookingAtAnAvatarDoesNotKeepItsStopFromOthers(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	p.send(&api.WalkTo{Target: &api.Vec{X: 90}})
	w.pass(100)
	w.sim.Players.Locate(w.now+99, "a")
	w.sim.Players.Poses(w.now + 99)
	w.pass(100)
	p.wantAtRest(vec{X: 90})
}
