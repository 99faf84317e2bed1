package online

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const (
	step  = 25 * time.Millisecond
	grace = 5 * time.Second
)

// person is the truth about one user: Nakama's record, the database and the directory.
type person struct {
	id      string
	sockets []*client
	status  Status
	place   model.Place
	// lists are the user's own edges.
	lists map[string]bool
}

// client is what one socket has been told.
type client struct {
	model.Client
	online   map[string]string
	messages []string
	sentAt   []time.Duration
	listed   bool
}

// world drives a Core as the adapter does, with a database that answers late or not at all.
type world struct {
	*testing.T
	core     *Core
	now      time.Duration
	people   []*person
	byID     map[string]*person
	clients  map[string]*client
	loading  []Profile
	saved    map[string]int64
	database func() (answers, fails bool)
	// lagging means that a status can have changed on another world, which this one has yet to hear of.
	lagging bool
}

func newWorld(t *testing.T, count int) *world {
	w := &world{T: t, byID: map[string]*person{}, clients: map[string]*client{}, saved: map[string]int64{}}
	w.database = func() (bool, bool) { return true, false }
	for i := range count {
		p := &person{id: fmt.Sprint("user", i), lists: map[string]bool{}}
		w.people, w.byID[p.id] = append(w.people, p), p
	}
	w.core = New(Config{
		World: "oak", OfflineGrace: grace, ReloadInterval: 10 * time.Second, Origin: time.Unix(1000, 0),
		Place: func(id string) model.Place { return w.byID[id].place },
		Holds: func(string) bool { return true },
		Moved: func() []string { return slices.Collect(maps.Keys(w.byID)) },
		Sockets: func(id string) (clients []model.Client) {
			for _, c := range w.byID[id].sockets {
				clients = append(clients, c.Client)
			}
			return clients
		},
	})
	return w
}

// open opens a socket, and sends no event.
func (w *world) open(p *person) *client {
	c := &client{Client: model.Client{UserID: p.id, Username: p.id, SessionID: fmt.Sprint(len(w.clients))}, online: map[string]string{}}
	p.sockets, w.clients[c.SessionID] = append(p.sockets, c), c
	return c
}

func (w *world) connect(p *person) *client {
	c := w.open(p)
	w.core.Look(w.now, p.id)
	return c
}

func mutual(a, b *person) bool { return a.lists[b.id] && b.lists[a.id] }

func (w *world) befriendAll() {
	for _, a := range w.people {
		for _, b := range w.people {
			a.lists[b.id] = a != b
		}
	}
}

func (w *world) setStatus(p *person, invisible bool, text string) {
	p.status = Status{Invisible: invisible, Text: text, Revision: p.status.Revision + 1}
	w.core.SetStatus(w.now, p.id, p.status)
}

func (w *world) pass(length time.Duration) {
	for range length / step {
		w.now += step
		w.runDatabase()
		out, _ := w.core.Tick(w.now)
		for _, message := range out {
			w.receive(w.clients[message.To.SessionID], message)
		}
	}
}

// runDatabase reads a profile when its load begins, and hands it over when that ends.
func (w *world) runDatabase() {
	if answers, fails := w.database(); fails {
		for _, profile := range w.loading {
			w.core.LoadFailed([]string{profile.UserID})
		}
	} else if answers {
		for _, profile := range w.loading {
			w.core.Loaded(w.now, profile)
		}
		batch := w.core.LastSeen.Unsaved(100)
		maps.Copy(w.saved, batch)
		w.core.LastSeen.Saved(batch)
	} else {
		return
	}
	w.loading = nil
	for _, id := range w.core.TakeLoads(w.now, 4) {
		profile := Profile{UserID: id, Status: w.byID[id].status}
		for _, other := range w.people {
			if mutual(w.byID[id], other) {
				profile.Friends = append(profile.Friends, other.id)
			}
		}
		w.loading = append(w.loading, profile)
	}
}

