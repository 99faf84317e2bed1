package interest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nakama-plaza/plaza/api"
)

func TestNearIsAlwaysInViewAndFarNever(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	n := newNetwork(t, Config{})
	viewer, other := n.join(0, 0), n.add(0, 0)
	places := map[ID]*Vec{viewer.avatar: {}, other: {}}
	for range 20_000 {
		for _, id := range []ID{viewer.avatar, other} {
			at := places[id]
			at.X, at.Y = (at.X+random.Int32N(601)-300)%6000, (at.Y+random.Int32N(601)-300)%6000
			check(n.grid.Move(id, Motion{Position: *at}))
		}
		n.tick()
		a, b := places[viewer.avatar], places[other]
		apart := max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y)
		if sees := viewer.sees(other); apart <= 2800 && !sees || apart > 6800 && sees {
			t.Fatalf("%d cm apart, and in view: %v", apart, sees)
		}
	}
}

func TestPacingOnABorderDoesNotFlicker(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer, pacer := n.join(16, 16), n.add(63, 16)
	for i := range 20 {
		check(n.grid.Move(pacer, standing(62.1+3.8*float64(i%2), 16)))
		if n.tick(); !viewer.sees(pacer) {
			t.Fatal("lost from view within the margin")
		}
	}
}

func TestWalkingStraightCostsNothing(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer := n.join(16, 16)
	walker := must(n.grid.Add(Entity{Motion: Motion{Velocity: Vec{X: 400}}}))
	n.tick()
	for range 50 {
		if n.tick(); viewer.bytes > 0 {
			t.Fatalf("got %v", viewer.frames)
		}
	}
	if got := viewer.view.Entities[walker].Motion.At(5000); got != (Vec{X: 2000}) {
		t.Fatalf("reckoned %v", got)
	}
}

func TestACellIsEncodedOnceAndOnlyJumpsAreMarked(t *testing.T) {
	n := newNetwork(t, Config{})
	a, b, c := n.join(1, 1), n.join(2, 2), n.join(3, 3)
	n.tick()
	check(errors.Join(n.grid.Move(a.avatar, standing(4, 4)), n.grid.Jump(b.avatar, standing(9, 9))))
	n.tick()
	if n.broadcasts != 1 || n.sends != 0 {
		t.Fatalf("%d broadcasts and %d sends", n.broadcasts, n.sends)
	}
	if frame := c.frames[0]; len(frame.GetMoved()) != 2 || !slices.Equal(frame.GetJumped(), []uint32{uint32(b.avatar)}) {
		t.Fatalf("got %v", frame)
	}
}

func TestChangingCellSendsOnlyTheDifference(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer, behind, beside, ahead := n.join(16, 16), n.add(-16, 16), n.add(20, 16), n.add(80, 16)
	n.tick()
	check(n.grid.Move(viewer.avatar, standing(40, 16)))
	n.tick()
	frame := viewer.frames[0]
	if len(frame.GetSpawns()) != 1 || !viewer.sees(ahead) || !viewer.sees(beside) || viewer.sees(behind) || viewer.stream == 0 {
		t.Fatalf("got %v", frame)
	}
}

func TestABlockedSpeakerIsLeftOutForThatViewerAlone(t *testing.T) {
	var speaker, deaf, hearing *client
	n := newNetwork(t, Config{Hears: func(viewer ViewerID, e *api.Event) bool {
		return viewer != deaf.id || e.GetEntity() != uint32(speaker.avatar)
	}})
	speaker, deaf, hearing = n.join(1, 1), n.join(2, 2), n.join(3, 3)
	// The first round is heard while catching up, and the second on the stream.
	for round := 1; round <= 2; round++ {
		check(errors.Join(n.grid.Emit(speech(speaker.avatar, "rude")), n.grid.Emit(speech(hearing.avatar, "kind"))))
		n.tick()
		if len(hearing.events) != 2*round || len(deaf.events) != round || deaf.events[round-1].GetSpeech() != "kind" {
			t.Fatalf("one heard %v, and the other %v", hearing.events, deaf.events)
		}
	}
	if n.broadcasts != 0 || n.sends != 2 {
		t.Fatalf("%d broadcasts and %d sends", n.broadcasts, n.sends)
	}
	check(n.grid.Emit(speech(hearing.avatar, "again")))
	if n.tick(); n.broadcasts != 1 || len(deaf.events) != 3 {
		t.Fatal("the stream did not go on for all")
	}
}

