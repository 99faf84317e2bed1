// Package places runs spaces on Nakama: a goroutine for each space, and as many matches as its players need.
package places

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/pace"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Config describes a Host.
type Config struct {
	Layout      *layout.Layout
	Directory   *seats.Directory
	Rooms       *rooms.Book
	Post        delivery.Post
	FrameBytes  int
	Matches     match.Kind
	Pace        *pace.Governor
	RejoinGrace time.Duration
	// Rules are by the name of the space.
	Rules  map[string]space.Rules
	Filter *chat.Filter
	Hears  func(listenerID, speakerID string) bool
	// Lease takes an instance for this world.
	Lease func(ctx context.Context, id space.ID, lost func()) (release func(), err error)
	// AwaitFriends waits until a user's friends and blocks are cached.
	AwaitFriends func(ctx context.Context, userID string) error
}

// Host runs the spaces of a layout.
type Host struct {
	// ctx ends with the server.
	ctx            context.Context
	config         Config
	directory      *seats.Directory
	book           *rooms.Book
	kind           match.Kind
	rules          map[string]*rules
	speech, emotes *ratelimit.Keyed
	// events has the calls to the studio, by user id.
	events guard.Lanes
	// standing counts the spaces that are not instances.
	standing int

	mu     sync.Mutex
	spaces map[space.ID]*Space
	rooms  map[rooms.ID]*room
}

// Start registers the space match, opens the spaces that have no instances, and runs them until ctx ends.
func Start(ctx context.Context, config Config) (*Host, error) {
	h := &Host{
		ctx: ctx, config: config, directory: config.Directory, book: config.Rooms, rules: map[string]*rules{},
		spaces: map[space.ID]*Space{}, rooms: map[rooms.ID]*room{},
		speech: ratelimit.NewKeyed(speechLimit), emotes: ratelimit.NewKeyed(emoteLimit),
	}
	h.kind = config.Matches
	for _, plan := range config.Layout.Spaces {
		if h.rules[plan.Name] = newRules(plan.Name, config.Rules[plan.Name], config.Post.Log); plan.Instanced {
			continue
		}
		if _, err := h.Hold(ctx, space.ID{Name: plan.Name}); err != nil {
			return nil, fmt.Errorf("space %q: %w", plan.Name, err)
		}
		h.standing++
	}
	return h, nil
}

func (h *Host) newSpace(id space.ID) (_ *Space, err error) {
	s := &Space{
		host: h, id: id, layout: h.config.Layout.Space(id.Name), rules: h.rules[id.Name], post: h.config.Post,
		wake: guard.NewWake(), done: make(chan struct{}),
	}
	config := avatars.Config{
		Layout: s.layout, Instance: id.Instance, Epoch: match.NewEpoch(), FrameBytes: h.config.FrameBytes,
		RejoinGrace: h.config.RejoinGrace.Milliseconds(), Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())), Hears: h.config.Hears,
	}
	s.connect(&config)
	s.sim, err = avatars.New(config, output{s.post, config.Epoch, map[uint32]int{}})
	return s, err
}

// Location is where a user's avatar is.
type Location struct {
	*avatars.Whereabouts
	Space space.ID
	// Present is false while the player is away.
	Present bool
}

// Locate finds a user's avatar, or returns nil. It waits, so only RPCs may call it.
func (h *Host) Locate(ctx context.Context, userID string) (*Location, error) {
	id, present := h.book.SpaceOf(userID)
	s := h.Space(id)
	if s == nil {
		return nil, nil
	}
	found, err := ask(ctx, s, func(sim *avatars.Sim, now int64) *avatars.Whereabouts { return sim.Locate(now, userID) })
	if found == nil {
		return nil, err
	}
	return &Location{Whereabouts: found, Space: id, Present: present}, nil
}

// EachAvatar visits the own place of every player who is in a space or away from one. It waits for each space.
func (h *Host) EachAvatar(ctx context.Context, visit func(where space.ID, userID string, at interest.Motion)) error {
	h.mu.Lock()
	spaces := slices.Collect(maps.Values(h.spaces))
	h.mu.Unlock()
	for _, s := range spaces {
		places, err := ask(ctx, s, (*avatars.Sim).Places)
		if err != nil {
			return err
		}
		for userID, at := range places {
			visit(s.id, userID, at)
		}
	}
	return nil
}

// Enter reserves a place in a space that is held, and returns the id of the match to join.
func (h *Host) Enter(ctx context.Context, userID string, s *Space, arrival rooms.Arrival) (string, error) {
	// An avatar that is here already does not arrive again, and its socket may well be in the match.
	if beside := arrival.Beside; beside != nil {
		if err := s.offer(func(sim *avatars.Sim, now int64) { sim.TeleportBeside(now, userID, *beside) }); err != nil {
			return "", err
		}
	}
	r := h.reserve(userID, s, arrival)
	return r.launch.MatchID(ctx, h.kind, r)
}

func (h *Host) reserve(userID string, s *Space, arrival rooms.Arrival) *room {
	h.mu.Lock()
	defer h.mu.Unlock()
	id := h.book.Enter(clock.Now(), userID, s.id, arrival)
	if h.rooms[id] == nil {
		s.holds++
		h.rooms[id] = &room{host: h, space: s, id: id, visits: map[string]rooms.Visit{}, lastLine: map[string]chan struct{}{}}
	}
	return h.rooms[id]
}

func (h *Host) closeRoom(id rooms.ID) []rooms.Visit {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.rooms[id]; r != nil {
		r.space.holds--
		delete(h.rooms, id)
	}
	return h.book.Close(clock.Now(), id)
}

// Owns reports whether a match is a space match.
func (h *Host) Owns(matchID string) bool { return h.kind.Running(matchID) != nil }

// Private reports whether a match serves an instance.
func (h *Host) Private(matchID string) bool {
	r, ok := h.kind.Running(matchID).(*room)
	return ok && r.space.id.Instance != ""
}
