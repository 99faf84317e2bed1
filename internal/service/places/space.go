package places

import (
	"context"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/sealed"
	"github.com/nakama-plaza/plaza/matches/space"
)

// inboxSize bounds the commands that wait for one tick. It is large enough for server code to fill a space at start-up.
const inboxSize = 1 << 17

// askTimeout is long enough for any tick that is not stuck.
const askTimeout = 2 * time.Second

var errBusy = api.Unavailable.Errorf("the space is too busy; try again")

// Space is a running space. One goroutine owns its Sim, and all others reach that through the inbox.
type Space struct {
	sealed.Mark
	host   *Host
	id     space.ID
	layout *layout.Space
	rules  *rules
	post   delivery.Post
	sim    *avatars.Sim

	opening  sync.Once
	openErr  error
	endLease func()
	// holds counts what keeps an empty instance open: its rooms, and callers. The host's lock guards it.
	holds int
	done  chan struct{}

	mu    sync.Mutex
	inbox []command
	// wake makes the goroutine empty the inbox before its next tick.
	wake guard.Wake
}

// command runs on the space's goroutine. now is server time in milliseconds.
type command func(sim *avatars.Sim, now int64)

// offer queues a command, unless the inbox is full.
func (s *Space) offer(c command) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.inbox) >= inboxSize {
		return errBusy
	}
	s.queue(c)
	return nil
}

func (s *Space) queue(c command) {
	select {
	case <-s.done:
	default:
		s.inbox = append(s.inbox, c)
	}
}

// insist queues a command that must not be lost. There is at most one such for each visit or game.
func (s *Space) insist(c command) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue(c)
}

func (s *Space) run(ctx context.Context) {
	ticker := newMetronome()
	defer ticker.Stop()
	name := "space " + s.layout.Name
	var batch []command
	skipped := 0
	for {
		tick := false
		select {
		case <-ctx.Done():
			return
		case <-s.done:
			return
		case <-s.wake:
		case <-ticker.C:
			ticker.rewind()
			skipped = (skipped + 1) % s.host.config.Pace.Stride()
			tick = skipped == 0
		}
		s.mu.Lock()
		batch, s.inbox = s.inbox, batch[:0]
		s.mu.Unlock()
		began := clock.Now()
		now := began.Milliseconds()
		// Run logs a panic, which costs only the command or the tick that it was in.
		for _, c := range batch {
			_ = guard.Run(s.post.Log, name, func() { c(s.sim, now) })
		}
		clear(batch)
		if tick {
			_ = guard.Run(s.post.Log, name, func() { s.sim.Tick(now) })
			if !s.sim.Empty() {
				s.post.Stats.SpaceTick.Since(began)
			} else if s.id.Instance != "" {
				s.host.closeIfUnused(s)
			}
		}
	}
}

// ask reads from a space's Sim. It waits for the space's goroutine, so no tick may call it. An instance that has
// closed has nothing.
func ask[T any](ctx context.Context, s *Space, read func(sim *avatars.Sim, now int64) T) (none T, _ error) {
	answer := make(chan T, 1)
	if err := s.offer(func(sim *avatars.Sim, now int64) { answer <- read(sim, now) }); err != nil {
		return none, err
	}
	s.wake.Signal()
	select {
	case found := <-answer:
		return found, nil
	case <-s.done:
		return none, nil
	case <-ctx.Done():
	case <-time.After(askTimeout):
	}
	return none, errBusy
}

// output delivers a Sim's messages.
type output struct {
	delivery.Post
	epoch uint32
	// members counts those on each cell's stream.
	members map[uint32]int
}

func (o output) Subscribe(c model.Client, cell uint32) {
	o.members[cell]++
	o.CellStream(o.epoch, cell).Join(c)
}

func (o output) Unsubscribe(c model.Client, cell uint32) {
	if o.members[cell]--; o.members[cell] == 0 {
		delete(o.members, cell)
	}
	o.CellStream(o.epoch, cell).Leave(c)
}

func (o output) Broadcast(cell uint32, frame []byte) {
	o.CellStream(o.epoch, cell).Broadcast(o.members[cell], frame)
}
func (o output) Send(to []model.Client, frame []byte) { o.CellStream(o.epoch, 0).Send(to, frame) }
