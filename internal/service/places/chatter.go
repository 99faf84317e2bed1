package places

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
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

// filterLine runs the filter off the tick, and calls speak once the line before is done, if there is one. So a player's
// lines are filtered side by side and spoken in order. The limit on speech and the filter's timeout bound how many are
// under way.
func (c *chatter) filterLine(userID, line string, before chan struct{}, speak func(string, *api.Error)) (done chan struct{}) {
	done = make(chan struct{})
	go func() {
		defer close(done)
		_ = guard.Run(c.log, "speech", func() { // Run logs a panic.
			line, refusal := c.filter.Apply(c.ctx, api.Text{Channel: api.ChannelSpeech, SenderID: userID, Body: line})
			if before != nil {
				<-before
			}
			speak(line, refusal)
		})
	}()
	return done
}
