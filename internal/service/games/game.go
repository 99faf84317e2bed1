package games

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/scene"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	// minMatchRate keeps a slow game's lobby and inputs prompt.
	minMatchRate = 10
	// maxUpdatesPerTick paces a burst of events, since Nakama closes a socket whose outgoing queue fills.
	maxUpdatesPerTick = 3
)

// game is the match of one round.
type game struct {
	host       *Host
	id         string
	definition minigame.Definition
	// listed is the round as the directory has it.
	listed seats.Round
	site   *seats.Site
	// loan is nil unless server code started the round on the map.
	loan      *Loan
	restored  *round.Checkpoint
	epoch     uint32
	launch    match.Launch
	matchID   atomic.Value // string, once the match is open
	spaceFeed *scene.Feed
	watchers  watchList
	questions chan *question
	closed    chan struct{}
	record    record
	journal   round.Journal

	// The rest belongs to the match's goroutine.
	match    match.Match
	round    *round.Round
	audience *audience
	feeds    []*scene.Feed
	replies  chan reply
	// players holds the socket of each seat that is playing.
	players       map[int]model.Client
	label         string
	savedAt       time.Duration
	savedRevision uint64
}

func (g *game) Open(now time.Duration, m match.Match) (int, string) {
	g.match, g.players = m, map[int]model.Client{}
	g.matchID.Store(m.ID())
	setup := round.Setup{
		Definition: g.definition, GameID: g.id, MatchID: m.ID(), Place: g.site.Place, Params: g.site.Params, Epoch: g.epoch,
		Ledger: g.host.config.Directory, Log: g.host.config.Post.Log.WithField("game_id", g.id), Journal: &g.journal,
	}
	_, _ = rand.Read(setup.Seed[:]) // It never fails.
	if g.loan != nil {
		setup.Borrowed = g.loan.Entities
	}
	var borrowed []string
	if g.restored == nil {
		g.round = round.New(now, setup)
	} else {
		g.round, borrowed, g.restored = round.Restore(now, setup, g.restored), g.restored.Borrowed(), nil
	}
	g.audience = newAudience(g.host.config, m.ID(), g.epoch)
	g.feeds = []*scene.Feed{&g.audience.feed}
	if g.loan != nil || g.host.Shown(g.listed) && g.host.config.Show(g.site.Place.Space, g.spaceFeed, borrowed) {
		g.feeds = append(g.feeds, g.spaceFeed)
	}
	g.label = g.describe()
	rate := g.definition.TickRate
	return rate * ((minMatchRate + rate - 1) / rate), g.label
}

func (g *game) Admit(now time.Duration, client model.Client) error {
	if err := g.host.config.Directory.Join(now, g.id, client); err != nil {
		return err
	}
	if g.readLedger(now) {
		g.sendUpdates() // Someone who comes back need not wait for the next tick.
	}
	return nil
}

func (g *game) Depart(now time.Duration, client model.Client, dropped bool) {
	g.host.config.Directory.Part(now, g.id, client, dropped)
	g.readLedger(now)
}

// readLedger applies the seat changes that wait, and reports whether the game is still in the directory.
func (g *game) readLedger(now time.Duration) bool {
	poll, open := g.host.config.Directory.PollGame(now, g.id)
	if !open {
		return false
	}
	for _, change := range poll.Changes {
		if before := change.Before; before.Connected() {
			delete(g.players, before.Number)
			g.audience.remove(before.Client, player)
			if change.Cause != nil {
				g.match.Remove(before.Client, change.Cause)
			}
		}
		if after := change.After; after.Connected() {
			g.players[after.Number] = after.Client
			g.audience.add(after.Client, player)
		}
	}
	g.round.Apply(now, poll)
	return true
}

func (g *game) Receive(now time.Duration, input match.Input) error {
	switch input.Op {
	case api.OpGameInput:
		return g.input(now, input)
	case api.OpMove:
		move := &api.Move{}
		if err := match.DecodeMove(input.Data, move); err != nil {
			return err
		}
		return g.asSeat(now, input.From, func(seat int) error { return g.round.Move(now, seat, move) })
	case api.OpPing:
		ping := &api.Ping{}
		if err := match.Decode(input.Data, ping); err != nil {
			return err
		}
		g.audience.ping(input.From, ping, input.At)
		return nil
	case api.OpResync:
		if err := match.Decode(input.Data, &api.Resync{}); err != nil {
			return err
		}
		g.audience.add(input.From, player)
		return nil
	}
	return match.UnknownOp(input.Op)
}

