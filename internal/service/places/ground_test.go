package places_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/games/tag"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

func walkPath(p *player, target vec) {
	p.Send(p.Told().SpaceMatch, api.OpWalkPath, &api.WalkPath{Target: target.Proto(), Number: 9})
}

func awaitRest(p *player, at vec) {
	p.Await(fmt.Sprint("rest at ", at), func(t *told) bool {
		return t.Self() != nil && t.Self().Motion.Position == at && t.Self().Motion.Velocity == vec{}
	})
}

func awaitCorrection(p *player, reason api.Correction_Reason) {
	p.Await("the correction "+reason.String(), func(t *told) bool {
		return slices.ContainsFunc(slices.Concat(t.Corrections, t.Game.Corrections), func(c *api.Correction) bool { return c.GetReason() == reason })
	})
}

func box(key string, minX, minY, maxX, maxY float64) space.Obstacle {
	return space.Obstacle{Key: key, Corners: []space.Vec{{X: minX, Y: minY}, {X: maxX, Y: minY}, {X: maxX, Y: maxY}, {X: minX, Y: maxY}}}
}

func TestAPathGoesRoundAWallAndEndsAtADrop(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ada := enter(s, "ada", "yard")
		ada.Send(ada.Told().SpaceMatch, api.OpWalkPath, &api.WalkPath{})
		awaitRefusal(ada, api.BadRequest)
		walkPath(ada, vec{X: -2500})
		awaitRest(ada, vec{X: -2500})
		if paths := ada.Told().Paths; len(paths) != 1 || paths[0].GetNumber() != 9 || paths[0].GetOutcome() != api.Path_REACHED || len(paths[0].GetPoints()) < 4 {
			t.Fatalf("got %v", paths)
		}
		walkPath(ada, vec{X: -9000})
		time.Sleep(time.Second)
		ada.Drop()
		time.Sleep(20 * time.Second)
		if ada.Reconnect(); ada.Told().Self().Motion.Position.X < -3200 || ada.Told().Self().Motion.Position.X > -3000 {
			t.Fatalf("after the drop the avatar has %+v", ada.Told().Self().Motion)
		}
		walkPath(ada, vec{X: 1000})
		ada.Await("the portal", func(t *told) bool { return len(t.Portals) == 1 })
	})
}

func TestServerCodeAsksTheGroundAndSendsAnEntityOverIt(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		yard, behind := yardOf(s), space.Vec{X: -25}
		path, err := yard.Path(t.Context(), space.Vec{}, behind)
		if err != nil || !path.Reached || path.Length < 28 || path.Length > 29 || path.Points[len(path.Points)-1] != behind {
			t.Fatalf("got %+v, %v", path, err)
		}
		inWall := space.Vec{X: -20.1}
		if _, err := yard.Path(t.Context(), inWall, behind); err == nil || !strings.Contains(err.Error(), "not on walkable ground") {
			t.Fatalf("got %v", err)
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := yard.Path(ended, space.Vec{}, behind); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		nearest, _ := yard.Nearest(inWall)
		if got := fmt.Sprintf("%.2f %.2f %.2f", yard.Trace(space.Vec{}, behind).X, yard.Trace(inWall, behind).X, nearest.X); got != "-19.95 -20.10 -19.75" {
			t.Fatalf("got %s", got)
		}
		must(t, yard.Spawn("cat", space.Entity{Kind: "npc"}), yard.WalkPath("cat", behind, 10))
		time.Sleep(3 * time.Second)
		if found, _ := yard.Near(t.Context(), behind, 0.01); len(found) != 1 || yard.WalkPath("cat", behind, 0) == nil {
			t.Fatalf("found %v, or a speed of 0 is taken", found)
		}
	})
}

