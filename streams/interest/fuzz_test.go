package interest

import (
	"errors"
	"maps"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
)

// FuzzViewApply applies two frames, so that the second has a view to change.
func FuzzViewApply(f *testing.F) {
	n := newNetwork(f, Config{})
	var frames [][]byte
	n.onFrame = func(_ *client, frame *api.Frame) { frames = append(frames, must(proto.Marshal(frame))) }
	n.join(0, 0)
	mover, leaver := n.add(1, 1), n.add(2, 2)
	n.tick()
	check(n.grid.Move(mover, Motion{Position: Vec{X: 150}, Velocity: Vec{Y: 200}, Facing: 90, Since: n.now}))
	check(n.grid.Update(mover, Details{Look: []byte("hat"), Anim: 2, Game: &api.GameStatus{Game: "tag"}}))
	n.grid.Remove(leaver)
	n.add(3, 3)
	n.tick()
	f.Add(frames[0], frames[1])
	f.Add(frames[1], frames[0])
	f.Add(frames[0], must(proto.Marshal(&api.Frame{Ended: true})))
	f.Add(frames[0], must(proto.Marshal(&api.Frame{Moved: []uint32{9}})))

	f.Fuzz(func(t *testing.T, first, second []byte) {
		var view View
		for _, data := range [][]byte{first, second} {
			if frame := (&api.Frame{}); proto.Unmarshal(data, frame) == nil {
				applyChecked(t, &view, frame)
			}
		}
	})
}

func applyChecked(t *testing.T, view *View, frame *api.Frame) {
	before := *view
	before.Entities = map[ID]*Entity{}
	for id, e := range view.Entities {
		before.Entities[id] = new(*e)
	}
	switch err := view.Apply(frame); {
	case err != nil:
		if view.Epoch != before.Epoch || view.Cell != before.Cell || view.Number != before.Number ||
			!maps.EqualFunc(view.Entities, before.Entities, sameEntity) {
			t.Fatalf("a frame that failed with %q changed the view", err)
		}
		if frame.GetBase() == 0 && errors.Is(err, ErrGap) {
			t.Fatal("a whole view was taken for a gap")
		}
	case frame.GetEnded():
		if len(view.Entities) > 0 {
			t.Fatal("the view outlived its end")
		}
	default:
		want := map[ID]bool{}
		if frame.GetBase() != 0 {
			if frame.GetBase() != before.Number || frame.GetEpoch() != before.Epoch {
				t.Fatal("a gap went unnoticed")
			}
			for id := range before.Entities {
				want[id] = true
			}
		}
		for _, spawn := range frame.GetSpawns() {
			want[ID(spawn.GetId())] = true
		}
		for _, id := range frame.GetDespawns() {
			delete(want, ID(id))
		}
		if view.Number != frame.GetNumber() || !maps.EqualFunc(view.Entities, want, func(e *Entity, _ bool) bool { return e != nil }) {
			t.Fatalf("the view is %+v, and should have %v", view, want)
		}
	}
}
