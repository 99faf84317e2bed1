package avatars

import (
	"testing"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
)

// withCheck has a studio that blocks one point, and fails the test if a tick asks it.
func withCheck(t *testing.T, blocked space.Vec) (w *yardTest) {
	return newYard(t, func(c *Config) {
		aside, isAside := c.Aside, false
		c.Aside = func(work func(), done func(int64)) { aside(func() { isAside = true; work(); isAside = false }, done) }
		c.CheckMove = func(_ string, _, to space.Vec) space.Vec {
			if !isAside {
				t.Fatal("the studio was asked on the tick")
			}
			if to == blocked {
				return space.Vec{}
			}
			return to
		}
	})
}

func TestATeleportOverrulesAMoveThatIsBeingChecked(t *testing.T) {
	w := withCheck(t, space.Vec{X: 1})
	a := w.arrive("a", "")
	a.move(vec{X: 30}, vec{})
	w.sim.Players.Teleport(w.now, "a", vec{Y: 5000})
	w.pass(300)
	a.wantAtRest(vec{Y: 5000}, api.Correction_TELEPORTED)
}

func TestAWalkThatIsBeingCheckedGetsANewSpeed(t *testing.T) {
	w := withCheck(t, space.Vec{X: 1})
	a := w.arrive("a", "")
	a.send(&api.WalkTo{Target: &api.Vec{X: -3000}})
	w.sim.Players.SetSpeed(w.now, "a", 1000)
	w.pass(1000)
	w.sim.Players.SetSpeed(w.now, "a", 2000)
	w.pass(1200)
	a.wantAtRest(vec{X: -3000})
}

func TestAnAvatarThatADropStopsInAWallGoesBack(t *testing.T) {
	w := withCheck(t, space.Vec{X: -6})
	a := w.arrive("a", "")
	a.walkTo(vec{X: -3000}, 1000)
	w.sim.Players.Depart(w.now, a.visit, true)
	w.pass(100)
	w.arrive("a", "again").wantAtRest(vec{})
}

func TestMovesThatWaitForTheStudioAreBounded(t *testing.T) {
	w := withCheck(t, space.Vec{X: 1})
	a := w.arrive("a", "")
	for range maxSteps {
		a.move(vec{}, vec{})
	}
	if refusal := w.sim.Players.Input(w.now, a.visit, &api.WalkTo{}); refusal == nil || refusal.Token != api.Unavailable {
		t.Fatalf("got %v", refusal)
	}
}
