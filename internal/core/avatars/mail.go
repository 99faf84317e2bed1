package avatars

import (
	"maps"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// The studio's messages are paced, since Nakama closes a socket whose queue fills, and Godot drops what overflows 64 KiB.
const (
	lettersPerTick     = 10
	letterBytesPerTick = 16 << 10
	maxWaitingLetters  = 1024
)

// mailbox paces the studio's messages to one socket.
type mailbox struct {
	waiting            []space.Message
	letters, sentBytes int
}

// admit counts a message, if this tick has room for it.
func (m *mailbox) admit(message space.Message) bool {
	if m.letters == lettersPerTick || m.sentBytes+len(message.Data) > letterBytesPerTick {
		return false
	}
	m.letters, m.sentBytes = m.letters+1, m.sentBytes+len(message.Data)
	return true
}

// Send sends a message to one player. Like SendNear and SendAll, it returns the number of those who cannot be sent it.
func (s *Sim) Send(userID string, message space.Message) (dropped int) {
	if a := s.byUser[userID]; a != nil {
		return s.post([]*avatar{a}, message)
	}
	return 0
}

// SendNear sends a message to the players within a distance of a point.
func (s *Sim) SendNear(now int64, at interest.Vec, radius int32, message space.Message) (dropped int) {
	var near []*avatar
	s.eachNear(now, at, radius, func(id interest.ID) {
		if a := s.byEntity[id]; a != nil {
			near = append(near, a)
		}
	})
	return s.post(near, message)
}

// SendAll sends a message to all players.
func (s *Sim) SendAll(message space.Message) (dropped int) { return s.post(s.avatars, message) }

// post has a message encoded once for each match.
func (s *Sim) post(to []*avatar, message space.Message) (dropped int) {
	byMatch := map[string][]model.Client{}
	for _, a := range to {
		switch c := a.connection; {
		case c == nil:
		case len(c.waiting) == 0 && c.admit(message):
			byMatch[c.matchID] = append(byMatch[c.matchID], a.visit.Client)
		case len(c.waiting) < maxWaitingLetters:
			c.waiting = append(c.waiting, message)
		default:
			dropped++
		}
	}
	for _, matchID := range slices.Sorted(maps.Keys(byMatch)) {
		s.out.TellBytes(matchID, byMatch[matchID], api.OpStudio+int64(message.Type), message.Data)
	}
	return dropped
}

func (s *Sim) sendBacklog(a *avatar) {
	c := a.connection
	if c == nil {
		return
	}
	for c.letters, c.sentBytes = 0, 0; len(c.waiting) > 0 && c.admit(c.waiting[0]); {
		s.out.TellBytes(c.matchID, []model.Client{a.visit.Client}, api.OpStudio+int64(c.waiting[0].Type), c.waiting[0].Data)
		c.waiting[0], c.waiting = space.Message{}, c.waiting[1:]
	}
}
