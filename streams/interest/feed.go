package interest

import (
	"slices"

	"github.com/nakama-plaza/plaza/api"
)

// feed is what has been sent to a stream or to one viewer, and what still waits. It is the baseline of the next frame.
type feed struct {
	// slots are sorted by id.
	slots []slot
	// queue holds game events, in the order of emission.
	queue []queued
	// debt is the bytes sent over budget and not yet made up for.
	debt int
}

// slot is an entity that the receivers know, or are yet to be told of.
type slot struct {
	// sent is what the receivers know. Until known is set, only its id is.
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
	f.slots, f.queue, f.debt = emptied(f.slots), emptied(f.queue), 0
}

func (f *feed) copy(from *feed) {
	f.slots, f.queue, f.debt = append(f.slots, from.slots...), append(f.queue, from.queue...), from.debt
}

// holdEvents makes a viewer's events wait for release again, since the view that they must follow is now another.
func (f *feed) holdEvents() {
	for i := range f.queue {
		f.queue[i].after = 0
	}
}

// view appends the records that a viewer needs in order to be level with this feed. An entity that the feed has yet to
// spawn is included, so that the viewer does not lose one that it has; the view is then not settled.
func (f *feed) view(records []*record) (_ []*record, settled bool) {
	settled = true
	for i := range f.slots {
		if s := &f.slots[i]; s.known {
			records = append(records, &s.sent)
		} else {
			records, settled = append(records, s.want), false
		}
	}
	return records, settled
}

// pinSources adds the sources of waiting events, so that no event outlives its entity in a view.
func (f *feed) pinSources(records []*record) []*record {
	for _, q := range f.queue {
		records = insertRecord(records, &q.source.record)
	}
	return records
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

// commit records a plan as sent.
func (f *feed) commit(p *plan) {
	despawned := false
	for _, change := range p.changes {
		s := &f.slots[change.slot]
		s.changeWaits = 0
		switch {
		case s.want == nil:
			s.known, despawned = false, true
		case s.known:
			s.sent.profile = s.want.profile
		default:
			s.sent, s.known = *s.want, true
		}
	}
	for _, move := range p.moves {
		s := &f.slots[move.slot]
		s.sent.motion, s.sent.moves, s.sent.jumps, s.moveWaits = s.want.motion, s.want.moves, s.want.jumps, 0
	}
	if despawned {
		f.slots = slices.DeleteFunc(f.slots, func(s slot) bool { return !s.known && s.want == nil })
	}
	f.queue = slices.Delete(f.queue, 0, p.sentEvents)
}