func (w *world) receive(c *client, message Outgoing) {
	var batch struct {
		Friends  []json.RawMessage
		Messages []Message
		More     bool
	}
	if err := json.Unmarshal([]byte(message.Data), &batch); err != nil || message.First != (c.sentAt == nil) {
		w.Fatalf("%+v: %v", message, err)
	}
	if count := len(c.sentAt); count > 0 && w.now-c.sentAt[count-1] < gatherFor {
		w.Fatalf("two messages within %v", w.now-c.sentAt[count-1])
	}
	c.sentAt, c.listed = append(c.sentAt, w.now), c.listed || batch.Friends != nil && !batch.More
	for _, m := range batch.Messages {
		c.messages = append(c.messages, m.Text)
	}
	for _, raw := range batch.Friends {
		var friend wireEntry
		_ = json.Unmarshal(raw, &friend)
		known, wasOnline := c.online[friend.UserID]
		if known == string(raw) || !wasOnline && !friend.Online {
			w.Fatalf("at %v, %s got the same state twice: %s", w.now, c.UserID, raw)
		}
		if friend.Online && w.byID[friend.UserID].status.Invisible && !w.lagging || !friend.Online && friend.LastSeen < 1000 {
			w.Fatalf("at %v, %s got %s", w.now, c.UserID, raw)
		}
		if delete(c.online, friend.UserID); friend.Online {
			c.online[friend.UserID] = string(raw)
		}
	}
}

func (w *world) checkTruth() {
	for _, viewer := range w.people {
		want := map[string]string{}
		for _, p := range w.people {
			if mutual(viewer, p) && len(p.sockets) > 0 && !p.status.Invisible {
				want[p.id] = string(wire.JSON(wireEntry{UserID: p.id, Username: p.id, Online: true, World: "oak", Space: p.place.Space, Text: p.status.Text}))
			}
		}
		for _, c := range viewer.sockets {
			if !c.listed || !maps.Equal(c.online, want) {
				w.Fatalf("%s has\n%v\nand the truth is\n%v", viewer.id, c.online, want)
			}
		}
	}
}

func TestEveryViewerEndsWithTheTruthWhateverHappensToEvents(t *testing.T) {
	for seed := range uint64(40) {
		w, random := newWorld(t, 12), rand.New(rand.NewPCG(seed, 1))
		w.database = func() (bool, bool) { return random.IntN(10) == 0, random.IntN(40) == 0 }
		var events []string
		// A session event is dropped, sent once or doubled, and then waits in no order.
		announce := func(p *person) { events = append(events, slices.Repeat([]string{p.id}, random.IntN(3))...) }
		for range 600 {
			p, other := w.people[random.IntN(12)], w.people[random.IntN(12)]
			switch roll := random.IntN(100); {
			case roll < 12:
				w.open(p)
				announce(p)
			case roll < 32 && len(p.sockets) > 0:
				p.sockets = p.sockets[1:]
				announce(p)
			case roll < 60 && p != other:
				p.lists[other.id] = random.IntN(5) > 0
				if random.IntN(3) > 0 { // Otherwise no hook has seen it.
					w.core.Reload(p.id)
				}
			case roll < 67:
				w.setStatus(p, random.IntN(3) == 0, fmt.Sprint(random.IntN(2)))
			case roll < 75:
				p.place.Space = []string{"", "town", "garden"}[random.IntN(3)]
			case len(events) > 0:
				at := random.IntN(len(events))
				w.core.Look(w.now, events[at])
				events = slices.Delete(events, at, at+1)
			}
			w.pass(time.Duration(random.IntN(12)) * step)
		}
		w.database = func() (bool, bool) { return true, false }
		w.pass(2 * time.Minute)

		// Someone whose every start event was lost, and who has no friend to be found by, is found by their next call.
		for _, p := range w.people {
			if len(p.sockets) == 0 || w.core.byID[p.id] != nil {
				continue
			}
			if slices.ContainsFunc(w.people, func(friend *person) bool { return mutual(p, friend) && w.core.byID[friend.id] != nil }) {
				t.Fatalf("seed %d: %s was not found through a friend", seed, p.id)
			}
			w.core.Look(w.now, p.id)
			w.pass(2 * time.Second)
		}
		w.checkTruth()

		for _, p := range w.people {
			p.sockets = nil
		}
		w.pass(sweepInterval + grace + time.Second)
		if c := w.core; len(c.users)+len(c.byID)+len(c.urgent)+len(c.outbox.due)+len(c.LastSeen.byUser) > 0 {
			t.Fatalf("seed %d: with nobody online, the core still holds something", seed)
		}
	}
}
