// Package hooks holds Plaza's handlers for Nakama's session events and realtime messages. It is called by module alone.
package hooks

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

// sockets remembers the order in which sockets opened, which Nakama's own list of them does not have.
type sockets struct {
	post   delivery.Post
	mu     sync.Mutex
	opened uint64
	order  map[string]uint64 // by session id
}

// TrackSockets registers the session hook. Session hooks add up, so it displaces none of the studio's.
func TrackSockets(server wiring.Server) (wiring.Sockets, error) {
	s := &sockets{post: server.Post, order: map[string]uint64{}}
	return s, server.Initializer.RegisterEventSessionStart(func(ctx context.Context, logger runtime.Logger, _ *nakama.Event) {
		_ = guard.Run(logger, "session start", func() { s.start(ctx) }) // Run logs a panic.
	})
}

func (s *sockets) start(ctx context.Context) {
	sessionID, _ := ctx.Value(runtime.RUNTIME_CTX_SESSION_ID).(string)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened++
	s.order[sessionID] = s.opened
	// The context ends with the socket, whereas the session's end event can be lost.
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.order, sessionID)
	})
}

func (s *sockets) Find(userID, sessionID string) (delivery.Client, error) {
	clients, err := s.post.Sockets(userID)
	if err != nil {
		return delivery.Client{}, err
	}
	if sessionID != "" {
		clients = slices.DeleteFunc(clients, func(c delivery.Client) bool { return c.SessionID != sessionID })
	}
	if len(clients) == 0 {
		return delivery.Client{}, api.NoSocket.Errorf("this call needs the user to have an open socket")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A socket whose start event has yet to run is the newest of all.
	rank := func(c delivery.Client) uint64 { return cmp.Or(s.order[c.SessionID], math.MaxUint64) }
	return slices.MaxFunc(clients, func(a, b delivery.Client) int { return cmp.Compare(rank(a), rank(b)) }), nil
}
