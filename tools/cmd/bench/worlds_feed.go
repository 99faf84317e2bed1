package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/tools/bot"
)

// simulation is many worlds with no servers. Each is a real relay core, which hears only the real world.
type simulation struct {
	conn     *nats.Conn
	incoming chan *nats.Msg
	nodes    map[string]*gossip.Node // by start id
	began    time.Time
	// spaces has where each player is.
	spaces  []string
	changes int
}

type silence struct{}

func (silence) Info(string, ...any)  {}
func (silence) Error(string, ...any) {}

func simulatedID(player int) string    { return fmt.Sprintf("00000000-0000-4000-8000-%012d", player) }
func simulatedWorld(player int) string { return fmt.Sprint("sim", player%simulatedWorlds) }

func newSimulation(address string) (_ *simulation, err error) {
	s := &simulation{incoming: make(chan *nats.Msg, 8192), nodes: map[string]*gossip.Node{}, began: time.Now(), spaces: make([]string, simulatedPlayers)}
	if s.conn, err = nats.Connect(address, nats.NoEcho()); err != nil {
		return nil, err
	}
	for player := range simulatedPlayers {
		if name := simulatedWorld(player); s.nodes[name] == nil {
			s.nodes[name] = gossip.New(gossip.Config{World: name, Start: name, Log: silence{}})
		}
		s.move(player)
	}
	for _, node := range s.nodes { // These worlds were running long before the real one came.
		node.Tick(0)
		node.Take()
	}
	_, err = s.conn.ChanSubscribe("plaza.>", s.incoming)
	return s, err
}

func (s *simulation) move(player int) {
	s.spaces[player] = fmt.Sprint("street-", rand.IntN(1000))
	s.nodes[simulatedWorld(player)].Set(online.SightingKey+simulatedID(player),
		fmt.Sprintf(`{"n":"simulated%d","t":"Looking for a group","s":%q,"c":%d}`, player, s.spaces[player], s.began.UnixMilli()))
}

func (s *simulation) change() {
	s.changes++
	s.move(rand.IntN(simulatedPlayers))
}

// step is one tick of every world.
func (s *simulation) step() {
	time.Sleep(20 * time.Millisecond)
	now := time.Since(s.began)
	for range len(s.incoming) {
		received := <-s.incoming
		for start, node := range s.nodes {
			if message, err := gossip.Decode(received.Data); err == nil && (received.Subject == "plaza.all" || received.Subject == "plaza.to."+start) {
				node.Receive(now, message)
			}
		}
	}
	for _, node := range s.nodes {
		node.Tick(now)
		for _, out := range node.Take().Send {
			_ = s.conn.Publish(map[bool]string{true: "plaza.all", false: "plaza.to." + out.To}[out.To == ""], out.Data) // A loss shows in the check.
		}
	}
}

// runUntilSeen goes on until every watcher sees each of their friends where that friend is.
func (s *simulation) runUntilSeen(ctx context.Context, bots []*bot.Bot) error {
	for deadline := time.Now().Add(30 * time.Second); ctx.Err() == nil && time.Now().Before(deadline); s.step() {
		right := 0
		for i, b := range bots {
			b.Read(func(state *bot.State) {
				for player := i * watchedEach; player < (i+1)*watchedEach; player++ {
					if seen := state.Online[simulatedID(player)]; seen.Space == s.spaces[player] && seen.World == simulatedWorld(player) {
						right++
					}
				}
			})
		}
		if right == watchers*watchedEach {
			return nil
		}
	}
	return errors.New("a player does not see the truth about a friend on a simulated world")
}
