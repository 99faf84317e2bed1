package online

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// member is one start of one world: a presence core and a relay node, joined as the adapter joins them.
type member struct {
	*world
	name string
	node *gossip.Node
	// side is its side of any partition.
	side  int
	start string
}

func (m *member) Set(key, value string)                              { m.node.Set(key, value) }
func (m *member) Lookup(key string, visit func(world, value string)) { m.node.Lookup(key, visit) }
func (m *member) Malformed(cause error)                              { m.Fatal(cause) }

type quiet struct{}

func (quiet) Info(string, ...any)  {}
func (quiet) Error(string, ...any) {}

type inFlight struct {
	to      *member
	message *gossip.Message
	due     time.Duration
}

// cluster is some worlds on one database, and a network that loses, delays and reorders.
type cluster struct {
	*testing.T
	random  *rand.Rand
	now     time.Duration
	members []*member
	flying  []inFlight
	loss    float64
	delay   time.Duration
	// lists and statuses are the database.
	lists    []map[string]bool
	statuses []Status
}

func newCluster(t *testing.T, seed uint64, worlds, people int) *cluster {
	c := &cluster{T: t, random: rand.New(rand.NewPCG(seed, 8)), members: make([]*member, worlds), statuses: make([]Status, people)}
	for range people {
		c.lists = append(c.lists, map[string]bool{})
	}
	for i := range worlds {
		c.boot(i)
	}
	return c
}

// boot starts a world, in place of any earlier start and all its sockets.
func (c *cluster) boot(i int) {
	m := &member{world: newWorld(c.T, len(c.lists)), name: fmt.Sprint("world", i), start: fmt.Sprint("s", i, "-", c.random.Uint32())}
	m.node = gossip.New(gossip.Config{World: m.name, Start: m.start, Born: c.now.Milliseconds(), Log: quiet{}})
	m.now, m.node.MaxPayload, m.lagging = c.now, 1300, true
	m.core.config.World, m.core.worlds.Worlds = m.name, m
	for number, p := range m.people {
		p.lists, p.status = c.lists[number], c.statuses[number]
	}
	c.members[i] = m
}

func (c *cluster) pass(length time.Duration) {
	for range length / step {
		c.now += step
		c.flying = slices.DeleteFunc(c.flying, func(f inFlight) bool {
			if f.due <= c.now {
				f.to.node.Receive(c.now, f.message)
			}
			return f.due <= c.now
		})
		for _, m := range c.members {
			m.pass(step)
			m.node.Tick(c.now)
			effects := m.node.Take()
			for _, key := range effects.Changed {
				m.core.LookElsewhere(c.now, strings.TrimPrefix(key, SightingKey))
			}
			for _, out := range effects.Send {
				c.send(m, out)
			}
		}
	}
}

func (c *cluster) send(from *member, out gossip.Outgoing) {
	message, err := gossip.Decode(out.Data)
	if err != nil {
		c.Fatal(err)
	}
	for _, to := range c.members {
		if to != from && to.side == from.side && cmp.Or(out.To, to.start) == to.start && c.random.Float64() >= c.loss {
			c.flying = append(c.flying, inFlight{to, message, c.now + time.Duration(c.random.Int64N(int64(c.delay)+1))})
		}
	}
}

// checkTruth lets a viewer see a friend who is on several worlds on any of them.
func (c *cluster) checkTruth(seed uint64) (checked int) {
	for _, m := range c.members {
		for _, viewer := range m.people {
			for number, p := range m.people {
				var truths []string
				for _, there := range c.members {
					if p := there.people[number]; mutual(viewer, p) && len(p.sockets) > 0 && !p.status.Invisible {
						truths = append(truths, string(wire.JSON(wireEntry{UserID: p.id, Username: p.id, Online: true, World: there.name, Space: p.place.Space, Text: p.status.Text})))
					}
				}
				for _, socket := range viewer.sockets {
					if seen := socket.online[p.id]; !slices.Contains(truths, seen) && (seen != "" || truths != nil) {
						c.Fatalf("seed %d: %s on %s sees %q, and the truth is one of %q", seed, viewer.id, m.name, seen, truths)
					}
					checked += len(truths)
				}
			}
		}
	}
	return checked
}

func TestEveryViewerEndsWithTheTruthWhateverTheNetworkDoes(t *testing.T) {
	for seed := range uint64(12) {
		c := newCluster(t, seed, 8, 16)
		for range 700 {
			at, number := c.random.IntN(8), c.random.IntN(16)
			m := c.members[at]
			switch p, roll := m.people[number], c.random.IntN(100); {
			case roll < 15:
				m.connect(p)
			case roll < 45:
				m.disconnect(p)
			case roll < 75:
				p.lists[m.people[c.random.IntN(16)].id] = c.random.IntN(6) > 0
				delete(p.lists, p.id)
				m.core.Reload(p.id)
			case roll < 80:
				m.setStatus(p, c.random.IntN(3) == 0, fmt.Sprint(roll))
				c.statuses[number] = p.status
				for _, other := range c.members {
					other.people[number].status = p.status
				}
			case roll < 93:
				p.place.Space = []string{"", "town", "garden"}[c.random.IntN(3)]
			case roll < 96:
				m.side = c.random.IntN(2)
			case roll < 99:
				c.loss, c.delay = []float64{0, 0.05, 0.4}[c.random.IntN(3)], time.Duration(c.random.IntN(900))*time.Millisecond
			default:
				c.boot(at)
			}
			c.pass(time.Duration(c.random.IntN(8)) * step)
		}
		c.loss, c.delay = 0, 0
		for _, m := range c.members {
			m.side = 0
		}
		if c.pass(25 * time.Second); c.checkTruth(seed) < 100 {
			t.Fatalf("seed %d: hardly anyone was online", seed)
		}

		for _, m := range c.members {
			for _, p := range m.people {
				m.disconnect(p)
			}
		}
		c.pass(grace + time.Second)
		for _, m := range c.members {
			if len(m.core.followed) > 0 || slices.ContainsFunc(m.people, func(p *person) bool { return m.core.WorldOf(p.id) != "" }) {
				t.Fatalf("seed %d: with nobody online, %s still holds something", seed, m.name)
			}
		}
	}
}

func TestMovingBetweenWorldsDoesNotFlapAndADeathIsToldOnce(t *testing.T) {
	c := newCluster(t, 1, 3, 2)
	home, other, third := c.members[0], c.members[1], c.members[2]
	home.befriendAll()
	var story []string
	viewer := home.connect(home.people[0])
	watch := func(length time.Duration) {
		for range length / step {
			c.pass(step)
			var seen wireEntry
			_ = json.Unmarshal([]byte(viewer.online["user1"]), &seen)
			story = slices.Compact(append(story, cmp.Or(seen.World, "offline")))
		}
	}
	move := func(from, to *member) {
		from.disconnect(from.people[1])
		watch(2 * time.Second)
		to.connect(to.people[1])
		watch(10 * time.Second)
	}
	move(other, home)
	move(home, other)
	move(other, home)
	move(home, third)
	other.connect(other.people[1])
	watch(10 * time.Second)
	other.side = 1
	watch(10 * time.Second)
	third.side = 1
	watch(10 * time.Second)
	if got := strings.Join(story, " "); got != "offline world0 world1 world0 world2 world1 world2 offline" || len(viewer.sentAt) != 8 {
		t.Fatalf("%d messages told: %s", len(viewer.sentAt), got)
	}
}