func TestEachInstanceHasItsOwnObstaclesAndTellsOfThemAfterADrop(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ada, bob := enter(s, "ada", "house"), enter(s, "bob", "house")
		house, _ := s.Plaza.Space(space.ID{Name: "house", Instance: ada.ID})
		must(t, house.AddObstacles(box("sofa", 0.9, -5, 3, 5)))
		if house.AddObstacles(box("lamp", -4, -4, -3, -3), space.Obstacle{Key: "flat"}) == nil || house.Teleport(ada.ID, space.Vec{X: 2}) == nil {
			t.Fatal("an obstacle with no corners, or a teleport into the sofa, is taken")
		}
		awaitCorrection(ada, api.Correction_DISPLACED)
		awaitRest(ada, vec{X: 65, Y: 100})
		if bob.WalkTo(400, 100); len(bob.Told().Obstacles)+len(bob.Told().Corrections) > 0 {
			t.Fatal("another instance has the sofa")
		}
		ada.Drop()
		ada.Reconnect()
		if news := ada.Told().Obstacles; len(news) != 1 || len(news[0].GetAdded()) != 1 || news[0].GetAdded()[0].GetKey() != "sofa" {
			t.Fatalf("got %v", news)
		}
		must(t, house.RemoveObstacles("sofa", "never there"))
		if ada.WalkTo(400, 100); !slices.Equal(ada.Told().Obstacles[1].GetRemoved(), []string{"sofa"}) {
			t.Fatalf("got %v", ada.Told().Obstacles)
		}
	})
}

func TestLimitMoveAddsToTheWallsAndCannotOpenThem(t *testing.T) {
	inVillage(t, withRules("yard", space.Rules{LimitMove: func(_ space.ID, _ string, from, to space.Vec) space.Vec {
		if to.Y > 3 {
			return from
		}
		return to.Add(to.Sub(from)) // Twice as far as it was asked about.
	}}), func(_ *testing.T, s *server) {
		ada := enter(s, "ada", "yard")
		time.Sleep(time.Second)
		ada.Move(vec{Y: 350}, vec{})
		awaitCorrection(ada, api.Correction_BLOCKED)
		ada.Send(ada.Told().SpaceMatch, api.OpWalkTo, &api.WalkTo{Target: &api.Vec{X: -2500}})
		awaitRest(ada, vec{X: -1995})
	})
}

// onRamp runs a test in a space whose floor rises from 1 m at x = 0 to 5 m at x = 20 m, with a wall from x = 15 m.
func onRamp(t *testing.T, config module.Config, test func(*testing.T, *server), settings ...string) {
	config.LayoutFS = fstest.MapFS{"ramp.obj": {Data: []byte("v 0 1 5\nv 20 5 5\nv 20 5 -5\nv 0 1 -5\nf 1 2 3 4\n")}}
	config.LayoutJSON = []byte(`{"version": 1, "spaces": [{"name": "yard", "navmesh": "ramp.obj", "spawns": [{"at": [5, 0]}],
		"blocked": [{"rect": {"min": [15, -9], "max": [16, 9]}}], "markers": [{"name": "flag", "at": [10, 0, 3], "props": {"team": 1}}]}]}`)
	synctest.Test(t, func(t *testing.T) { test(t, plazatest.Start(t, config, settings...)) })
}

func TestAnAvatarIsOnTheGroundAfterATeleportAndARestart(t *testing.T) {
	onRamp(t, module.Config{}, func(t *testing.T, s *server) {
		ada := enter(s, "ada", "yard")
		awaitRest(ada, vec{X: 500, Z: 200})
		flag := yardOf(s).Markers()[0]
		if flag.Name != "flag" || string(flag.Props) != `{"team": 1}` {
			t.Fatalf("got %+v", flag)
		}
		must(t, yardOf(s).Teleport(ada.ID, space.Vec{X: flag.At.X}))
		awaitRest(ada, vec{X: 1000, Z: 300})
		ada.Move(vec{X: 1000, Z: 650}, vec{})
		awaitRest(ada, vec{X: 1000, Z: 650})
		s.Restart()
		ada.Reconnect()
		if told := ada.Told(); told.Self().Motion.Position != (vec{X: 1000, Z: 300}) || told.Welcome.GetLayoutHash() == "" {
			t.Fatalf("after the restart: %v", told.Welcome)
		}
	}, "PLAZA_JUMP_HEIGHT=4", "PLAZA_AIR_TIME=1m")
}

