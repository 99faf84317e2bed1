package interest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nakama-plaza/plaza/api"
)

// model is the naive version of a grid: it keeps every entity, and works out who sees whom pair by pair.
type model struct {
	*network
	random   *rand.Rand
	reach    int32 // of the ground, from the origin
	entities map[ID]*Entity
	cells    map[ID][2]int
	// stages are entities that stay put and emit numbered game events. Their Anim is the number of their last event.
	stages []ID
	// heard is the last event that a client got from a stage that it has seen ever since.
	heard map[*client]map[ID]uint32
}

func newModel(t *testing.T, seed uint64, reach int32, frameBytes int) *model {
	m := &model{
		network: newNetwork(t, Config{FrameBytes: frameBytes}), random: rand.New(rand.NewPCG(seed, 1)), reach: reach,
		entities: map[ID]*Entity{}, cells: map[ID][2]int{}, heard: map[*client]map[ID]uint32{},
	}
	m.onFrame = m.checkEvents
	for range 3 {
		m.stages = append(m.stages, m.spawn(Entity{Kind: api.KindGame, Motion: Motion{Position: m.somewhere()}}))
	}
	for range 60 {
		m.arrive()
	}
	return m
}

func (m *model) between(low, high int32) int32 { return low + m.random.Int32N(high-low+1) }

func (m *model) somewhere() Vec {
	return Vec{X: m.between(-m.reach, m.reach), Y: m.between(-m.reach, m.reach)}
}

func (m *model) walk(from Vec) Motion {
	motion := Motion{Position: from, Facing: m.random.Uint32N(360), Since: m.now + m.random.Int64N(100)}
	if m.random.IntN(4) > 0 {
		motion.Velocity = Vec{X: m.between(-1500, 1500) - from.X/10, Y: m.between(-1500, 1500) - from.Y/10}
	}
	if m.random.IntN(20) == 0 {
		motion.Position.Z, motion.Velocity.Z = m.between(0, 900), m.between(-300, 300)
	}
	return motion
}

func cellAt(position Vec) [2]int {
	return [2]int{int(math.Floor(float64(position.X) / 3200)), int(math.Floor(float64(position.Y) / 3200))}
}

func (m *model) spawn(e Entity) ID {
	id := must(m.grid.Add(e))
	m.entities[id], m.cells[id] = &e, cellAt(e.Motion.Position)
	return id
}

func (m *model) arrive() {
	name := fmt.Sprint("é", m.random.Int())
	id := m.spawn(Entity{Kind: api.KindPlayer, UserID: name, Name: name, Motion: m.walk(m.somewhere())})
	if m.random.IntN(3) == 0 {
		m.heard[m.watch(id)] = map[ID]uint32{}
	}
}

func (m *model) depart(id ID) {
	for _, c := range m.sorted() {
		if c.avatar == id {
			m.grid.Unwatch(c.id)
			delete(m.clients, c.id)
		}
	}
	m.grid.Remove(id)
	delete(m.entities, id)
}

func (m *model) changeDetails(e *Entity) {
	blob := bytes.Repeat([]byte{byte(m.random.Int())}, m.random.IntN(3)*20)
	switch m.random.IntN(6) {
	case 0:
		e.Look = blob
	case 1:
		e.State = blob
	case 2:
		e.Anim = m.random.Uint32N(3)
	case 3:
		e.Away = !e.Away
	case 4:
		e.Game = []*api.GameStatus{nil, {GameId: "a"}, {GameId: "b"}}[m.random.IntN(3)]
	default:
		e.Anchor = []ID{0, 0, 0, m.stages[0], m.stages[1]}[m.random.IntN(5)]
	}
}

// stir makes one tick's worth of random changes.
func (m *model) stir() {
	for _, id := range slices.Sorted(maps.Keys(m.entities))[len(m.stages):] {
		e := m.entities[id]
		switch roll := m.random.IntN(200); {
		case roll < 30:
			e.Motion = m.walk(e.Motion.At(m.now))
			check(m.grid.Move(id, e.Motion))
		case roll < 32:
			e.Motion = m.walk(m.somewhere())
			check(m.grid.Jump(id, e.Motion))
		case roll < 38:
			m.changeDetails(e)
			check(m.grid.Update(id, e.Details))
		case roll < 40:
			if err := m.grid.Emit(speech(id, "hello")); !errors.Is(err, ErrBacklog) {
				check(err)
			}
			if e.Anim%4 == 0 {
				e.Name = fmt.Sprint("name", m.random.IntN(3))
				check(m.grid.Rename(id, e.Name))
			}
		case roll < 41:
			m.depart(id)
			m.arrive()
		}
	}
	for range m.random.IntN(3) {
		id := m.stages[m.random.IntN(len(m.stages))]
		stage := m.entities[id]
		stage.Anim++
		check(errors.Join(m.grid.Update(id, stage.Details), m.grid.Emit(gameEvent(id, stage.Anim, m.random.IntN(60)))))
	}
}

func (m *model) step() {
	m.tick()
	for id, e := range m.entities {
		at, cell := e.Motion.At(m.now), m.cells[id]
		for axis, coordinate := range []int{int(at.X), int(at.Y)} {
			if coordinate < cell[axis]*3200-200 || coordinate >= (cell[axis]+1)*3200+200 {
				m.cells[id] = cellAt(at)
			}
		}
	}
	for _, c := range m.sorted() {
		for id := range m.heard[c] {
			if c.behind || !m.shouldSee(c, id) {
				delete(m.heard[c], id)
			}
		}
		// As a client does on a gap, or on a pong that names a frame that it lacks.
		if cell, number := m.grid.LastFrame(c.id); cell != c.view.Cell || number != c.view.Number {
			if !c.behind {
				m.t.Fatalf("viewer %d lost nothing, yet lacks the last frame", c.id)
			}
			m.grid.Resync(c.id)
		}
	}
}

