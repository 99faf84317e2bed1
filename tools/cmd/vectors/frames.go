package main

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// recording is one client's frames, each with what the reference decoder makes of it.
type recording struct {
	name  string
	view  interest.View
	steps []object
	// cell is the stream that the client is on, and lose makes it miss the next frame.
	cell uint32
	lose bool
}

func (r *recording) Subscribe(_ interest.ViewerID, cell uint32) { r.cell = cell }
func (r *recording) Unsubscribe(interest.ViewerID, uint32)      { r.cell = 0 }
func (r *recording) Send(_ []interest.ViewerID, frame []byte)   { r.take(frame) }

func (r *recording) Broadcast(cell uint32, frame []byte) {
	if cell == r.cell {
		r.take(frame)
	}
}

func (r *recording) take(data []byte) {
	if r.lose {
		r.lose = false
		return
	}
	frame := &api.Frame{}
	err := proto.Unmarshal(data, frame)
	if err == nil {
		err = r.view.Apply(frame)
	}
	outcome, entities, events, jumped := "applied", []object{}, []object{}, []uint32{}
	switch {
	case errors.Is(err, interest.ErrGap):
		outcome = "gap"
	case err != nil:
		outcome = "invalid"
	default:
		jumped = append(jumped, frame.GetJumped()...)
		for _, event := range frame.GetEvents() {
			if event.GetWhat() != nil {
				events = append(events, fieldsOf(event))
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.view.Entities)) {
		e := r.view.Entities[id]
		entity := object{
			"id": id, "kind": e.Kind, "user_id": e.UserID, "name": e.Name, "motion": motionOf(e.Motion),
			"look": append([]byte{}, e.Look...), "state": append([]byte{}, e.State...), "anim": e.Anim, "away": e.Away, "anchor": e.Anchor,
		}
		if entities = append(entities, entity); e.Game != nil {
			entity["game"] = fieldsOf(e.Game)
		}
	}
	r.steps = append(r.steps, object{
		"name": r.name, "first": len(r.steps) == 0, "frame": slices.Clone(data), "outcome": outcome,
		"epoch": r.view.Epoch, "cell": r.view.Cell, "number": r.view.Number, "entities": entities, "events": events, "jumped": jumped,
	})
}

func frames() []object {
	return slices.Concat(walk("a walk across cells", 0, -1), walk("a tight budget", 400, -1), walk("a lost frame", 0, 6), oddities())
}

// walk records the real grid, as a viewer walks among entities that do all that entities can.
func walk(name string, budget, loseAt int) []object {
	r, random := &recording{name: name}, rand.New(rand.NewPCG(7, uint64(budget+loseAt+1)))
	grid := must(interest.New(interest.Config{Epoch: 1<<28 - 1, CellSize: 800, FrameBytes: budget}, r))
	now := int64(1 << 33)
	motion := func() interest.Motion {
		some := func(reach int32) int32 { return random.Int32N(2*reach) - reach }
		return interest.Motion{
			Position: interest.Vec{X: some(1500), Y: some(900), Z: max(0, some(300))}, Velocity: interest.Vec{X: some(600), Y: some(600), Z: some(2)},
			Facing: random.Uint32N(360), Since: now - random.Int64N(900),
		}
	}
	own := must(grid.Add(interest.Entity{Kind: api.KindPlayer, UserID: "ada", Name: awkwardText, Motion: interest.Motion{Position: interest.Vec{X: -1200}, Velocity: interest.Vec{X: 900}, Since: now}}))
	viewer := must(grid.Watch(own))
	stage := must(grid.Add(interest.Entity{Kind: api.KindGame, Name: "duel", Details: interest.Details{Game: &api.GameStatus{Game: "duel", Phase: api.GameStatus_LOBBY}}}))
	others := make([]interest.ID, 6)
	for tick := range 28 {
		for i, id := range others {
			var err error
			switch roll := random.IntN(14); {
			case id == 0 || roll == 0:
				grid.Remove(id)
				others[i], err = grid.Add(interest.Entity{Kind: "npc", Motion: motion(), Details: interest.Details{Look: allBytes()[240+i:]}})
			case roll < 4:
				err = grid.Move(id, motion())
			case roll == 4:
				err = grid.Jump(id, motion())
			case roll == 5:
				err = grid.Update(id, interest.Details{State: []byte{0, byte(tick)}, Anim: random.Uint32(), Away: true, Anchor: stage})
			case roll == 6:
				err = grid.Update(id, interest.Details{})
			case roll == 7:
				err = errors.Join(grid.Emit(&api.Event{Entity: uint32(id), What: &api.Event_Speech{Speech: awkwardText}}),
					grid.Emit(&api.Event{Entity: uint32(id), What: &api.Event_Emote{Emote: uint32(tick % 2)}}))
			}
			must(0, err)
		}
		switch tick {
		case 9:
			must(0, grid.Emit(&api.Event{Entity: uint32(stage), Number: 1, What: &api.Event_Game{Game: &api.Payload{Type: 5, Data: []byte{0, 255}}}}))
		case 20:
			must(0, grid.Update(stage, interest.Details{State: []byte("{}"), Game: sampleStatus()}))
		case 22:
			must(0, grid.Update(stage, interest.Details{}))
		}
		if r.lose = tick == loseAt; loseAt >= 0 && tick == loseAt+3 {
			grid.Resync(viewer)
		}
		now += 100
		grid.Tick(now)
	}
	return r.steps
}

// oddities are frames that today's encoder does not make.
func oddities() []object {
	r := &recording{name: "oddities"}
	send := func(frame *api.Frame, more ...byte) {
		frame.Epoch, frame.Cell = cmp.Or(frame.GetEpoch(), 1), 1
		r.take(append(must(proto.Marshal(frame)), more...))
	}
	send(&api.Frame{Number: 2, Base: 1})
	spawn, unknown := &api.Spawn{Id: 1, Kind: "npc"}, &api.Event{Entity: 1}
	spawn.ProtoReflect().SetUnknown(future())
	unknown.ProtoReflect().SetUnknown(future())
	send(&api.Frame{Number: 3, Spawns: []*api.Spawn{spawn, {Id: 4, Kind: "npc"}}, Events: []*api.Event{unknown}}, future()...)
	// A decoder must take a repeated number that is not packed too: here moved = 1, 3 and dx = -2.
	send(&api.Frame{Number: 4, Base: 3, Time: 50}, 7<<3, 1, 7<<3, 3, 8<<3, 3)
	send(&api.Frame{Number: 5, Base: 4, Despawns: []uint32{1}, Moved: []uint32{2}})
	send(&api.Frame{Number: 5, Base: 4, Spawns: []*api.Spawn{{Id: 9}}, Updates: []*api.Update{{Id: 2}}})
	send(&api.Frame{Number: 5, Base: 4}, 14<<3|2, 100, 8)
	send(&api.Frame{Number: 5, Base: 4, Epoch: 2})
	send(&api.Frame{Number: 5, Base: 4, BaseCell: new(uint32(0))})
	send(&api.Frame{Number: 5, Base: 4, Despawns: []uint32{1, 77}, Events: []*api.Event{{Entity: 1, What: &api.Event_Speech{Speech: "Goodbye"}}}})
	send(&api.Frame{Ended: true})
	return r.steps
}
