package contract

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
)

const (
	// contextRPC returns the value that its payload names in its context.
	contextRPC = "contract_context"
	matchKind  = "contract"
	// The before-hook refuses match data with opRefused.
	opRefused = 13
)

// Register adds the RPC, the hooks and the match that the checks use.
func (s *Server) Register(initializer runtime.Initializer) error {
	sessionEvent := func(ctx context.Context, _ runtime.Logger, event *api.Event) {
		s.events.add(event.GetName(), ctx.Value(runtime.RUNTIME_CTX_USER_ID), ctx.Value(runtime.RUNTIME_CTX_SESSION_ID))
	}
	return errors.Join(
		initializer.RegisterEventSessionStart(sessionEvent),
		initializer.RegisterEventSessionEnd(sessionEvent),
		initializer.RegisterRpc(contextRPC, func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, key string) (string, error) {
			if value := ctx.Value(key); value != nil {
				return fmt.Sprint(value), nil
			}
			return "", runtime.NewError("no such key", 5)
		}),
		initializer.RegisterBeforeRt("MatchDataSend", func(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, in *rtapi.Envelope) (*rtapi.Envelope, error) {
			if in.GetMatchDataSend().GetOpCode() == opRefused {
				return in, errors.New("refused by the hook")
			}
			return in, nil
		}),
		initializer.RegisterMatch(matchKind, func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) (runtime.Match, error) {
			return probeMatch{s}, nil
		}),
	)
}

// probe is the state of a match that notes what it is told, and does what signals say.
type probe struct {
	id string
	record
	// release ends the signal "hold".
	release chan struct{}
	members []runtime.Presence
}

type probeMatch struct{ server *Server }

func (m probeMatch) MatchInit(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, params map[string]any) (any, int, string) {
	state, found := m.server.probes.LoadAndDelete(params["key"])
	if found {
		context.AfterFunc(ctx, func() { state.(*probe).add("cancelled") })
	}
	return state, 30, "label"
}

func (probeMatch) MatchJoinAttempt(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, state any, p runtime.Presence, metadata map[string]string) (any, bool, string) {
	state.(*probe).add("attempt", p.GetSessionId())
	return state, metadata["refuse"] == "", metadata["refuse"]
}

func (probeMatch) MatchJoin(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, state any, joins []runtime.Presence) any {
	for _, p := range joins {
		state.(*probe).members = append(state.(*probe).members, p)
		state.(*probe).add("join", p.GetSessionId())
	}
	return state
}

func (probeMatch) MatchLeave(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, state any, leaves []runtime.Presence) any {
	for _, p := range leaves {
		state.(*probe).add("leave", p.GetSessionId(), p.GetReason())
	}
	return state
}

func (probeMatch) MatchLoop(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.MatchDispatcher, _ int64, state any, inputs []runtime.MatchData) any {
	for _, input := range inputs {
		state.(*probe).add("input", input.GetSessionId(), string(input.GetData()))
	}
	return state
}

func (probeMatch) MatchTerminate(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, int) any {
	return nil
}

func (probeMatch) MatchSignal(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, dispatcher runtime.MatchDispatcher, _ int64, state any, order string) (any, string) {
	p := state.(*probe)
	p.add("signal", order)
	var err error
	switch order {
	case "hold":
		<-p.release
	case "end":
		return nil, "ended"
	case "kick the first":
		err = dispatcher.MatchKick(p.members[:1])
	case "broadcast":
		err = errors.Join(
			dispatcher.BroadcastMessage(1, []byte("to all"), nil, nil, true),
			dispatcher.BroadcastMessage(1, []byte("to none"), []runtime.Presence{}, nil, true),
			dispatcher.BroadcastMessage(1, []byte("to the first"), p.members[:1], nil, true),
			dispatcher.MatchLabelUpdate("new label"),
		)
	}
	return state, line(order, err)
}
