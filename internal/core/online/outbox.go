package online

import (
	"cmp"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
)

// A socket that has had no message for calmAfter is told of a change at once. Any other waits gatherFor from the
// first change, so that those which follow share its message.
const (
	calmAfter = time.Second
	gatherFor = 240 * time.Millisecond
)

// Outgoing is one message for stream 110.
type Outgoing struct {
	To   model.Client
	Data string
	// First marks a socket's first message.
	First bool
}

// outbox decides when each socket is told its news.
type outbox struct {
	// due are the sockets with something to be told.
	due []*socket
}

func (o *outbox) schedule(now time.Duration, s *socket) {
	if s.isDue {
		return
	}
	s.isDue, s.dueAt, o.due = true, now, append(o.due, s)
	if s.spoken && now-s.sentAt < calmAfter {
		s.dueAt += gatherFor
	}
}

func (o *outbox) flush(now time.Duration, seenBy sight) (out []Outgoing) {
	o.due = slices.DeleteFunc(o.due, func(s *socket) bool {
		if !s.closed && now >= s.dueAt {
			if message, ok := s.nextMessage(now, seenBy); ok {
				out = append(out, message)
			}
			s.isDue, s.dueAt = len(s.changed)+len(s.messages) > 0, now+gatherFor
		}
		return s.closed || !s.isDue
	})
	// Links are kept in maps, whose order must not reach the output.
	slices.SortFunc(out, func(a, b Outgoing) int { return cmp.Compare(a.To.SessionID, b.To.SessionID) })
	return out
}
