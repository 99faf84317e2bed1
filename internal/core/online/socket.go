package online

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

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
		c.outbox.schedule(now, s)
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
		c.outbox.schedule(now, s)
	}
}

// sight returns what a viewer should believe of a user, which is nil for offline.
type sight func(viewer *user, userID string) *entry

// nextMessage takes as much as fits one message. Private messages can have half of it.
func (s *socket) nextMessage(now time.Duration, seenBy sight) (Outgoing, bool) {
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
		current := seenBy(s.user, id)
		if news := s.newsOf(id, current); news != nil {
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

// newsOf returns what to tell the client of a user who now looks like current, or nil if it knows.
func (s *socket) newsOf(id string, current *entry) json.RawMessage {
	switch told := s.told[id]; {
	case current == nil && told != nil:
		return Offline(id, told.name, s.changed[id])
	case current != nil && (told == nil || told.facts != current.facts):
		return current.json
	}
	return nil
}
