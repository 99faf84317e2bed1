package round

import (
	"bytes"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
)

const (
	maxPrivateBytes  = 8 << 10
	maxWaitingEvents = 1024
	// updateBytes keeps an update, as base64, within api.MaxMessageBytes. itemOverhead is at least what a snapshot or
	// an event adds to its data.
	updateBytes  = 11 << 10
	itemOverhead = 48
)

// outbox is what waits to go to one player.
type outbox struct {
	waiting   []outgoing
	log       eventLog
	lastInput uint64
	owesAck   bool
}

// outgoing is a snapshot or an event.
type outgoing struct {
	snapshot *api.Snapshot
	event    *api.GameEvent
	size     int
}

func payloadOf(what string, message minigame.Message, limit int) *api.Payload {
	if len(message.Data) > limit {
		panic(fmt.Sprintf("%s of type %d has %d bytes, and the limit is %d", what, message.Type, len(message.Data), limit))
	}
	return &api.Payload{Type: message.Type, Data: bytes.Clone(message.Data)}
}

func (r *Round) emit(audience minigame.Audience, event minigame.Message) {
	r.note("an event of type %d and %d bytes, for %v", event.Type, len(event.Data), audience)
	var payload *api.Payload
	if audience == minigame.ToSpectators() {
		payload = payloadOf("a public event", event, interest.MaxEvent)
		checkWaiting(len(r.publicEvents))
		r.publicEvents = append(r.publicEvents, r.publicLog.add(payload))
	} else {
		payload = payloadOf("an event", event, maxPrivateBytes)
	}
	for i := range r.seats {
		s := &r.seats[i]
		if !s.taken() || !audience.Includes(s.Player) {
			continue
		}
		if numbered := s.outbox.log.add(payload); s.connected() {
			checkWaiting(len(s.outbox.waiting))
			s.outbox.waiting = append(s.outbox.waiting, outgoing{event: numbered, size: sizeOf(numbered)})
		}
	}
}

func checkWaiting(count int) {
	if count >= maxWaitingEvents {
		panic(fmt.Sprintf("more than %d events wait to be sent", maxWaitingEvents))
	}
}

func (r *Round) queueSnapshot(s *seat) {
	if s.connected() {
		for _, page := range r.snapshot(s) {
			s.outbox.waiting = append(s.outbox.waiting, outgoing{snapshot: page, size: min(proto.Size(page)+itemOverhead, updateBytes)})
		}
	}
}

// TakeUpdate returns the next message for a seat, or nil if there is nothing to say.
func (r *Round) TakeUpdate(number int) *api.GameUpdate {
	box := &r.seats[number].outbox
	if !r.seats[number].connected() || len(box.waiting) == 0 && !box.owesAck {
		return nil
	}
	update := &api.GameUpdate{Time: r.now.Milliseconds(), LastInput: box.lastInput}
	taken, size := 0, 0
	for _, next := range box.waiting {
		if size += next.size; size > updateBytes || next.snapshot != nil && taken > 0 {
			break
		}
		if taken++; next.snapshot != nil {
			update.Snapshot = next.snapshot
		} else {
			update.Events = append(update.Events, next.event)
		}
	}
	box.waiting, box.owesAck = slices.Delete(box.waiting, 0, taken), false
	return update
}
