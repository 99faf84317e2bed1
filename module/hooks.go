package module

import (
	"context"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/hooks"
)

// LimitInput is the body of Plaza's before-hook on MatchDataSend, for a studio that has its own there.
// Return its error from that hook. It waits while the match's queue is full, for five seconds at most.
func (p *Plaza) LimitInput(ctx context.Context, envelope *rtapi.Envelope) error {
	return p.limitInput(ctx, envelope)
}

// SeatMatched is the body of Plaza's matchmaker hook, for a studio that has its own.
// It opens a round for players who were matched on the property "plaza_game", reserves their seats, and
// returns its match id. It returns "" if none of them has that property. It waits for the callbacks that admit them.
func (p *Plaza) SeatMatched(ctx context.Context, entries []runtime.MatchmakerEntry) (string, error) {
	return hooks.MatchedSeater(p.seating.Backfill)(ctx, entries)
}

// HideInstances is the body of Plaza's after-hook on ListMatches, for a studio that names it in [Config.SkipHooks] to
// have its own. It takes the matches of instances out of the list.
func (p *Plaza) HideInstances(list *nakama.MatchList) {
	hooks.HideInstances(list)
}
