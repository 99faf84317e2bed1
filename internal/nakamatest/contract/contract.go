// Package contract holds what Plaza relies on Nakama for, as checks that run unchanged against the stand-in and, from
// a plugin, inside the real server. So the two cannot drift.
//
// A check asserts only what Nakama guarantees on any machine: nothing about what is sent just before a socket closes,
// about the order of session events, or about how long anything takes.
package contract

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
)

// Checks are all the checks, by name.
var Checks = map[string]func(*Check){
	"storage versions":    storageVersions,
	"storage batches":     storageBatches,
	"storage refusals":    storageRefusals,
	"storage listing":     storageListing,
	"wallets":             wallets,
	"stream members":      streamMembers,
	"stream sends":        streamSends,
	"match members":       matchMembers,
	"match input queue":   matchInputQueue,
	"match signal queue":  matchSignalQueue,
	"match end":           matchEnd,
	"RPCs and hooks":      rpcsAndHooks,
	"sessions":            sessions,
	"renames and bans":    renamesAndBans,
	"deleting an account": deletingAnAccount,
}

// Socket is a client's socket. An error that the server replies with is a *runtime.Error.
type Socket interface {
	RPC(id, payload string) (string, error)
	JoinMatch(matchID string, metadata map[string]string) error
	LeaveMatch(matchID string) error
	SendMatchData(matchID string, op int64, data []byte)
	// Received returns all that has arrived, other than replies.
	Received() []*rtapi.Envelope
	Close()
	Closed() bool
}

// Server is what is checked. Call Register before Run.
type Server struct {
	Nakama  runtime.NakamaModule
	AddUser func(ctx context.Context, name string) (userID string, err error)
	Dial    func(userID, name string) (Socket, error)

	events record
	probes sync.Map // key to *probe
}

// Check is one run of a check. Its methods end it at the first failure, so they are for its own goroutine.
type Check struct {
	server  *Server
	nk      runtime.NakamaModule
	ctx     context.Context
	sockets []Socket
}

type failure struct{ error }

// Run runs one check.
func (s *Server) Run(ctx context.Context, name string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	c := &Check{server: s, nk: s.Nakama, ctx: ctx}
	defer func() {
		cancel()
		for _, socket := range c.sockets {
			socket.Close()
		}
		if cause := recover(); cause != nil {
			failed, is := cause.(failure)
			if err = failed.error; !is {
				panic(cause)
			}
		}
	}()
	Checks[name](c)
	return nil
}

func (*Check) fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func (c *Check) ok(what string, err error) { c.is(what, err, nil) }

func (c *Check) is(what string, err, want error) {
	if !errors.Is(err, want) {
		c.fail("%s: the error is %v, and not %v", what, err, want)
	}
}

func (c *Check) refused(what string, err error) {
	if err == nil {
		c.fail("%s: there was no error", what)
	}
}

func (c *Check) equal(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		c.fail("%s: got %#v, and not %#v", what, got, want)
	}
}

func (c *Check) await(what string, holds func() bool) {
	for ; !holds(); time.Sleep(2 * time.Millisecond) {
		if c.ctx.Err() != nil {
			c.fail("waited in vain for %s", what)
		}
	}
}

type user struct{ id, name string }

func (c *Check) user() user {
	name := rand.Text()
	id, err := c.server.AddUser(c.ctx, name)
	c.ok("adding a user", err)
	return user{id, name}
}

type client struct {
	Socket
	user
	sessionID string
}

func (c *Check) connect(u user) client {
	socket, err := c.server.Dial(u.id, u.name)
	c.ok("connecting", err)
	c.sockets = append(c.sockets, socket)
	sessionID, err := socket.RPC(contextRPC, runtime.RUNTIME_CTX_SESSION_ID)
	c.ok("asking for the session id", err)
	return client{socket, u, sessionID}
}

// flush returns once the server has read all that a client sent, and the client has all that was sent to it before.
func (c *Check) flush(to client) {
	_, err := to.RPC(contextRPC, runtime.RUNTIME_CTX_SESSION_ID)
	c.ok("a round trip", err)
}

// texts returns the data of a client's stream and match messages, and Nakama's errors.
func (c *Check) texts(to client) (texts []string) {
	c.flush(to)
	for _, message := range to.Received() {
		if text := message.GetStreamData().GetData() + string(message.GetMatchData().GetData()) + message.GetError().GetMessage(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// record is what some callbacks have seen.
type record struct {
	mu    sync.Mutex
	lines []string
}

func (r *record) add(words ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines, line(words...))
}

func (r *record) all() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.lines)
}

func line(words ...any) string { return fmt.Sprintf("%v", words) }

func (c *Check) awaitLine(r *record, words ...any) {
	c.await(line(words...), func() bool { return slices.Contains(r.all(), line(words...)) })
}