// trusting takes every report, and has its avatar run east at an input.
type trusting struct {
	minigame.Base
	round minigame.Round
}

func (trusting) Move(minigame.Player, space.Motion, time.Duration) bool { return true }
func (trusting) View(minigame.Audience) minigame.Message                { return minigame.Message{} }

func (g trusting) Input(player minigame.Player, _ minigame.Message) error {
	g.round.MoveAvatar(player.Seat, space.Motion{Position: g.round.Avatar(player.Seat).Position, Velocity: space.Vec{X: 4}})
	return nil
}

func withTrusting(obeyWalls bool) module.Config {
	games := []minigame.Definition{{
		Name: "run", Teams: []minigame.Team{{Size: 1, Min: 1}}, ObeyWalls: obeyWalls, New: func(r minigame.Round) minigame.Game { return trusting{round: r} },
	}}
	return module.Config{Games: append(games, tag.Definition(), duel.Definition())}
}

func startRun(t *testing.T, s *server) *player {
	ada := enter(s, "ada", "yard")
	_, err := s.Plaza.StartGame(t.Context(), minigame.Start{Game: "run", Players: []string{ada.ID}, Space: space.ID{Name: "yard"}, Position: &space.Vec{X: 5}})
	must(t, err)
	ada.Await("a seat", func(t *told) bool { return len(t.Seats) > 0 })
	ada.Sit(ada.Told().Seats[0])
	ada.AwaitPhase(api.GameStatus_PLAYING)
	return ada
}

func steer(p *player, to vec) {
	time.Sleep(1100 * time.Millisecond)
	p.Send(p.Told().Game.MatchID, api.OpMove, &api.Move{Position: to.Proto()})
}

func TestAGameOnANavmeshKeepsToItsWallsAndFloor(t *testing.T) {
	onRamp(t, withTrusting(false), func(t *testing.T, s *server) {
		ada := startRun(t, s)
		steer(ada, vec{X: 1000, Z: 300})
		awaitRest(ada, vec{X: 1000, Z: 300})
		steer(ada, vec{X: 1700, Z: 440})
		awaitCorrection(ada, api.Correction_BLOCKED)
		steer(ada, vec{X: 1000, Z: 900})
		awaitCorrection(ada, api.Correction_HOVERING)
		steer(ada, vec{X: 1000, Z: 450})
		awaitRest(ada, vec{X: 1000, Z: 450})
		awaitRest(ada, vec{X: 1000, Z: 300})
		must(t, yardOf(s).AddObstacles(box("crate", 9.9, -1, 12, 1)))
		awaitCorrection(ada, api.Correction_DISPLACED)
		must(t, yardOf(s).RemoveObstacles("crate"))
		ada.Input(1, nil)
		time.Sleep(5 * time.Second)
		if m := ada.Told().Self().Motion; m.Position.X != 1495 || m.Position.Z < 385 || m.Position.Z > 400 || m.Velocity != (vec{}) {
			t.Fatalf("the run ends with %+v", m)
		}
		walkPath(ada, vec{})
		ada.Await("an answer", func(t *told) bool { return len(t.Paths) == 1 && t.Paths[0].GetOutcome() == api.Path_CANCELLED })
	})
}

func TestAGameAmongShapesObeysThemOnlyIfItAsksTo(t *testing.T) {
	inVillage(t, withTrusting(false), func(t *testing.T, s *server) {
		ada := startRun(t, s)
		steer(ada, vec{X: -2500})
		awaitRest(ada, vec{X: -2500})
	})
	inVillage(t, withTrusting(true), func(t *testing.T, s *server) {
		ada := startRun(t, s)
		steer(ada, vec{X: -2500})
		awaitCorrection(ada, api.Correction_BLOCKED)
	})
}
