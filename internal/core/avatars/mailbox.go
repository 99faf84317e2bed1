package avatars

import (
	"maps"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
)

// The studio's messages are paced, since Nakama closes a socket whose queue fills, and Godot drops what overflows 64 KiB.
const (
	messagesPerTick     = 10
	messageBytesPerTick = 16 << 10
	maxWaitingMessages  = 1024
)

// mailbox paces the studio's messages to one socket.
type mailbox struct {
	waiting         []space.Message
	sent, sentBytes int
}

// admit counts a message, if this tick has room for it.
func (m *mailbox) admit(message space.Message) bool {
	if m.sent == messagesPerTick || m.sentBytes+len(message.Data) > messageBytesPerTick {
		return false
	}
	m.sent, m.sentBytes = m.sent+1, m.sentBytes+len(message.Data)
	return true
}

// flush begins a tick, and sends as much of what waits as that has room for.
func (m *mailbox) flush(out Output, matchID string, to model.Client) {
	for m.sent, m.sentBytes = 0, 0; len(m.waiting) > 0 && m.admit(m.waiting[0]); {
		out.TellBytes(matchID, []model.Client{to}, api.OpStudio+int64(m.waiting[0].Type), m.waiting[0].Data)
		m.waiting[0], m.waiting = space.Message{}, m.waiting[1:]
	}
}

// post has a message encoded once for each match.
func post(out Output, to []*avatar, message space.Message) (dropped int) {
	byMatch := map[string][]model.Client{}
	for _, a := range to {
		switch c := a.connection; {
		case c == nil:
		case len(c.mailbox.waiting) == 0 && c.mailbox.admit(message):
			byMatch[c.matchID] = append(byMatch[c.matchID], a.visit.Client)
		case len(c.mailbox.waiting) < maxWaitingMessages:
			c.mailbox.waiting = append(c.mailbox.waiting, message)
		default:
			dropped++
		}
	}
	for _, matchID := range slices.Sorted(maps.Keys(byMatch)) {
		out.TellBytes(matchID, byMatch[matchID], api.OpStudio+int64(message.Type), message.Data)
	}
	return dropped
}
