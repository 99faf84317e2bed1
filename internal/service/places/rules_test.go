package places_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

func TestTheStudioHearsOfEachCrossingInOrder(t *testing.T) {
	var heard notes
	inVillage(t, withRules("yard", space.Rules{
		Entered: func(context.Context, space.Space, string) error {
			time.Sleep(2 * time.Second)
			return heard.add("entered")
		},
		Left: func(context.Context, space.Space, string) error { return heard.add("left") },
		EnteredTrigger: func(_ context.Context, _ space.Space, _ string, at space.Trigger) error {
			return heard.add("in " + at.Name)
		},
		LeftTrigger: func(_ context.Context, _ space.Space, _ string, at space.Trigger) error {
			return heard.add("out of " + at.Name)
		},
	}), func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.WalkTo(0, 1100)
		ann.Drop()
		time.Sleep(29 * time.Second)
		heard.want(t, "entered", "in pond")
		time.Sleep(2 * time.Second)
		heard.want(t, "entered", "in pond", "out of pond", "left")
	}, "PLAZA_REJOIN_GRACE=30s")
}

func TestAMessageIsAnsweredOrRefused(t *testing.T) {
	inVillage(t, withRules("yard", space.Rules{Message: func(_ context.Context, s space.Space, userID string, m space.Message) error {
		switch m.Type {
		case 1:
			return s.Send(userID, m)
		case 2:
			return api.Forbidden.Errorf("not for you")
		}
		panic("no such type")
	}}), func(_ *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		send := func(op int64, data []byte) { ann.Socket.SendMatchData(ann.Told().SpaceMatch, op, data) }
		send(api.OpStudio+2, nil)
		awaitRefusal(ann, api.Forbidden)
		send(api.OpStudio+3, nil)
		awaitRefusal(ann, api.Internal)
		send(api.OpStudio+1, make([]byte, 2901))
		awaitRefusal(ann, api.BadRequest)
		send(api.OpStudio+1, []byte("echo"))
		ann.Await("the echo", func(t *told) bool { return len(t.Studio) == 1 && string(t.Studio[0].GetData()) == "echo" })
	})
}

func TestOpenCanAskWhatItHasSpawned(t *testing.T) {
	var found []space.Found
	inVillage(t, withRules("yard", space.Rules{Open: func(ctx context.Context, s space.Space) error {
		err := s.Spawn("cat", space.Entity{Kind: "npc"})
		found, _ = s.Near(ctx, space.Vec{}, 1)
		return err
	}}), func(t *testing.T, s *server) {
		if len(found) != 1 || found[0].ID != "cat" {
			t.Fatalf("found %v", found)
		}
		s.Options.Plaza.Spaces = map[string]space.Rules{"yard": {Open: func(context.Context, space.Space) error { return errors.New("no cat") }}}
		if err := s.TryStart(); err == nil || !strings.Contains(err.Error(), "no cat") {
			t.Fatalf("start-up gave %v", err)
		}
	})
}

func TestServerCodeActsInASpace(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann, ben, yard := enter(s, "ann", "yard"), enter(s, "ben", "yard"), yardOf(s)
		must(t,
			yard.Spawn("cat", space.Entity{Kind: "npc"}), yard.Move("cat", space.Motion{Position: space.Vec{X: 1}, Jump: true}),
			yard.Walk("cat", space.Route{Points: []space.Vec{{X: 3}}, Speed: 2}), yard.SetLook("cat", []byte("tabby")), yard.SetAnim("cat", 4),
			yard.Teleport(ann.ID, space.Vec{Y: -15}), yard.SetSpeed(ann.ID, 2), yard.OpenPortal(ann.ID, space.ID{Name: "garden"}, "gate"),
			yard.SendNear(space.Vec{}, 5, space.Message{Type: 1}), yard.SendAll(space.Message{Type: 2}),
		)
		time.Sleep(2 * time.Second)
		got := ann.Told()
		if cat := got.Near.Avatar(""); cat.Motion.Position != (vec{X: 300}) || string(cat.Look) != "tabby" || cat.Anim != 4 {
			t.Fatalf("the cat is %+v", cat)
		}
		if got.Self().Motion.Position != (vec{Y: -1500}) || got.Speeds[0].GetSpeed() != 200 || len(got.Portals) != 1 ||
			len(got.Studio) != 1 || len(ben.Told().Studio) != 2 || !strings.Contains(string(yard.Props()), "waltz") {
			t.Fatalf("ann was told %+v", got.Space)
		}
		must(t, yard.Remove("cat"))
		yard.Expel(ben.ID)
		awaitRemoval(ben, ben.Told().SpaceMatch, api.Forbidden)
		ann.Await("an empty yard", func(t *told) bool { return len(t.Near.Entities) == 1 })
	})
}

func TestServerCodeIsToldOfItsMistakes(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		yard, nowhere := yardOf(s), space.Vec{X: math.NaN()}
		_, near := yard.Near(t.Context(), nowhere, 1)
		for want, err := range map[string]error{
			`kind "player"`: yard.Spawn("cat", space.Entity{Kind: "player"}), `move "cat"`: yard.Move("cat", space.Motion{Position: nowhere}),
			"0 points": yard.Walk("cat", space.Route{Speed: 1}), "look has 513": yard.SetLook("cat", make([]byte, 513)), "near:": near,
			"is blocked": yard.Teleport("ann", space.Vec{X: -20.5}), "speed is 201": yard.SetSpeed("ann", 201),
			"no space": yard.OpenPortal("ann", space.ID{Name: "moon"}, ""), "no spawn point": yard.OpenPortal("ann", space.ID{Name: "garden"}, "shed"),
			"radius is -1": yard.SendNear(space.Vec{}, -1, space.Message{}), "8193 bytes": yard.SendAll(space.Message{Data: make([]byte, 8193)}),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestCheckMoveReplacesTheWalls(t *testing.T) {
	inVillage(t, withRules("yard", space.Rules{CheckMove: func(_ space.ID, _ string, _, to space.Vec) space.Vec {
		to.Y = min(to.Y, 3)
		return to
	}}), func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.WalkTo(-2500, 0)
		ann.Send(ann.Told().SpaceMatch, api.OpWalkTo, &api.WalkTo{Target: &api.Vec{X: -2500, Y: 900}})
		time.Sleep(3 * time.Second)
		if at := ann.Told().Self().Motion.Position; at != (vec{X: -2500, Y: 300}) {
			t.Fatalf("she ends at %v", at)
		}
	})
}

func TestFilteredSpeechKeepsItsOrderAndItsLimits(t *testing.T) {
	config := module.Config{FilterText: func(_ context.Context, text api.Text) (string, error) {
		if time.Sleep(time.Second / time.Duration(len(text.Body))); text.Body == "rude" {
			return "", nil
		}
		return strings.ToUpper(text.Body), nil
	}}
	inVillage(t, config, func(_ *testing.T, s *server) {
		ann, ben := enter(s, "ann", "yard"), enter(s, "ben", "yard")
		for _, line := range []string{"a", "rude", "a long line"} {
			ann.Say(line)
		}
		ben.Await("two lines", func(t *told) bool { return slices.Equal(t.Near.Speech, []string{"A", "A LONG LINE"}) })
		awaitRefusal(ann, api.Forbidden)
		for range 9 {
			ben.Say("hello")
			ann.Send(ann.Told().SpaceMatch, api.OpEmote, &api.Emote{Id: 1})
		}
		awaitRefusal(ben, api.RateLimited)
		awaitRefusal(ann, api.RateLimited)
	})
}
