package hooks

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/uuid/v5"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/neighbours"
)

// noMatch is where a message goes that Plaza has kept. A before-hook cannot swallow one: nil closes the socket, and an
// error is sent to it. But Nakama drops one for a match that the socket is not in, and says nothing.
const noMatch = "00000000-0000-0000-0000-000000000000.plaza"

// sockets hears of the traffic of matches. Each call has the socket in its context.
type sockets interface {
	Input(ctx context.Context, matchID string, op int64, data []byte, keep bool) (kept bool, _ error)
	Joining(ctx context.Context, matchID string)
	Joined(ctx context.Context, matchID string)
}

// InputLimiter returns what a studio calls from its own before-hook on MatchDataSend. That may yet change or refuse the
// message, so Plaza does not keep it.
func InputLimiter(to sockets) func(context.Context, *rtapi.Envelope) error {
	return func(ctx context.Context, in *rtapi.Envelope) error {
		return input(ctx, to, in.GetMatchDataSend(), false)
	}
}

func input(ctx context.Context, to sockets, send *rtapi.MatchDataSend, keep bool) error {
	kept, err := to.Input(ctx, canonicalMatchID(send.GetMatchId()), send.GetOpCode(), send.GetData(), keep)
	if kept {
		send.MatchId = noMatch
	}
	return err
}

func (r *registrar) watchInputs(to sockets) error {
	if !r.free(neighbours.BeforeRt, "MatchDataSend", "a flood of input is stopped only inside its match, and a stall can lose input; from Go, call Plaza.LimitInput") {
		return nil
	}
	// Nakama runs no after-hook for a message that Plaza keeps. By the first message, all modules have registered theirs.
	keep := sync.OnceValue(func() bool { return r.Holder(neighbours.Slot{When: neighbours.AfterRt, Name: "MatchDataSend"}) == "" })
	return r.beforeRt("MatchDataSend", func(ctx context.Context, in *rtapi.Envelope) error {
		return input(ctx, to, in.GetMatchDataSend(), keep())
	})
}

// watchJoins takes whichever hook on MatchJoin is free.
func (r *registrar) watchJoins(to sockets) error {
	const name = "MatchJoin"
	if !slices.Contains(r.Skipped, name) && r.Holder(neighbours.Slot{When: neighbours.BeforeRt, Name: name}) == "" {
		return r.beforeRt(name, func(ctx context.Context, in *rtapi.Envelope) error {
			to.Joining(ctx, canonicalMatchID(in.GetMatchJoin().GetMatchId()))
			return nil
		})
	}
	if !r.free(neighbours.AfterRt, name, "a socket that joins a match which it is in already gets no Welcome or snapshot") {
		return nil
	}
	return r.Initializer.RegisterAfterRt(name, func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, out, _ *rtapi.Envelope) error {
		return guard.Run(logger, "the hook after "+name, func() { to.Joined(ctx, canonicalMatchID(out.GetMatch().GetMatchId())) })
	})
}

func (r *registrar) beforeRt(name string, hook func(context.Context, *rtapi.Envelope) error) error {
	label := "the hook before " + name
	return r.Initializer.RegisterBeforeRt(name, func(ctx context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, in *rtapi.Envelope) (_ *rtapi.Envelope, refusal error) {
		if guard.Run(logger, label, func() { refusal = hook(ctx, in) }) != nil {
			refusal = guard.ErrInternal
		}
		return in, refusal
	})
}

// canonicalMatchID undoes the other spellings of a UUID that Nakama accepts: upper case, no dashes, braces and a URN.
func canonicalMatchID(matchID string) string {
	id, node, _ := strings.Cut(matchID, ".")
	if len(id) == 36 && id == strings.ToLower(id) {
		return matchID
	}
	return uuid.FromStringOrNil(strings.ToLower(id)).String() + "." + node
}