func (m *model) shouldSee(c *client, id ID) bool {
	if anchor := m.entities[id].Anchor; anchor != 0 {
		id = anchor
	}
	own, other := m.cells[c.avatar], m.cells[id]
	return math.Abs(float64(own[0]-other[0])) <= 1 && math.Abs(float64(own[1]-other[1])) <= 1
}

func (m *model) checkEvents(c *client, frame *api.Frame) {
	if frame.GetBase() == 0 || frame.BaseCell != nil && m.lose != nil {
		clear(m.heard[c])
	}
	for _, e := range frame.GetEvents() {
		id, number := ID(e.GetEntity()), e.GetGame().GetType()
		source := c.view.Entities[id]
		switch last, listening := m.heard[c][id]; {
		case source == nil && !slices.Contains(frame.GetDespawns(), e.GetEntity()):
			m.t.Fatalf("viewer %d got an event from %d, which it does not know", c.id, id)
		case number == 0:
		case source.Anim < number:
			m.t.Fatalf("viewer %d got event %d of %d before the state that it follows", c.id, number, id)
		case listening && number != last+1:
			m.t.Fatalf("viewer %d got event %d of %d after event %d", c.id, number, id, last)
		default:
			m.heard[c][id] = number
		}
	}
}

func (m *model) checkTruth(c *client) {
	for id, e := range m.entities {
		if seen := c.view.Entities[id]; (seen != nil) != m.shouldSee(c, id) || seen != nil && !sameEntity(seen, e) {
			m.t.Fatalf("at %d viewer %d has %+v for entity %d, which is %+v", m.now, c.id, seen, id, e)
		}
	}
	for id := range c.view.Entities {
		if m.entities[id] == nil {
			m.t.Fatalf("at %d viewer %d still has entity %d", m.now, c.id, id)
		}
	}
}

// checkBaseline is the invariant that holds under any load: a client has just what the server believes it has.
func (m *model) checkBaseline(c *client) {
	v := m.grid.viewerByID[c.id]
	f := v.baseline
	if f == nil {
		f = &v.channel.baseline
	}
	slots := map[ID]slot{}
	for _, e := range m.grid.entities {
		slots[e.id] = f.slotFor(e)
	}
	for _, s := range f.backlog {
		slots[s.sent.id] = s
	}
	known := 0
	for _, s := range slots {
		if !s.known {
			continue
		}
		known++
		p := s.sent.profile
		if seen := c.view.Entities[s.sent.id]; seen == nil || !sameEntity(seen, &Entity{p.kind, p.userID, p.name, s.sent.motion, p.Details}) {
			m.t.Fatalf("at %d viewer %d has %+v for entity %d, unlike its baseline", m.now, c.id, seen, s.sent.id)
		}
	}
	if known != len(c.view.Entities) {
		m.t.Fatalf("at %d viewer %d has %d entities, and its baseline %d", m.now, c.id, len(c.view.Entities), known)
	}
}

// settle stops everything, and checks that every client ends with the truth, with every event, and in silence.
func (m *model) settle() {
	m.lose = nil
	for _, id := range slices.Sorted(maps.Keys(m.entities)) {
		e := m.entities[id]
		e.Motion = Motion{Position: e.Motion.At(m.now), Since: m.now}
		check(m.grid.Move(id, e.Motion))
	}
	for range 150 {
		m.step()
	}
	for _, c := range m.sorted() {
		m.checkTruth(c)
		if c.stream == 0 || len(c.frames) > 0 {
			m.t.Fatalf("viewer %d has not settled on a silent stream", c.id)
		}
		for id, last := range m.heard[c] {
			if last != m.entities[id].Anim {
				m.t.Fatalf("viewer %d got event %d of %d, and not the last, %d", c.id, last, id, m.entities[id].Anim)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.entities)) {
		m.depart(id)
	}
	if g := m.grid; len(g.cells)+len(g.channels)+len(g.channelByKey)+len(g.entities)+len(g.restless) > 0 {
		m.t.Fatalf("an empty grid still has %d cells and %d channels", len(g.cells), len(g.channels))
	}
}

func eachSeed(t *testing.T, test func(t *testing.T, seed uint64)) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			test(t, seed)
		})
	}
}

func TestWithinBudgetEveryViewIsTheTruthAfterEveryTick(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		m := newModel(t, seed, 12_000, maxFrameBytes)
		if seed%2 == 1 {
			m.lose = func() bool { return m.random.IntN(50) == 0 }
		}
		for range 200 {
			m.stir()
			m.step()
			for _, c := range m.sorted() {
				if !c.behind {
					m.checkTruth(c)
				}
			}
		}
		m.settle()
	})
}

func TestOverBudgetEveryViewIsItsBaselineAndNothingIsLost(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		budget := minFrameBytes + int(seed)*50
		m := newModel(t, seed, 6000, budget)
		if seed%2 == 1 {
			m.lose = func() bool { return m.random.IntN(100) == 0 }
		}
		spent := map[*client]int{}
		const ticks = 200
		for range ticks {
			m.stir()
			m.step()
			for _, c := range m.sorted() {
				spent[c] += c.bytes
				if c.bytes > 2*budget || spent[c] > ticks*budget {
					t.Fatalf("viewer %d got %d bytes in a tick and %d in all, on a budget of %d", c.id, c.bytes, spent[c], budget)
				}
				if !c.behind {
					m.checkBaseline(c)
				}
			}
		}
		m.settle()
	})
}
