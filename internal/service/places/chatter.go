package places

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
)

// Speech and emotes go to everyone near, so they have tighter limits than other input.
var (
	speechLimit = ratelimit.Limit{PerSecond: 1, Burst: 8}
	emoteLimit  = ratelimit.Limit{PerSecond: 2, Burst: 8}
)

// Filter applies mutes, and the studio's filter.
type Filter interface {
	// PassesAll never waits. It reports whether Apply is known to leave all of a user's text as it is.
	PassesAll(userID string) bool
	Apply(ctx context.Context, text api.Text) (string, *api.Error)
}

// chatter limits and filters speech and emotes, in all spaces.
type chatter struct {
	ctx            context.Context
	log            guard.Logger
	filter         Filter
	speech, emotes *ratelimit.Keyed
	// hears is the studio's, or nil.
	hears  func(listenerID, speakerID string) bool
	prompt *guard.Prompt
	queue  *queue
}

func (c *chatter) limit(now time.Duration, userID string, message proto.Message) error {
	switch message.(type) {
	case *api.Say:
		if c.speech.Judge(userID, now) != ratelimit.Allow {
			return api.RateLimited.Errorf("say at most %g line a second", speechLimit.PerSecond)
		}
	case *api.Emote:
		if c.emotes.Judge(userID, now) != ratelimit.Allow {
			return api.RateLimited.Errorf("emote at most %g times a second", emoteLimit.PerSecond)
		}
	}
	return nil
}

// passes reports whether a user's speech needs nothing of the studio's or the database's.
func (c *chatter) passes(userID string) bool { return c.hears == nil && c.filter.PassesAll(userID) }

// say checks a line off the tick, and speaks it once the line before is done, if there is one. So a player's lines are
// checked side by side and spoken in order. The limit on speech and the callbacks' timeouts bound how many are under way.
func (c *chatter) say(in *loop, userID, line string, before chan struct{}, refuse func(*api.Error)) (done chan struct{}) {
	done = make(chan struct{})
	speak := func() {
		line, refusal := c.filter.Apply(c.ctx, api.Text{Channel: api.ChannelSpeech, SenderID: userID, Body: line})
		var only map[string]bool
		if refusal == nil && c.hears != nil {
			only, refusal = c.listeners(in, userID)
		}
		if before != nil {
			<-before
		}
		if refusal != nil {
			refuse(refusal)
		} else if in.offer(func(sim *avatars.Sim, now int64) { refuse(sim.Players.Say(now, userID, line, only)) }) != nil {
			refuse(errBusy)
		}
	}
	go func() {
		defer close(done)
		_ = guard.Run(c.log, "speech", speak) // Run logs a panic.
	}()
	return done
}

// listeners asks the studio about each player in range.
func (c *chatter) listeners(in *loop, speakerID string) (map[string]bool, *api.Error) {
	audience, err := ask(c.ctx, in, func(sim *avatars.Sim, _ int64) []string { return sim.Players.Audience(speakerID) })
	if err != nil {
		return nil, errBusy
	}
	hears, only := make([]bool, len(audience)), map[string]bool{}
	var asking sync.WaitGroup
	for i, listenerID := range audience {
		asking.Go(func() {
			defer c.queue.enter()()
			hears[i] = guard.Ask(c.prompt, listenerID, false, func() bool { return c.hears(listenerID, speakerID) })
		})
	}
	asking.Wait()
	for i, listenerID := range audience {
		only[listenerID] = hears[i]
	}
	return only, nil
}
