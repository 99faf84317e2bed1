package module

import (
	"context"
	"slices"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/wiring"
)

// LimitInput is the body of Plaza's before-hook on MatchDataSend, for a studio that names it in [Config.SkipHooks] to
// have its own there. Return its error from that hook.
func (p *Plaza) LimitInput(ctx context.Context, envelope *rtapi.Envelope) error {
	return p.limitInput(ctx, envelope)
}

// SeatMatched is the body of Plaza's matchmaker hook, for a studio that names MatchmakerMatched in [Config.SkipHooks] to
// have its own. It opens a round for players who were matched on the property "plaza_game", reserves their seats, and
// returns its match id. It returns "" if none of them has that property. It waits for the callbacks that admit them.
func (p *Plaza) SeatMatched(ctx context.Context, entries []runtime.MatchmakerEntry) (string, error) {
	return p.seatMatched(ctx, entries)
}

// HideInstances is the body of Plaza's after-hook on ListMatches, for a studio that names it in [Config.SkipHooks] to
// have its own. It takes the matches of instances out of the list.
func (p *Plaza) HideInstances(list *nakama.MatchList) {
	list.Matches = slices.DeleteFunc(list.GetMatches(), func(m *nakama.Match) bool { return m.GetLabel().GetValue() == wiring.PrivateLabel })
}

// Shutdown is the body of Plaza's shutdown hook, for a studio that names Shutdown in [Config.SkipHooks] to have its own.
// It stores the games' last checkpoints, the results that wait and the players' places.
func (p *Plaza) Shutdown(ctx context.Context) error { return p.world.Shutdown(ctx) }
