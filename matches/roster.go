package matches

import (
	"maps"
	"slices"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
)

const (
	// sweepInterval is how often the roster is compared with Nakama's tracker, which can lose a leave.
	sweepInterval = 5 * time.Second
	// maxRefusalsPerTick keeps refusals from filling the sender's outgoing queue, which would close its socket.
	maxRefusalsPerTick = 16
	// maxQueueDelay bounds how long a message is taken to have waited, since its receive time is by the wall clock.
	maxQueueDelay = time.Second
)

// joinLimit is there because Nakama sends each join and each leave to every member.
var joinLimit = ratelimit.Limit{PerSecond: 4, Burst: 20}

var errTooManyJoins = api.RateLimited.Errorf("join at most %g matches a second", joinLimit.PerSecond)

type member struct {
	client model.Client
	// untracked means that the last sweep did not find the socket.
	untracked bool
	gate      ratelimit.Gate
	// refusals counts those sent in tick refusedIn.
	refusals  int
	refusedIn int64
}

// Remove says why first, since Nakama's kick tells the client nothing.
func (m *adapter) Remove(client model.Client, cause *api.Error) {
	if m.members[client.SessionID] != nil {
		delete(m.members, client.SessionID)
		m.kind.post.TellRemoved(m.id, client, cause)
		m.kick(client)
	}
}

func (m *adapter) kick(clients ...model.Client) {
	if err := m.dispatcher.MatchKick(delivery.Presences(clients)); err != nil {
		m.log.Warn("plaza: could not kick: %v", err)
	}
}

func (m *adapter) admit(now time.Duration, client model.Client) *api.Error {
	var err error = errTooManyJoins
	if m.kind.joins.Judge(client.UserID, now) == ratelimit.Allow {
		err = m.handler.Admit(now, client)
	}
	if err != nil {
		refusal := guard.Public(m.log, err)
		m.kind.post.Stats.Refused(refusal.Token)
		return refusal
	}
	m.members[client.SessionID] = &member{client: client}
	return nil
}

func (m *adapter) depart(now time.Duration, sessionID string, dropped bool) {
	if gone := m.members[sessionID]; gone != nil {
		delete(m.members, sessionID)
		m.handler.Depart(now, gone.client, dropped)
	}
}

func (m *adapter) receive(now time.Duration, tick int64, message runtime.MatchData) {
	sender := m.members[message.GetSessionId()]
	if sender == nil {
		return
	}
	waited := min(max(time.Since(time.UnixMilli(message.GetReceiveTime())), 0), maxQueueDelay)
	input := match.Input{From: sender.client, Op: message.GetOpCode(), Data: message.GetData(), At: now - waited}

	// This limit is for when the before-hook is off. Its burst is a little larger, so that the two never disagree.
	limit := m.kind.inputLimit
	limit.Burst += limit.PerSecond / 4
	var err error
	switch sender.gate.Judge(limit, input.At) {
	case ratelimit.Allow:
		err = m.handler.Receive(now, input)
	case ratelimit.Refuse:
		err = api.RateLimited.Errorf("send at most %g messages a second", limit.PerSecond)
	case ratelimit.Flood:
		m.log.Warn("plaza: removed user %s for flooding", sender.client.UserID)
		m.Remove(sender.client, api.RateLimited.Errorf("you sent far too many messages"))
		m.handler.Depart(now, sender.client, false)
	}
	if err != nil {
		m.refuse(sender, tick, input.Op, err)
	}
}

func (m *adapter) refuse(sender *member, tick, op int64, err error) {
	if sender.refusedIn != tick {
		sender.refusedIn, sender.refusals = tick, 0
	}
	if sender.refusals++; sender.refusals <= maxRefusalsPerTick {
		cause := guard.Public(m.log, err)
		m.kind.post.Stats.Refused(cause.Token)
		m.kind.post.Tell(m.id, sender.client, api.OpRefusal,
			&api.Refusal{Token: string(cause.Token), Message: cause.Message, Op: op, Input: match.RefusedInput(err)})
	}
}

// sweep drops members whom the tracker does not have, and kicks sockets that a kick has missed.
func (m *adapter) sweep(now time.Duration) {
	if now-m.sweptAt < sweepInterval {
		return
	}
	m.sweptAt = now
	tracked, err := m.kind.post.Members(m.id)
	if err != nil {
		m.log.Warn("plaza: could not list the match: %v", err)
		return
	}
	for _, sessionID := range slices.Sorted(maps.Keys(m.members)) {
		// One miss proves nothing: a join or a leave may be under way.
		member := m.members[sessionID]
		missedBefore := member.untracked
		member.untracked = !slices.ContainsFunc(tracked, func(c model.Client) bool { return c.SessionID == sessionID })
		if member.untracked && missedBefore {
			m.depart(now, sessionID, true)
		}
	}
	m.kick(slices.DeleteFunc(tracked, func(c model.Client) bool { return m.members[c.SessionID] != nil })...)
}
