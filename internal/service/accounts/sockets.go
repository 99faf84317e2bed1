package accounts

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const (
	// closeDelay lets the last words out, since Nakama drops what is queued for a socket when it closes that.
	closeDelay = time.Second
	// The cause of a close is kept for causeKeptFor, and for at most maxCauses sockets.
	causeKeptFor = 10 * time.Minute
	maxCauses    = 50_000
)

// Sockets closes sockets, and can say later why one has closed.
type Sockets struct {
	post   delivery.Post
	single bool

	mu     sync.Mutex
	causes map[socketID]closure
}

type socketID struct{ userID, sessionID string }

type closure struct {
	cause *api.Error
	until time.Duration
}

// NewSockets takes whether Nakama has session.single_socket on.
func NewSockets(post delivery.Post, single bool) *Sockets {
	return &Sockets{post: post, single: single, causes: map[socketID]closure{}}
}

// Close tells each of a user's sockets a cause, waits a moment, and closes it. It returns how many there were.
func (s *Sockets) Close(ctx context.Context, userID string, cause *api.Error) int {
	clients := s.post.Sockets(userID)
	notice := wire.JSON(map[string]any{"notices": []map[string]string{{"type": string(cause.Token), "text": cause.Message}}})
	var closing sync.WaitGroup
	for _, client := range clients {
		s.remember(client, cause)
		s.post.Notify(client, string(notice), false)
		closing.Go(func() {
			select {
			case <-time.After(closeDelay):
			case <-ctx.Done():
			}
			_ = guard.Run(s.post.Log, "closing a socket", func() { // Run logs a panic.
				_ = s.post.Nakama.SessionDisconnect(context.WithoutCancel(ctx), client.SessionID) // It fails only for a malformed id.
			})
		})
	}
	closing.Wait()
	return len(clients)
}

func (s *Sockets) remember(client model.Client, cause *api.Error) {
	if cause == errBanned || cause == errDeleted { // The database knows, and a ban can be lifted.
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now := clock.Now()
	if maps.DeleteFunc(s.causes, func(_ socketID, c closure) bool { return now > c.until }); len(s.causes) < maxCauses {
		s.causes[socketID{client.UserID, client.SessionID}] = closure{cause, now + causeKeptFor}
	}
}

// Cause returns why Plaza has closed a socket, or is about to, or nil.
func (s *Sockets) Cause(userID, sessionID string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c, closed := s.causes[socketID{userID, sessionID}]; closed && clock.Now() <= c.until {
		return c.cause
	}
	return nil
}

// Single reports whether opening a socket closes the user's others.
func (s *Sockets) Single() bool { return s.single }

// Displaced returns an error if a new socket, in place of a previous one, would throw another device out.
func (s *Sockets) Displaced(userID, previous string) error {
	if s.single && slices.ContainsFunc(s.post.Sockets(userID), func(c model.Client) bool { return c.SessionID != previous }) {
		return api.TakenOver.Errorf("this account is connected from another device")
	}
	return nil
}
