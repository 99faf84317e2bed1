package online

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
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

type payload struct {
	seatNews
	Friends  []json.RawMessage `json:"friends,omitzero"`
	Messages []json.RawMessage `json:"messages,omitempty"`
	// More means that the first list of friends goes on in the next message.
	More bool `json:"more,omitempty"`
}

// socket remembers what one client has been told, so that it is told only differences.
type socket struct {
	user   *user
	client model.Client
	closed bool
	// told has the friends whom the client believes to be online.
	told map[string]*entry
	// changed has the friends to look at again, each with the time of its change, in case that is a last_seen.
	changed  map[string]int64
	messages []json.RawMessage
	seatNews seatNews
	// listing is set until the first list of friends has been sent whole.
	listing, spoken, isDue bool
	sentAt, dueAt          time.Duration
}

func newSocket(u *user, client model.Client) *socket {
	return &socket{user: u, client: client, told: map[string]*entry{}, changed: map[string]int64{}, listing: true}
}

func (s *socket) is(client model.Client) bool { return s.client.SessionID == client.SessionID }

// greet starts a socket's first list, once its user is loaded.
func (c *Core) greet(now time.Duration, s *socket) {
	if s.user.loaded {
		for friend := range s.user.friends {
			s.changed[friend.id] = 0
		}
		for _, id := range s.user.follows {
			if c.followed[id].elsewhere != nil {
				s.changed[id] = 0
			}
		}
		c.schedule(now, s)
	}
}

// mark has a viewer's sockets look again at a user. What the viewer may see is decided when that happens.
func (c *Core) mark(now time.Duration, viewer *user, userID string) {
	if !viewer.loaded {
		return
	}
	shown := c.shown(userID)
	for _, s := range viewer.sockets {
		// A change that the client cannot see must not show in the timing of what it can.
		if told := s.told[userID]; shown == nil && told == nil || shown != nil && told != nil && shown.facts == told.facts && c.linked(viewer, userID) {
			continue
		}
		s.changed[userID] = c.unix(now)
		c.schedule(now, s)
	}
}

func (c *Core) schedule(now time.Duration, s *socket) {
	if s.isDue {
		return
	}
	s.isDue, s.dueAt, c.due = true, now, append(c.due, s)
	if s.spoken && now-s.sentAt < calmAfter {
		s.dueAt += gatherFor
	}
}

func (c *Core) flush(now time.Duration) (out []Outgoing) {
	c.due = slices.DeleteFunc(c.due, func(s *socket) bool {
		if !s.closed && now >= s.dueAt {
			if message, ok := c.nextMessage(now, s); ok {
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

// nextMessage takes as much as fits one message. Private messages can have half of it.
func (c *Core) nextMessage(now time.Duration, s *socket) (Outgoing, bool) {
	p := payload{seatNews: s.seatNews}
	var page wire.Page
	if s.seatNews = (seatNews{}); !p.empty() {
		page.Add(wire.JSON(p))
	}
	for len(s.messages) > 0 && !page.HalfFull() && page.Add(s.messages[0]) {
		p.Messages, s.messages = append(p.Messages, s.messages[0]), s.messages[1:]
	}
	if s.listing && s.user.loaded {
		p.Friends = []json.RawMessage{}
	}
	for _, id := range slices.Sorted(maps.Keys(s.changed)) {
		current, news := c.newsOf(s, id)
		if news != nil {
			if !page.Add(news) {
				break
			}
			p.Friends = append(p.Friends, news)
		}
		if delete(s.changed, id); current == nil {
			delete(s.told, id)
		} else {
			s.told[id] = current
		}
	}
	if p.Friends == nil && p.Messages == nil && p.empty() {
		return Outgoing{}, false
	}
	p.More = s.listing && len(s.changed) > 0
	message := Outgoing{To: s.client, Data: string(wire.JSON(p)), First: !s.spoken}
	s.listing, s.spoken, s.sentAt = p.More || !s.user.loaded, true, now
	return message, true
}

// newsOf returns what a socket should believe of a user, and what to tell it, which is nil if it knows.
func (c *Core) newsOf(s *socket, id string) (current *entry, news json.RawMessage) {
	current = c.seenBy(s.user, id)
	switch told := s.told[id]; {
	case current == nil && told != nil:
		return nil, Offline(id, told.name, s.changed[id])
	case current != nil && (told == nil || told.facts != current.facts):
		return current, current.json
	}
	return current, nil
}
