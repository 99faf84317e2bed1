// Package match adapts Nakama's match callbacks for both kinds of Plaza match. It keeps the roster, limits inputs,
// answers bad ones, and recovers from panics, so that a Handler has only its own rules to follow.
package match

import (
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
)

// Handler is one match. All but Close run on the match's goroutine, and must not wait for anything.
type Handler interface {
	// Open is called once, first. It returns the tick rate and the label.
	Open(now time.Duration, m *Match) (rate int, label string)
	// Admit lets a socket in, or says why not.
	Admit(now time.Duration, client model.Client) error
	// Depart reports that an admitted socket has left or dropped.
	Depart(now time.Duration, client model.Client, dropped bool)
	// Receive takes a message from an admitted socket. An error goes back to the sender.
	Receive(now time.Duration, input Input) error
	// Tick follows the messages of each tick. It returns false to end the match.
	Tick(now time.Duration) bool
	// Wake is called for a signal, between ticks.
	Wake(now time.Duration)
	// Freeze comes before Close when the server shuts down.
	Freeze(now time.Duration)
	// Close frees what the match holds and tells its players. It may be called from any goroutine, more than once.
	Close(cause *api.Error)
	// String is what the console shows. It must hold no secrets.
	String() string
}

// Input is a message from a member.
type Input struct {
	From model.Client
	Op   int64
	Data []byte
	// At is when the server received it.
	At time.Duration
}

// Match is the Nakama side of one match.
type Match struct {
	// ID is the match id.
	ID string

	kind       *Kind
	handler    Handler
	log        runtime.Logger
	dispatcher runtime.MatchDispatcher
	members    map[string]*member // by session id
	sweptAt    time.Duration
}

// String is what the console shows as the match's state.
func (m *Match) String() (state string) {
	_ = guard.Run(m.log, "String", func() { state = m.handler.String() }) // Run logs a panic.
	return state
}

// SetLabel changes the match's label, which any client can read.
func (m *Match) SetLabel(label string) {
	if err := m.dispatcher.MatchLabelUpdate(label); err != nil {
		m.log.Warn("plaza: could not set the label: %v", err)
	}
}

// guarded runs a callback, and returns the state for Nakama. That is nil, which ends the match, if the callback
// returns false or panics.
func (m *Match) guarded(name string, dispatcher runtime.MatchDispatcher, callback func() bool) any {
	m.dispatcher = dispatcher
	alive := false
	if guard.Run(m.log, m.kind.Name+" "+name, func() { alive = callback() }) != nil {
		m.close(api.Internal.Errorf("the match failed; the server's log has the cause"))
	}
	if !alive {
		return nil
	}
	return m
}

func (m *Match) close(cause *api.Error) {
	if m.handler != nil {
		_ = guard.Run(m.log, m.kind.Name+" Close", func() { m.handler.Close(cause) }) // Run logs a panic.
	}
}
