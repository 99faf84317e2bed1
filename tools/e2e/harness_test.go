package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// patience bounds each wait. Only a failing test waits that long.
const patience = time.Minute

type (
	object = map[string]any
	state  = bot.State
	vec    = interest.Vec
)

var serial atomic.Int64

// player is a bot whose failures fail the test.
type player struct {
	*bot.Bot
	t *testing.T
}

func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// ownServer starts a server for one test.
func ownServer(t *testing.T, options stack.Options) *stack.Nakama {
	return ownServerOn(t, database, options)
}

func ownServerOn(t *testing.T, db *stack.Postgres, options stack.Options) *stack.Nakama {
	// Servers that share a database need worlds of their own. A later setting wins.
	options.Dir, options.Settings = t.TempDir(), append([]string{newWorld()}, options.Settings...)
	server, err := checkout.StartNakama(t.Context(), db, options)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

func clientOf(server *stack.Nakama) bot.Server {
	return bot.Server{Address: server.Address, Key: "defaultkey"}
}

func login(t *testing.T, server *stack.Nakama, name string) *bot.Account {
	t.Helper()
	account, err := clientOf(server).Login(bounded(t), name)
	require.NoError(t, err)
	return account
}

func connectWith(t *testing.T, account *bot.Account, options bot.Options) player {
	t.Helper()
	b, err := account.Connect(bounded(t), options)
	require.NoError(t, err)
	t.Cleanup(func() {
		b.Close()
		require.LessOrEqual(t, b.Traffic.LargestIn.Load(), int64(api.MaxMessageBytes))
		b.Read(func(s *state) { require.Zero(t, s.Gaps, "%s missed frames", b.Username) })
	})
	return player{b, t}
}

func newAccount(t *testing.T, server *stack.Nakama, name string) *bot.Account {
	return login(t, server, fmt.Sprint(name, serial.Add(1)))
}

func connect(t *testing.T, server *stack.Nakama, name string) player {
	t.Helper()
	return connectWith(t, newAccount(t, server, name), bot.Options{})
}

func connectMany(t *testing.T, server *stack.Nakama, count int) (players []player) {
	for range count {
		players = append(players, connect(t, server, "extra"))
	}
	return players
}

// atOnce runs work for every player in the same instant.
func atOnce[T any](t *testing.T, players []player, work func(player) (T, error)) (results []T, errs []error) {
	t.Helper()
	results, errs = make([]T, len(players)), make([]error, len(players))
	var group sync.WaitGroup
	start := make(chan struct{})
	for i, p := range players {
		group.Go(func() {
			<-start
			results[i], errs[i] = work(p)
		})
	}
	close(start)
	group.Wait()
	return results, errs
}

func enter(t *testing.T, server *stack.Nakama, name, space string) player {
	t.Helper()
	p := connect(t, server, name)
	p.enter(space)
	return p
}

func (p player) otherDevice() player { return connectWith(p.t, p.Account, bot.Options{}) }

func (p player) enter(space string) bot.Entry {
	p.t.Helper()
	entry, err := p.Enter(bounded(p.t), space)
	require.NoError(p.t, err)
	return entry
}

func (p player) play(station string) bot.Seat {
	p.t.Helper()
	seat, err := p.Play(bounded(p.t), station)
	require.NoError(p.t, err)
	return seat
}

func (p player) await(what string, holds func(*state) bool) {
	p.t.Helper()
	require.NoError(p.t, p.Await(bounded(p.t), holds), what)
}

func (p player) awaitPhase(seat bot.Seat, phase api.GameStatus_Phase) {
	p.t.Helper()
	p.await(phase.String(), func(s *state) bool { return s.Game.Status(seat.GameID).GetPhase() == phase })
}

func (p player) awaitRemoval(matchID string, token api.Token) {
	p.t.Helper()
	p.await("removal", func(s *state) bool { return s.Removed[matchID] != nil })
	require.Equal(p.t, string(token), read(p, func(s *state) string { return s.Removed[matchID].GetToken() }))
}

func read[T any](p player, look func(*state) T) (value T) {
	p.Read(func(s *state) { value = look(s) })
	return value
}

func (p player) position() vec {
	return read(p, func(s *state) vec { return s.Self().Motion.Position })
}

func (p player) tell(op int64, message proto.Message) {
	p.t.Helper()
	require.NoError(p.t, p.Tell(op, message))
}

func (p player) input(inputType uint32, data any) uint64 {
	p.t.Helper()
	number, err := p.Input(inputType, data)
	require.NoError(p.t, err)
	return number
}

func (p player) walk(route ...vec) {
	p.t.Helper()
	for _, to := range route {
		require.NoError(p.t, p.WalkTo(bounded(p.t), to, 0))
		require.Equal(p.t, to, p.position())
	}
}

// sync returns when the space has handled all that the player has sent, and the player has the frames of that tick.
// That is how a test knows that something did not happen.
func (p player) sync() {
	p.t.Helper()
	echo := serial.Add(1)
	p.tell(api.OpPing, &api.Ping{Echo: echo})
	p.awaitPong(echo)
}

func (p player) awaitPong(echo int64) {
	p.t.Helper()
	p.await("a pong", func(s *state) bool { return len(s.Pongs) > 0 && s.Pongs[len(s.Pongs)-1].GetEcho() == echo })
}

func (p player) call(id string, request any) error { return p.RPC(bounded(p.t), id, request, nil) }

func (p player) mustCall(id string, request any) {
	p.t.Helper()
	require.NoError(p.t, p.call(id, request))
}

func (p player) join(matchID string) error {
	_, err := p.JoinMatch(bounded(p.t), matchID)
	return err
}

type listedMatch struct {
	MatchID string `json:"match_id"`
	Label   string
	Size    int
}

// matches lists what any client can list.
func (p player) matches() []listedMatch {
	var reply struct{ Matches []listedMatch }
	require.NoError(p.t, p.Request(bounded(p.t), http.MethodGet, "/v2/match?limit=100&authoritative=true", nil, &reply))
	return reply.Matches
}

func requireToken(t *testing.T, want api.Token, err error) {
	t.Helper()
	require.Error(t, err)
	require.True(t, strings.HasPrefix(err.Error(), string(want)+": "), "want %s, got %v", want, err)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), what)
	}
}

func speech(scene *bot.Scene) (lines []string) {
	for _, event := range scene.Events {
		if event.GetSpeech() != "" {
			lines = append(lines, event.GetSpeech())
		}
	}
	return lines
}

func gameEvents(scene *bot.Scene) (events []*api.Payload) {
	for _, event := range scene.Events {
		if event.GetGame() != nil {
			events = append(events, event.GetGame())
		}
	}
	return events
}
