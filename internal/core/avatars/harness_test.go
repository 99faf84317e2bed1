package avatars

import (
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// yard has a wall from x = 20 m to 21 m, and a portal 10 m south of the spawn point.
const yard = `{"version": 1, "spaces": [
  {"name": "yard", "bounds": {"min": [-400, -400], "max": [400, 400]}, "spawns": [{"at": [0, 0]}],
   "blocked": [{"rect": {"min": [20, -5], "max": [21, 5]}}],
   "portals": [{"name": "gate", "rect": {"min": [-1, -10.1], "max": [1, -10]}, "to": "road"}],
   "triggers": [{"name": "lawn", "rect": {"min": [-3, 4], "max": [3, 8]}}, {"name": "wire", "rect": {"min": [-3, 9], "max": [3, 9.01]}}]},
  {"name": "road", "bounds": {"min": [0, 0], "max": [9, 9]}, "spawns": [{"at": [1, 1]}]}]}`

type vec = interest.Vec

// yardTest is a Sim with a fake clock, and the clients that it sends to.
type yardTest struct {
	*testing.T
	sim     *Sim
	now     int64
	visits  uint64
	players map[model.Client]*player
	// aside has the work that waits for the next tick.
	aside []func()
}

type player struct {
	yardTest    *yardTest
	visit       rooms.Visit
	cell        uint32
	view        interest.View
	frames      []*api.Frame
	welcome     *api.Welcome
	corrections []*api.Correction
	portals     []*api.Portal
	pongs       []*api.Pong
	speeds      []uint32
	paths       []*api.Path
	obstacles   []*api.Obstacles
	levels      []string
	// messages has the type of each of the studio's messages.
	messages []int64
}

func newYard(t *testing.T, adjust ...func(*Config)) *yardTest {
	plan, err := layout.Parse("yard", []byte(yard), nil)
	must(err)
	w := &yardTest{T: t, now: 1000, players: map[model.Client]*player{}}
	config := Config{Level: levelOf(plan, false), Limits: ground.DefaultLimits(), Epoch: 1, RejoinGrace: 60_000, Random: rand.New(rand.NewPCG(1, 2))}
	config.Aside = func(work func(), done func(int64)) { w.aside = append(w.aside, work, func() { done(w.now) }) }
	config.Search, config.SearchForEntity = config.Aside, config.Aside
	for _, change := range adjust {
		change(&config)
	}
	w.sim, err = New(config, w)
	must(err)
	return w
}

func levelOf(plan *layout.Layout, ownWalls bool) *Level {
	level, err := NewLevel(plan.Spaces[0], plan.Hash, ownWalls)
	must(err)
	return level
}

func (w *yardTest) Tell(_ string, to model.Client, _ int64, message proto.Message) {
	switch p := w.players[to]; message := message.(type) {
	case *api.Welcome:
		p.welcome = message
	case *api.Correction:
		p.corrections = append(p.corrections, message)
	case *api.Portal:
		p.portals = append(p.portals, message)
	case *api.Speed:
		p.speeds = append(p.speeds, message.GetSpeed())
	case *api.Path:
		p.paths = append(p.paths, message)
	case *api.Obstacles:
		p.obstacles = append(p.obstacles, message)
	case *api.LevelChanged:
		p.levels = append(p.levels, message.GetLayoutHash())
	case *api.Pong:
		p.pongs = append(p.pongs, message)
	}
}

func (w *yardTest) TellBytes(_ string, to []model.Client, op int64, _ []byte) {
	for _, client := range to {
		w.players[client].messages = append(w.players[client].messages, op-api.OpStudio)
	}
}

func (w *yardTest) Subscribe(c model.Client, cell uint32) { w.players[c].cell = cell }
func (w *yardTest) Unsubscribe(c model.Client, _ uint32)  { w.players[c].cell = 0 }

func (w *yardTest) Broadcast(cell uint32, frame []byte) {
	for client, p := range w.players {
		if p.cell == cell {
			w.Send([]model.Client{client}, frame)
		}
	}
}

func (w *yardTest) Send(to []model.Client, data []byte) {
	for _, client := range to {
		p, frame := w.players[client], &api.Frame{}
		must(proto.Unmarshal(data, frame))
		must(p.view.Apply(frame))
		p.frames = append(p.frames, frame)
	}
}

func (w *yardTest) arrive(user, device string) *player {
	w.visits++
	p := &player{yardTest: w, visit: rooms.Visit{Client: model.Client{UserID: user, SessionID: user + device}, Number: w.visits}}
	w.players[p.visit.Client] = p
	w.sim.Players.Arrive(w.now, "match", rooms.Admission{Visit: p.visit})
	w.pass(100)
	return p
}

// pass lets some milliseconds go by, tick by tick.
func (w *yardTest) pass(length int64) {
	for range length / 100 {
		for w.now += 100; len(w.aside) > 0; w.aside = w.aside[1:] {
			w.aside[0]()
		}
		w.sim.Tick(w.now)
	}
}

func (p *player) send(message proto.Message) {
	_ = p.yardTest.sim.Players.Input(p.yardTest.now, p.visit, message)
}

func (p *player) move(position, velocity vec) {
	p.send(&api.Move{Position: position.Proto(), Velocity: velocity.Proto(), Correction: uint32(len(p.corrections))})
}

func (p *player) sees(user string) *interest.Entity {
	for _, e := range p.view.Entities {
		if e.UserID == user {
			return e
		}
	}
	return nil
}

func (p *player) self() interest.Motion { return p.sees(p.visit.UserID).Motion }

func (p *player) wantAtRest(at vec, corrections ...api.Correction_Reason) {
	p.yardTest.Helper()
	if got := p.self(); got.Position != at || got.Velocity != (vec{}) {
		p.yardTest.Fatalf("the avatar has motion %+v, and should stand at %+v", got, at)
	}
	if len(p.corrections) != len(corrections) {
		p.yardTest.Fatalf("got corrections %v, want %v", p.corrections, corrections)
	}
	for i, reason := range corrections {
		if p.corrections[i].GetReason() != reason {
			p.yardTest.Fatalf("got corrections %v, want %v", p.corrections, corrections)
		}
	}
}

func (p *player) events() (events []*api.Event) {
	for _, frame := range p.frames {
		events = append(events, frame.GetEvents()...)
	}
	return events
}
