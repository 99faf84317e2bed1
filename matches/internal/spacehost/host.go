// Package spacehost runs spaces on Nakama: a goroutine for each space, and as many matches as its players need.
package spacehost

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/internal/avatars"
	"github.com/nakama-plaza/plaza/matches/internal/match"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Config describes a Host.
type Config struct {
	Layout      *layout.Layout
	Directory   *seats.Directory
	Post        delivery.Post
	FrameBytes  int
	InputLimit  ratelimit.Limit
	RejoinGrace time.Duration
	// CheckMove, Hears and Filter may be nil.
	Filter    *chat.Filter
	CheckMove space.MoveCheck
	Hears     func(listenerID, speakerID string) bool
}

// Host runs the spaces of a layout.
type Host struct {
	directory      *seats.Directory
	kind           *match.Kind
	spaces         map[string]*Space
	speech, emotes *ratelimit.Keyed
	filter         *chat.Filter

	mu    sync.Mutex
	rooms map[seats.RoomID]*room
}

// Start registers the space match, and runs the spaces until ctx ends.
func Start(ctx context.Context, config Config, initializer runtime.Initializer) (*Host, error) {
	h := &Host{
		directory: config.Directory, spaces: map[string]*Space{}, rooms: map[seats.RoomID]*room{},
		speech: ratelimit.NewKeyed(speechLimit), emotes: ratelimit.NewKeyed(emoteLimit), filter: config.Filter,
	}
	h.kind = &match.Kind{Name: "plaza_space", Post: config.Post, InputLimit: config.InputLimit}
	for _, plan := range config.Layout.Spaces {
		epoch := match.NewEpoch()
		sim, err := avatars.New(avatars.Config{
			Layout: plan, Epoch: epoch, FrameBytes: config.FrameBytes, RejoinGrace: config.RejoinGrace.Milliseconds(),
			Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())), CheckMove: config.CheckMove, Hears: config.Hears,
		}, output{config.Post, epoch})
		if err != nil {
			return nil, fmt.Errorf("space %q: %w", plan.Name, err)
		}
		s := &Space{layout: plan, post: config.Post, sim: sim, ownCheck: config.CheckMove != nil, wake: guard.NewWake()}
		h.spaces[plan.Name] = s
		go s.run(ctx)
	}
	return h, h.kind.Register(initializer)
}

// Space returns a space, or nil.
func (h *Host) Space(name string) *Space { return h.spaces[name] }

// Location is where a user's avatar is.
type Location struct {
	*avatars.Whereabouts
	Space string
	// Present is false while the player is away.
	Present bool
}

// Locate finds a user's avatar, or returns nil. It waits, so only RPCs may call it.
func (h *Host) Locate(ctx context.Context, userID string) (*Location, error) {
	name, present := h.directory.SpaceOf(userID)
	if name == "" {
		return nil, nil
	}
	found, err := ask(ctx, h.spaces[name], func(sim *avatars.Sim, now int64) *avatars.Whereabouts { return sim.Locate(now, userID) })
	if found == nil {
		return nil, err
	}
	return &Location{Whereabouts: found, Space: name, Present: present}, nil
}

// EachAvatar visits the own place of every player who is in a space or away from one. It waits for each space.
func (h *Host) EachAvatar(ctx context.Context, visit func(space, userID string, at interest.Motion)) error {
	for name, s := range h.spaces {
		places, err := ask(ctx, s, (*avatars.Sim).Places)
		if err != nil {
			return err
		}
		for userID, at := range places {
			visit(name, userID, at)
		}
	}
	return nil
}

// Enter reserves a place in a space, and returns the id of the match to join.
func (h *Host) Enter(ctx context.Context, userID string, s *Space, arrival seats.Arrival) (string, error) {
	// An avatar that is here already does not arrive again, and its socket may well be in the match.
	if beside := arrival.Beside; beside != nil {
		if err := s.offer(func(sim *avatars.Sim, now int64) { sim.TeleportBeside(now, userID, *beside) }); err != nil {
			return "", err
		}
	}
	r := h.reserve(userID, s, arrival)
	return r.launch.MatchID(ctx, h.kind, r)
}

func (h *Host) reserve(userID string, s *Space, arrival seats.Arrival) *room {
	h.mu.Lock()
	defer h.mu.Unlock()
	id := h.directory.Enter(clock.Now(), userID, s.layout.Name, arrival)
	if h.rooms[id] == nil {
		h.rooms[id] = &room{host: h, space: s, id: id, visits: map[string]seats.Visit{}, lastLine: map[string]chan struct{}{}}
	}
	return h.rooms[id]
}

func (h *Host) closeRoom(id seats.RoomID) []seats.Visit {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.rooms, id)
	return h.directory.CloseRoom(clock.Now(), id)
}

// Owns reports whether a match is a space match.
func (h *Host) Owns(matchID string) bool { return h.kind.Running(matchID) != nil }
