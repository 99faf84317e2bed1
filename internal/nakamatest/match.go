package nakamatest

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// ghostLife is the longest that Nakama lists a member who was accepted and never arrived.
const ghostLife = 45 * time.Second

// match runs a handler's callbacks on one goroutine, and is their runtime.MatchDispatcher.
type match struct {
	s        *Server
	id, kind string
	stream   stream
	handler  runtime.Match
	rate     int
	ctx      context.Context
	cancel   context.CancelFunc

	inputs                chan runtime.MatchData
	calls, joins, signals chan func()
	// unconfirmed has each socket that was accepted, and is not tracked yet.
	unconfirmed sync.Map

	// state and tick belong to the goroutine.
	state any
	tick  int64

	mu      sync.Mutex
	label   string
	members []presence
}

func newMatch(s *Server, kind string, handler runtime.Match, params map[string]any) (*match, error) {
	m := &match{
		s: s, id: s.db.newID() + "." + s.config.Name, kind: kind, handler: handler, inputs: make(chan runtime.MatchData, inputQueue),
		calls: make(chan func(), callQueue), joins: make(chan func(), joinQueue), signals: make(chan func(), signalQueue),
	}
	m.stream = streamOf(modeMatch, m.id)
	m.ctx, m.cancel = context.WithCancel(with(s.ctx, runtime.RUNTIME_CTX_MATCH_ID, m.id, runtime.RUNTIME_CTX_MATCH_NODE, s.config.Name))
	m.state, m.rate, m.label = handler.MatchInit(m.ctx, s.Log, s.SQL, s.Nakama, params)
	if m.state == nil || m.rate < 1 || m.rate > 60 || len(m.label) > maxLabelBytes {
		m.cancel()
		return nil, errors.New("error creating match: MatchInit returned no state, a tick rate outside 1 to 60, or too long a label")
	}
	return m, nil
}

// run picks at random among what is ready, as Nakama does.
func (m *match) run() {
	ticker := time.NewTicker(time.Second / time.Duration(m.rate))
	defer ticker.Stop()
	for {
		var call func()
		select {
		case <-m.ctx.Done():
			return
		case <-ticker.C:
			call = func() { m.queue(m.loop) }
		case call = <-m.calls:
		case call = <-m.joins:
		case call = <-m.signals:
		}
		if m.s.awake() && m.ctx.Err() == nil {
			call()
		}
	}
}

// queue ends the match, and closes its members' sockets, if too many calls wait.
func (m *match) queue(call func()) {
	if m.ctx.Err() != nil || offer(m.calls, call) {
		return
	}
	m.s.Log.Warn("Match handler call processing too slow, closing match")
	m.stop()
	go func() {
		for _, p := range m.list() {
			p.socket.disconnect(runtime.PresenceReasonDisconnect, nil)
		}
	}()
}

func (m *match) stop() {
	m.s.tracker.clear(m.stream)
	m.s.matches.remove(m.stream)
	m.cancel()
}

// keep takes the state that a callback returned, and reports whether the match goes on.
func (m *match) keep(state any) bool {
	if m.state = state; state == nil {
		m.stop()
	}
	return state != nil
}

func (m *match) loop() {
	messages := make([]runtime.MatchData, len(m.inputs))
	for i := range messages {
		messages[i] = <-m.inputs
	}
	m.keep(m.handler.MatchLoop(m.ctx, m.s.Log, m.s.SQL, m.s.Nakama, m, m.tick, m.state, messages))
	m.tick++
}

// await has the match's goroutine run a call, and reports whether that said yes in time. One that is late still runs.
func (m *match) await(ctx context.Context, queue chan func(), call func() bool) bool {
	result := make(chan bool, 1)
	if !offer(queue, func() { result <- ctx.Err() == nil && call() }) {
		return false
	}
	select {
	case done := <-result:
		return done
	case <-time.After(matchWait):
	case <-ctx.Done():
	case <-m.s.exited:
	}
	return false
}

