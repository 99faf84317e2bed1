// Package wiring holds what module hands to the packages below it. Their constructors take these types, so that only
// Plaza can call them and they are no part of its public API.
package wiring

import (
	"context"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Server is Nakama during start-up.
type Server struct {
	delivery.Post
	Initializer runtime.Initializer
}

// Settings are checked and complete. The callbacks do not panic, and each may be nil.
type Settings struct {
	Layout *layout.Layout
	Games  []minigame.Definition

	ConnectGrace, RejoinGrace, AdmissionPeriod time.Duration
	// ByteBudget is in bytes a second on the wire.
	ByteBudget int
	InputLimit ratelimit.Limit

	LoadLook  func(ctx context.Context, userID string) ([]byte, error)
	CheckMove space.MoveCheck
	Hears     func(listenerID, speakerID string) bool
}

// World is what RPCs, hooks and server code can ask of the spaces and games. Errors of type *api.Error are for the
// client to read.
type World interface {
	// Enter reserves a place in a space. An empty name means the first.
	Enter(ctx context.Context, userID, space string) (Entry, error)
	// PlayAt reserves a seat at a station.
	PlayAt(ctx context.Context, userID, station string) (Seat, error)
	// PlayIn reserves a seat in a running game.
	PlayIn(ctx context.Context, userID, matchID string) (Seat, error)
	// Leave gives up a seat, and reports whether there was one.
	Leave(userID string) bool
	Watch(client delivery.Client, matchID string) error
	Unwatch(client delivery.Client, matchID string)
	// Owns reports whether a match is Plaza's.
	Owns(matchID string) bool
	// Space returns nil if there is none of that name.
	Space(name string) space.Space
}

// Entry is a reserved place in a space.
type Entry struct{ MatchID, Space, LayoutHash string }

// Seat is a reserved seat in a game.
type Seat struct {
	MatchID, GameID string
	Seat, Team      int
}

// Sockets finds the socket that an RPC is about.
type Sockets interface {
	// Find returns the user's socket with this session id, or their newest if the id is empty.
	Find(userID, sessionID string) (delivery.Client, error)
}
