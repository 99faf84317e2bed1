package module

import (
	"context"
	"fmt"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Plaza is how server code reaches a running Plaza. Its methods may be called from any goroutine.
type Plaza struct {
	world       wiring.World
	friends     wiring.Friends
	limitInput  func(context.Context, *rtapi.Envelope) error
	seatMatched func(context.Context, []runtime.MatchmakerEntry) (string, error)
}

// Space returns the space with this name in the layout.
func (p *Plaza) Space(name string) (space.Space, error) {
	if s := p.world.Space(name); s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("plaza: the layout has no space %q", name)
}

// LimitInput is the body of Plaza's before-hook on MatchDataSend, for a studio that names it in [Config.SkipHooks] to
// have its own there. Return its error from that hook.
func (p *Plaza) LimitInput(ctx context.Context, envelope *rtapi.Envelope) error {
	return p.limitInput(ctx, envelope)
}

// SeatMatched is the body of Plaza's matchmaker hook, for a studio that names MatchmakerMatched in [Config.SkipHooks] to
// have its own. It opens a round for players who were matched on the property "plaza_game", reserves their seats, and
// returns its match id. It returns "" if none of them has that property. It can wait for [Config.LoadLook].
func (p *Plaza) SeatMatched(ctx context.Context, entries []runtime.MatchmakerEntry) (string, error) {
	return p.seatMatched(ctx, entries)
}

// RefreshFriends reads some users' friends and blocks again. Call it after server code has changed them, and from a
// hook that takes the place of Plaza's. One user of each changed pair is enough; for a block, name the blocker. It
// waits for the database, two seconds at most. After an error the change still takes effect, later.
func (p *Plaza) RefreshFriends(ctx context.Context, userIDs ...string) error {
	return p.friends.Refresh(ctx, userIDs...)
}

// PayOnce applies wallet updates, unless a payment with this key has been made before. The updates and the mark that
// the key is paid are one transaction. A game id makes a good key. It waits for the database.
func (p *Plaza) PayOnce(ctx context.Context, key string, updates ...*runtime.WalletUpdate) error {
	return p.world.PayOnce(ctx, key, updates)
}

// Shutdown is the body of Plaza's shutdown hook, for a studio that names Shutdown in [Config.SkipHooks] to have its own.
// It stores the games' last checkpoints, the results that wait and the players' places.
func (p *Plaza) Shutdown(ctx context.Context) error { return p.world.Shutdown(ctx) }