func (m *match) signal(ctx context.Context, data string) (string, error) {
	var answer string
	if !m.await(ctx, m.signals, func() bool {
		var state any
		state, answer = m.handler.MatchSignal(m.ctx, m.s.Log, m.s.SQL, m.s.Nakama, m, m.tick, m.state, data)
		return m.keep(state)
	}) {
		return "", runtime.ErrMatchBusy
	}
	return answer, nil
}

func (m *match) attempt(p presence, metadata map[string]string) (bool, string) {
	var allowed bool
	var reason string
	if !m.await(p.socket.ctx, m.joins, func() bool {
		var state any
		ctx := with(p.socket.User.in(m.ctx), runtime.RUNTIME_CTX_SESSION_ID, p.socket.SessionID)
		state, allowed, reason = m.handler.MatchJoinAttempt(ctx, m.s.Log, m.s.SQL, m.s.Nakama, m, m.tick, m.state, p, metadata)
		if m.keep(state) && allowed {
			m.queue(func() { m.admit(p) })
			m.unconfirmed.Store(p.socket, true)
			time.AfterFunc(ghostLife, func() {
				if _, ghost := m.unconfirmed.LoadAndDelete(p.socket); ghost {
					m.leave(p)
				}
			})
		}
		return state != nil
	}) {
		return false, ""
	}
	return allowed, reason
}

func (m *match) admit(p presence) {
	if m.has(p.socket.SessionID) {
		return
	}
	m.mu.Lock()
	m.members = append(m.members, p)
	m.mu.Unlock()
	m.keep(m.handler.MatchJoin(m.ctx, m.s.Log, m.s.SQL, m.s.Nakama, m, m.tick, m.state, []runtime.Presence{p}))
}

func (m *match) leave(p presence) {
	m.queue(func() {
		if !m.has(p.socket.SessionID) {
			return
		}
		m.mu.Lock()
		m.members = slices.DeleteFunc(m.members, func(member presence) bool { return member.socket == p.socket })
		m.mu.Unlock()
		m.keep(m.handler.MatchLeave(m.ctx, m.s.Log, m.s.SQL, m.s.Nakama, m, m.tick, m.state, []runtime.Presence{p}))
	})
}

func (m *match) list() []presence {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.members)
}

func (m *match) has(sessionID string) bool {
	return slices.ContainsFunc(m.list(), func(p presence) bool { return p.socket.SessionID == sessionID })
}

func (m *match) describe() *api.Match {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &api.Match{MatchId: m.id, Authoritative: true, Label: wrapperspb.String(m.label), Size: int32(len(m.members)), TickRate: int32(m.rate), HandlerName: m.kind}
}

var errMatchStopped = errors.New("match stopped")

// BroadcastMessage takes nil to mean every member, and an empty list nobody.
func (m *match) BroadcastMessage(op int64, data []byte, to []runtime.Presence, sender runtime.Presence, reliable bool) error {
	if m.ctx.Err() != nil {
		return errMatchStopped
	}
	members := slices.DeleteFunc(m.list(), func(member presence) bool {
		return to != nil && !slices.ContainsFunc(to, func(p runtime.Presence) bool { return p.GetSessionId() == member.socket.SessionID })
	})
	message := &rtapi.MatchData{MatchId: m.id, OpCode: op, Data: data, Presence: onWire(sender), Reliable: reliable}
	m.s.route(&rtapi.Envelope{Message: &rtapi.Envelope_MatchData{MatchData: message}}, members)
	return nil
}

func (m *match) BroadcastMessageDeferred(int64, []byte, []runtime.Presence, runtime.Presence, bool) error {
	panic("nakamatest: there are no deferred broadcasts")
}

func (m *match) MatchKick(presences []runtime.Presence) error {
	if m.ctx.Err() != nil {
		return errMatchStopped
	}
	for _, p := range presences {
		m.s.untrack(m.stream, m.s.tracker.socket(p.GetSessionId()))
	}
	return nil
}

func (m *match) MatchLabelUpdate(label string) error {
	if m.ctx.Err() != nil {
		return errMatchStopped
	} else if len(label) > maxLabelBytes {
		return runtime.ErrMatchLabelTooLong
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.label = label
	return nil
}
