package match

import (
	"context"
	"database/sql"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
)

// MatchInit pairs the match with the handler that waits for it. A match that Plaza did not ask for gets none, and fails.
func (m *Match) MatchInit(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, params map[string]any) (any, int, string) {
	m.log = logger
	m.ID, _ = ctx.Value(runtime.RUNTIME_CTX_MATCH_ID).(string)
	rate, label := 1, ""
	state := m.guarded("MatchInit", nil, func() bool {
		key, _ := params[keyParam].(string)
		waiting, _ := m.kind.waiting.LoadAndDelete(key)
		if m.handler, _ = waiting.(Handler); m.handler == nil {
			return false
		}
		rate, label = m.handler.Open(clock.Now(), m)
		m.kind.running.Store(m.ID, m.handler)
		// Nakama can stop a match with no callback. It always cancels the context.
		context.AfterFunc(ctx, func() {
			m.kind.running.Delete(m.ID)
			m.close(api.Unavailable.Errorf("the server stopped this match"))
		})
		return true
	})
	return state, rate, label
}

// MatchJoinAttempt does all the work of a join, since other attempts may run before MatchJoin does.
func (m *Match) MatchJoinAttempt(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, _ any, presence runtime.Presence, _ map[string]string) (any, bool, string) {
	refusal := api.Internal.Errorf("the match failed")
	state := m.guarded("MatchJoinAttempt", dispatcher, func() bool {
		refusal = m.admit(clock.Now(), delivery.ClientOf(presence))
		return true
	})
	if refusal != nil {
		// Nakama drops the reason of a callback that ends the match. The next tick ends it, as its handler is closed.
		return m, false, refusal.Error()
	}
	return state, true, ""
}

// MatchJoin has nothing left to do.
func (m *Match) MatchJoin(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, []runtime.Presence) any {
	return m
}

// MatchLeave reports leaves and drops.
func (m *Match) MatchLeave(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, _ any, presences []runtime.Presence) any {
	return m.guarded("MatchLeave", dispatcher, func() bool {
		for _, presence := range presences {
			m.depart(clock.Now(), presence.GetSessionId(), presence.GetReason() != runtime.PresenceReasonLeave)
		}
		return true
	})
}

// MatchLoop passes on the tick's messages, and then the tick.
func (m *Match) MatchLoop(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, tick int64, _ any, messages []runtime.MatchData) any {
	return m.guarded("MatchLoop", dispatcher, func() bool {
		now := clock.Now()
		for _, message := range messages {
			m.receive(now, tick, message)
		}
		m.sweep(now)
		return m.handler.Tick(now)
	})
}

// MatchTerminate ends the match at once, so that the server need not wait out its shutdown grace.
func (m *Match) MatchTerminate(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, _ any, _ int) any {
	return m.guarded("MatchTerminate", dispatcher, func() bool {
		m.kind.Shutdown.Begin()
		defer m.kind.Shutdown.End()
		m.handler.Freeze(clock.Now())
		m.handler.Close(api.Draining.Errorf("the server is shutting down; connect again and call plaza_reconnect"))
		return false
	})
}

// MatchSignal only wakes the handler. A signal carries nothing, so one that is lost or repeated does no harm.
func (m *Match) MatchSignal(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, _ any, _ string) (any, string) {
	return m.guarded("MatchSignal", dispatcher, func() bool {
		m.handler.Wake(clock.Now())
		return true
	}), ""
}