func (g *game) input(now time.Duration, input match.Input) error {
	message := &api.GameInput{}
	if err := match.Decode(input.Data, message); err != nil {
		return err
	}
	return g.asSeat(now, input.From, func(seat int) error {
		return match.RefuseInput(message.GetNumber(), g.round.Input(now, seat, message))
	})
}

// asSeat does nothing for a sender that has lost its seat since the last tick.
func (g *game) asSeat(now time.Duration, sender model.Client, act func(seat int) error) error {
	if g.readLedger(now) {
		for seat, client := range g.players {
			if client == sender {
				return act(seat)
			}
		}
	}
	return nil
}

func (g *game) Tick(now time.Duration) bool {
	defer g.host.config.Post.Stats.GameTick.Since(now)
	if g.Wake(now); !g.readLedger(now) {
		return false
	}
	g.takeReplies(now)
	g.round.Tick(now)
	g.startWork()
	g.persist(now, false)
	changed, events := g.round.TakePublic()
	// The watchdog may have ended the game while its code ran. Its players have been told, and get nothing more.
	watching, open := g.host.watches.poll(&g.watchers)
	if !open {
		return false
	}
	g.publish(changed, events)
	g.audience.tick(now, watching)
	caughtUp := g.sendUpdates() && !g.audience.grid.Backlogged()
	if label := g.label; changed != nil {
		if g.label = g.describe(); g.label != label {
			g.match.SetLabel(g.label)
		}
	}
	// The result stays until all has been sent, so that the end of the match cuts off no event.
	if cause := g.round.Over(); cause != nil && caughtUp {
		g.persist(now, false)
		g.Close(cause)
		return false
	}
	return true
}

func (g *game) publish(changed *scene.Scene, events []*api.GameEvent) {
	for _, feed := range g.feeds {
		if err := feed.Publish(changed, events); err != nil {
			g.host.config.Post.Log.Error("plaza: game %s (%s) is aborted: %v", g.definition.Name, g.id, err)
			g.round.Fail()
		}
	}
}

// sendUpdates returns false if a player may have more waiting.
func (g *game) sendUpdates() (all bool) {
	all = true
	for seat, client := range g.players {
		if correction := g.round.TakeCorrection(seat); correction != nil {
			g.host.config.Post.Tell(g.match.ID(), client, api.OpCorrection, correction)
		}
		sent := 0
		for ; sent < maxUpdatesPerTick; sent++ {
			update := g.round.TakeUpdate(seat)
			if update == nil {
				break
			}
			g.host.config.Post.Tell(g.match.ID(), client, api.OpGameUpdate, update)
		}
		all = all && sent < maxUpdatesPerTick
	}
	return all
}

// Close frees the seats before it tells the players, so that they can sit down again at once.
func (g *game) Close(cause *api.Error) {
	g.recordCutShort(cause)
	post := g.host.config.Post
	players, watchers := g.host.forget(g), g.host.watches.close(&g.watchers)
	g.spaceFeed.Close()
	if matchID, open := g.matchID.Load().(string); open {
		for _, client := range players {
			post.TellRemoved(matchID, client, cause)
		}
		endStream(post.GameStream(matchID), g.epoch, watchers)
	}
}

// describe returns the label. Any client can read it, so it names no user.
func (g *game) describe() string {
	if g.listed.Private() {
		return model.PrivateLabel
	}
	return string(wire.JSON(map[string]any{
		"plaza": "game", "game": g.definition.Name, "game_id": g.id, "space": g.site.Place.Space.Name, "station": g.listed.Station,
		"phase": strings.ToLower(g.round.Phase().String()), "players": len(g.players),
	}))
}

func (g *game) String() string {
	return fmt.Sprintf("game %s at %s, %s, %d players", g.definition.Name, cmp.Or(g.listed.Station, "no station"), g.round.Phase(), len(g.players))
}
