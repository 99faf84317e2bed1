package avatars

import (
	"testing"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/streams/interest"
)

func TestASecondDeviceTakesTheAvatarAndLateNewsChangesNothing(t *testing.T) {
	w := newYard(t)
	old := w.arrive("a", "phone")
	old.move(vec{X: 40}, vec{})
	current := w.arrive("a", "desk")
	frames := len(old.frames)

	old.move(vec{X: 80}, vec{})
	w.sim.Players.Depart(w.now, old.visit, false)
	w.sim.Players.Arrive(w.now, "match", rooms.Admission{Visit: old.visit})
	w.arrive("b", "")
	current.wantAtRest(vec{X: 40})
	if current.welcome.GetAvatar() != old.welcome.GetAvatar() || current.sees("b") == nil || len(old.frames) != frames {
		t.Fatal("the avatar or its frames did not go to the new device alone")
	}
}

func TestADroppedAvatarStaysForTheGraceAndALeaversGoes(t *testing.T) {
	w := newYard(t)
	dropper, leaver, onlooker := w.arrive("dropper", ""), w.arrive("leaver", ""), w.arrive("c", "")
	dropper.move(vec{}, vec{Y: 400})
	w.sim.Players.Depart(w.now, dropper.visit, true)
	w.sim.Players.Depart(w.now, leaver.visit, false)
	w.pass(59_900)
	if seen := onlooker.sees("dropper"); !seen.Away || seen.Motion.At(w.now) != (vec{}) || onlooker.sees("leaver") != nil {
		t.Fatalf("sees %+v", onlooker.view.Entities)
	}
	if w.pass(100); onlooker.sees("dropper") != nil || len(w.sim.Players.all)+len(w.sim.Players.byUser)+len(w.sim.Players.venue.viewers.byID) != 3 {
		t.Fatal("the avatar outlasted its grace")
	}
}

func TestTheSpeechFilterSparesEmotesAndTheSpeaker(t *testing.T) {
	w := newYard(t, func(c *Config) { c.Hears = func(listener, _ string) bool { return listener == "friend" } })
	speaker, friend, other := w.arrive("a", ""), w.arrive("friend", ""), w.arrive("other", "")
	speaker.send(&api.Say{Text: "hello"})
	speaker.send(&api.Emote{Id: 7})
	w.pass(100)
	if len(speaker.events()) != 2 || len(friend.events()) != 2 || len(other.events()) != 1 || other.events()[0].GetEmote() != 7 {
		t.Fatalf("heard %v, %v and %v", speaker.events(), friend.events(), other.events())
	}
}

func TestAPongNamesTheLastFrame(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	p.move(vec{X: 10}, vec{})
	p.send(&api.Ping{Echo: 9})
	w.pass(500)
	if pong := p.pongs[0]; len(p.pongs) != 1 || pong.GetEcho() != 9 || pong.GetHeld() != 100 || pong.GetCell() != p.view.Cell || pong.GetNumber() != p.view.Number {
		t.Fatalf("got %v with view %d/%d", p.pongs, p.view.Cell, p.view.Number)
	}
}

// gameWith shows a game at the origin whose avatars stand at one place.
func (w *yardTest) gameWith(at vec, users ...string) *scene.Showing {
	showing, shown := &scene.Showing{}, &scene.Scene{Status: &api.GameStatus{GameId: "game"}}
	for i, user := range users {
		shown.Status.Seats = append(shown.Status.Seats, &api.Seat{})
		shown.Actors = append(shown.Actors, scene.Actor{
			Seat: i, Serial: uint32(i), Entity: interest.Entity{Kind: api.KindPlayer, UserID: user, Motion: interest.Motion{Position: at}},
		})
	}
	must(showing.Publish(shown, nil))
	w.sim.Stages.Show(w.now, showing, nil)
	w.pass(100)
	return showing
}

func TestAGameBorrowsAvatarsAndGivesThemBack(t *testing.T) {
	w := newYard(t)
	p, onlooker := w.arrive("a", ""), w.arrive("b", "")
	p.move(vec{X: 40}, vec{})
	far := vec{X: 30_000}
	showing := w.gameWith(far, "a", "absent")

	w.pass(2000)
	p.move(vec{X: 80}, vec{})
	p.send(&api.WalkTo{Target: &api.Vec{}})
	w.pass(100)
	if seen := onlooker.sees("a"); seen.Motion.At(w.now) != far || seen.Anchor == 0 || onlooker.sees("absent") == nil {
		t.Fatalf("from beside the game, its far players look like %+v", seen)
	}

	must(showing.Publish(nil, []*api.GameEvent{{Payload: &api.Payload{Type: 5}}}))
	showing.Close()
	w.pass(300)
	p.wantAtRest(vec{X: 40}, api.Correction_GAME_BEGAN, api.Correction_GAME_ENDED)
	if len(onlooker.view.Entities) != 2 || onlooker.sees("a").Anchor != 0 || len(onlooker.events()) != 1 || len(w.sim.Stages.all) > 0 {
		t.Fatalf("afterwards the onlooker has %v and events %v", onlooker.view.Entities, onlooker.events())
	}
}

func TestTheNextGameKeepsAnAvatarThatTheLastGivesBackLate(t *testing.T) {
	w := newYard(t)
	p := w.arrive("a", "")
	last := w.gameWith(vec{X: 100}, "a")
	w.gameWith(vec{X: 200}, "a")
	last.Close()
	w.pass(100)
	p.wantAtRest(vec{X: 200}, api.Correction_GAME_BEGAN, api.Correction_GAME_BEGAN)
}

func TestAPlayerWhoEntersDuringTheirGameGetsItsStandIn(t *testing.T) {
	w := newYard(t)
	showing := w.gameWith(vec{X: 100}, "a")
	p := w.arrive("a", "")
	if !p.welcome.GetInGame() || len(p.view.Entities) != 2 {
		t.Fatalf("got %v and %v", p.welcome, p.view.Entities)
	}
	showing.Close()
	w.pass(100)
	p.wantAtRest(vec{}, api.Correction_GAME_ENDED)
}
