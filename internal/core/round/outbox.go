package round

import (
	"bytes"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	maxPrivateBytes  = 8 << 10
	maxWaitingEvents = 1024
	maxLogEvents     = 256
	maxLogBytes      = 256 << 10
	// updateBytes keeps an update, as base64, within api.MaxMessageBytes. itemOverhead is at least what a snapshot or
	// an event adds to its data.
	updateBytes  = 11 << 10
	itemOverhead = 48
)

func payloadOf(what string, message minigame.Message, limit int) *api.Payload {
	if len(message.Data) > limit {
		panic(fmt.Sprintf("%s of type %d has %d bytes, and the limit is %d", what, message.Type, len(message.Data), limit))
	}
	return &api.Payload{Type: message.Type, Data: bytes.Clone(message.Data)}
}

// outbox is what waits to go to one player, or to the spectators, and what they have fetched.
type outbox struct {
	waiting []outgoing
	log     eventLog
	fetched catchUp
}

// outgoing is a page of a snapshot, or an event.
type outgoing struct {
	snapshot *api.Snapshot
	event    *api.GameEvent
	size     int
}

// addEvent numbers an event. For someone who is away, it is only logged.
func (o *outbox) addEvent(payload *api.Payload, present bool) {
	if event := o.log.add(payload); present {
		if len(o.waiting) >= maxWaitingEvents {
			panic(fmt.Sprintf("more than %d events wait to be sent", maxWaitingEvents))
		}
		o.waiting = append(o.waiting, outgoing{event: event, size: sizeOf(event)})
	}
}

func (o *outbox) addSnapshot(pages []*api.Snapshot) {
	for _, page := range pages {
		o.waiting = append(o.waiting, outgoing{snapshot: page, size: min(proto.Size(page)+itemOverhead, updateBytes)})
	}
}

// resume starts a socket off with the events since what it has fetched. It returns false if it needs a snapshot.
func (o *outbox) resume(sessionID string) bool {
	missed, kept := o.log.since(o.fetched.upTo)
	kept = kept && sessionID != "" && sessionID == o.fetched.sessionID
	o.waiting, o.fetched.sessionID = nil, ""
	for i := 0; kept && i < len(missed); i++ {
		o.waiting = append(o.waiting, outgoing{event: missed[i], size: sizeOf(missed[i])})
	}
	return kept
}

// fill moves as much into an update as fits.
func (o *outbox) fill(update *api.GameUpdate) {
	taken, size := 0, 0
	for _, next := range o.waiting {
		if size += next.size; size > updateBytes || next.snapshot != nil && taken > 0 {
			break
		}
		if taken++; next.snapshot != nil {
			update.Snapshot = next.snapshot
		} else {
			update.Events = append(update.Events, next.event)
		}
	}
	o.waiting = slices.Delete(o.waiting, 0, taken)
}

// takeEvents empties an outbox that has no snapshots.
func (o *outbox) takeEvents() (events []*api.GameEvent) {
	for _, next := range o.waiting {
		events = append(events, next.event)
	}
	o.waiting = nil
	return events
}

// eventLog numbers the events of one recipient, and keeps the latest.
type eventLog struct {
	last   uint64
	events []*api.GameEvent
	bytes  int
}

func sizeOf(event *api.GameEvent) int { return len(event.GetPayload().GetData()) + itemOverhead }

func (l *eventLog) add(payload *api.Payload) *api.GameEvent {
	l.last++
	event := &api.GameEvent{Number: l.last, Payload: payload}
	l.events, l.bytes = append(l.events, event), l.bytes+sizeOf(event)
	for len(l.events) > maxLogEvents || l.bytes > maxLogBytes {
		l.bytes -= sizeOf(l.events[0])
		l.events[0], l.events = nil, l.events[1:]
	}
	return event
}

// cut uses up a number, so that no earlier view can be brought up to date with events alone.
func (l *eventLog) cut() { *l = eventLog{last: l.last + 1} }

// since returns the events after a number, if the log still has them all.
func (l *eventLog) since(number uint64) ([]*api.GameEvent, bool) {
	if number > l.last || l.last-number > uint64(len(l.events)) {
		return nil, false
	}
	return l.events[uint64(len(l.events))-(l.last-number):], true
}
