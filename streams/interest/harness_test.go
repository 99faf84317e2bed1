package interest

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
)

// client is the receiving end of one viewer.
type client struct {
	id     ViewerID
	avatar ID
	view   View
	stream uint32
	// frames and bytes are those of the last tick.
	frames []*api.Frame
	bytes  int
	events []*api.Event
	// behind is set from a lost frame to the next whole view.
	behind bool
}

// network is a Sink that delivers to clients, and checks the Sink's contract.
type network struct {
	t       testing.TB
	grid    *Grid
	now     int64
	clients map[ViewerID]*client
	lose    func() bool
	onFrame func(*client, *api.Frame)
	// broadcasts and sends are those of the last tick.
	broadcasts, sends int
}

func newNetwork(t testing.TB, config Config) *network {
	n := &network{t: t, clients: map[ViewerID]*client{}}
	config.Epoch = 7
	n.grid = must(New(config, n))
	return n
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (n *network) Subscribe(viewer ViewerID, cell uint32) {
	if n.clients[viewer].stream != 0 {
		n.t.Fatalf("viewer %d is on two streams", viewer)
	}
	n.clients[viewer].stream = cell
}

func (n *network) Unsubscribe(viewer ViewerID, cell uint32) {
	if n.clients[viewer].stream != cell {
		n.t.Fatalf("viewer %d leaves a stream that it is not on", viewer)
	}
	n.clients[viewer].stream = 0
}

func (n *network) Broadcast(cell uint32, frame []byte) {
	n.broadcasts++
	for _, c := range n.sorted() {
		if c.stream == cell {
			n.deliver(c, frame)
		}
	}
}

func (n *network) Send(viewers []ViewerID, frame []byte) {
	n.sends++
	if len(viewers) == 0 {
		n.t.Fatal("a send to nobody")
	}
	for _, id := range viewers {
		n.deliver(n.clients[id], frame)
	}
}

func (n *network) deliver(c *client, data []byte) {
	frame := &api.Frame{}
	check(proto.Unmarshal(data, frame))
	c.frames, c.bytes = append(c.frames, frame), c.bytes+len(data)
	if len(c.frames) > 1 {
		n.t.Fatalf("viewer %d got two frames in one tick", c.id)
	}
	if n.lose != nil && n.lose() {
		c.behind = true
		return
	}
	switch err := c.view.Apply(frame); {
	case errors.Is(err, ErrGap) && c.behind:
	case err != nil:
		n.t.Fatalf("viewer %d: %v in %v", c.id, err, frame)
	default:
		c.behind = false
		c.events = append(c.events, frame.GetEvents()...)
		if n.onFrame != nil {
			n.onFrame(c, frame)
		}
	}
}

func (n *network) sorted() []*client {
	return slices.SortedFunc(maps.Values(n.clients), func(a, b *client) int { return int(a.id) - int(b.id) })
}

func (n *network) tick() {
	n.broadcasts, n.sends = 0, 0
	for _, c := range n.clients {
		c.frames, c.bytes = nil, 0
	}
	n.now += 100
	n.grid.Tick(n.now)
}

func (n *network) ticks(count int) {
	for range count {
		n.tick()
	}
}

// standing is a motion at rest at a place in metres.
func standing(x, y float64) Motion {
	return Motion{Position: Vec{X: int32(x * 100), Y: int32(y * 100)}}
}

func (n *network) add(x, y float64) ID {
	return must(n.grid.Add(Entity{Kind: "thing", Motion: standing(x, y)}))
}

func (n *network) watch(avatar ID) *client {
	c := &client{id: must(n.grid.Watch(avatar)), avatar: avatar}
	n.clients[c.id] = c
	return c
}

func (n *network) join(x, y float64) *client { return n.watch(n.add(x, y)) }

func (c *client) sees(id ID) bool { return c.view.Entities[id] != nil }

func sameEntity(a, b *Entity) bool {
	return a.Kind == b.Kind && a.UserID == b.UserID && a.Name == b.Name && a.Motion == b.Motion && a.equal(&b.Details)
}

func gameEvent(source ID, number uint32, size int) *api.Event {
	return &api.Event{Entity: uint32(source), What: &api.Event_Game{Game: &api.Payload{Type: number, Data: make([]byte, size)}}}
}

func speech(source ID, text string) *api.Event {
	return &api.Event{Entity: uint32(source), What: &api.Event_Speech{Speech: text}}
}