func TestResyncIsServedAtMostOnceASecond(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer := n.join(1, 1)
	n.tick()
	whole := 0
	for range 30 {
		n.grid.Resync(viewer.id)
		if n.tick(); len(viewer.frames) > 0 && viewer.frames[0].GetBase() == 0 {
			whole++
		}
	}
	if whole != 3 {
		t.Fatalf("%d resyncs in 3 seconds", whole)
	}
}

func TestAResyncLosesNoEventThatWaits(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer, stage := n.join(1, 1), n.add(2, 2)
	n.tick()
	for i := range uint32(30) {
		check(n.grid.Emit(gameEvent(stage, i+1, MaxEvent)))
	}
	for more := true; more; more = n.grid.Backlogged() {
		n.grid.Resync(viewer.id)
		n.tick()
	}
	if len(viewer.events) != 30 {
		t.Fatalf("%d events arrived", len(viewer.events))
	}
}

func TestTheLastEventOfARemovedEntityArrivesBeforeItsDespawn(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer, stage := n.join(1, 1), n.add(2, 2)
	n.tick()
	for i := range uint32(10) {
		check(n.grid.Emit(gameEvent(stage, i+1, MaxEvent)))
	}
	n.grid.Remove(stage)
	for i := 0; viewer.sees(stage) && i < 100; i++ {
		n.tick()
	}
	if len(viewer.events) != 10 || viewer.sees(stage) {
		t.Fatalf("%d events arrived", len(viewer.events))
	}
}

func TestAFullQueueRefusesAnEventAndLosesNone(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer, stage := n.join(1, 1), n.add(2, 2)
	n.tick()
	for i := range uint32(maxWaitingEvents) {
		check(n.grid.Emit(gameEvent(stage, i+1, 0)))
	}
	if err := n.grid.Emit(gameEvent(stage, 0, 0)); !errors.Is(err, ErrBacklog) {
		t.Fatalf("got %v", err)
	}
	if n.ticks(20); len(viewer.events) != maxWaitingEvents {
		t.Fatalf("%d events arrived", len(viewer.events))
	}
}

func TestInACrowdTheFarUpdateLessOftenAndNoneStarves(t *testing.T) {
	n := newNetwork(t, Config{})
	viewer := n.join(16, 16)
	var crowd []ID
	for i := range 800 {
		crowd = append(crowd, n.add(16+40*float64(i%2), 16))
	}
	var updates [2]int
	for tick := range 160 {
		for i, id := range crowd {
			check(n.grid.Move(id, Motion{Position: Vec{X: 1600 + 4000*int32(i%2), Y: 1600 + int32(tick)}, Since: n.now}))
		}
		if n.tick(); viewer.bytes > defaultFrameBytes {
			t.Fatalf("a frame of %d bytes", viewer.bytes)
		}
		for i := 0; tick >= 120 && i < len(crowd); i++ {
			switch stale := n.now - viewer.view.Entities[crowd[i]].Motion.Since; {
			case stale > 1000:
				t.Fatalf("entity %d is %d ms stale", crowd[i], stale)
			case stale == 100:
				updates[i%2]++
			}
		}
	}
	if near, far := updates[0], updates[1]; near < 2*far || viewer.stream == 0 {
		t.Fatalf("%d updates near and %d far; on stream %d", near, far, viewer.stream)
	}
}

func TestBadEntitiesAreRefusedWithTheCause(t *testing.T) {
	n := newNetwork(t, Config{})
	for cause, e := range map[string]Entity{
		"look has 513 bytes":      {Details: Details{Look: make([]byte, MaxLook+1)}},
		"state has 1025 bytes":    {Details: Details{State: make([]byte, MaxState+1)}},
		"name is not valid UTF-8": {Name: "\xff"},
		"invalid UTF-8":           {Details: Details{Game: &api.GameStatus{Game: "\xff"}}},
		"out of range":            {Motion: Motion{Position: Vec{X: MaxCoordinate + 1}}},
		"no entity 9":             {Details: Details{Anchor: 9}},
	} {
		if _, err := n.grid.Add(e); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	if len(n.grid.entities) > 0 {
		t.Error("a refused entity was kept")
	}
}
