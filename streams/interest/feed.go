package interest

import (
	"slices"

	"github.com/nakama-plaza/plaza/api"
)

// feed is what has been sent to a stream or to one viewer, and what still waits. It is the baseline of the next frame.
//
// It keeps no copy of the view. The receivers know just the entities that the last tick showed around a cell, as it
// showed them, except for those in the backlog. So the work of a tick follows what changed, and not what is in sight.
type feed struct {
	// around is blind for the empty view.
	around cellKey
	// backlog is sorted by id.
	backlog []slot
	// queue holds game events, in the order of emission.
	queue []queued
	// debt is the bytes sent over budget and not yet made up for.
	debt int
}

// slot is an entity that the receivers know, or are yet to be told of.
type slot struct {
	entity *entity
	// sent is what the receivers know. Until known is set, only its id counts.
	sent  record
	known bool
	// want is what they should know, as of the last plan. It is nil for an entity that should go.
	want *record
	// The ticks since which a change and a move have waited, or 0. A change is a spawn, an update or a despawn.
	changeWaits, moveWaits uint32
}

type event struct {
	message *api.Event
	source  *entity
	serial  uint64
	size    int
}

// queued is a game event that may go once every change that has waited since tick after, or longer, has gone.
// While after is 0 it may not go at all.
type queued struct {
	*event
	after uint32
}

func (f *feed) clear() {
	f.forgetView()
	f.queue, f.debt = emptied(f.queue), 0
}

func (f *feed) forgetView() { f.around, f.backlog = blind, emptied(f.backlog) }

func (f *feed) copy(from *feed) {
	f.around, f.backlog = from.around, append(f.backlog, from.backlog...)
	f.queue, f.debt = append(f.queue, from.queue...), from.debt
}

// slotFor returns what the receivers know of an entity that is not in the backlog.
func (f *feed) slotFor(e *entity) slot {
	shown, shownIn := e.shown()
	return slot{entity: e, sent: *shown, known: f.around.sees(shownIn)}
}

// waits reports whether the feed has something left to send, or to pay for.
func (f *feed) waits() bool { return len(f.backlog)+len(f.queue)+f.debt > 0 }

// holdEvents makes a viewer's events wait for release again, since the view that they must follow is now another.
func (f *feed) holdEvents() {
	for i := range f.queue {
		f.queue[i].after = 0
	}
}

// release lets a viewer's events go once its channel has sent them. Only then does the channel's view, which is what
// the viewer is sent, hold every change made before them.
func (f *feed) release(channel *feed, tick uint32) {
	for i := range f.queue {
		q := &f.queue[i]
		if len(channel.queue) > 0 && q.serial >= channel.queue[0].serial {
			return
		}
		if q.after == 0 {
			q.after = tick
		}
	}
}

// sameQueue reports whether, after the first skip events, this feed waits to send just what the other does.
func (f *feed) sameQueue(skip int, other *feed) bool {
	return slices.EqualFunc(f.queue[skip:], other.queue, func(a, b queued) bool { return a.event == b.event })
}

func (f *feed) spend(size, budget int) { f.debt = max(0, f.debt+size-budget) }

// commit records a plan as sent to those around a cell.
func (f *feed) commit(p *plan, around cellKey) {
	for _, change := range p.changes {
		s := &p.slots[change.slot]
		s.changeWaits = 0
		switch {
		case s.want == nil:
			s.known = false
		case s.known:
			s.sent.profile = s.want.profile
		default:
			s.sent, s.known = *s.want, true
		}
	}
	for _, move := range p.moves {
		s := &p.slots[move.slot]
		s.sent.motion, s.sent.moves, s.sent.jumps, s.moveWaits = s.want.motion, s.want.moves, s.want.jumps, 0
	}
	f.around, f.backlog, f.queue = around, emptied(f.backlog), slices.Delete(f.queue, 0, p.sentEvents)
	for i := range p.slots {
		if s := &p.slots[i]; s.lags(around) {
			f.backlog = append(slices.Grow(f.backlog, max(0, usualCrowd-len(f.backlog))), *s)
		}
	}
}

// lags reports whether the receivers know other than the truth around a cell, or have yet to be told of the entity.
func (s *slot) lags(around cellKey) bool {
	if !s.known {
		return s.want != nil
	}
	return !around.sees(s.entity.filedIn) || s.sent.moves != s.entity.moves || s.sent.profile != s.entity.profile
}
