package places

import (
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
)

// Speech and emotes go to everyone near, so they have tighter limits than other input.
var (
	speechLimit = ratelimit.Limit{PerSecond: 1, Burst: 8}
	emoteLimit  = ratelimit.Limit{PerSecond: 2, Burst: 8}
)

func (h *Host) limitChatter(now time.Duration, userID string, message proto.Message) error {
	switch message.(type) {
	case *api.Say:
		if h.speech.Judge(userID, now) != ratelimit.Allow {
			return api.RateLimited.Errorf("say at most %g line a second", speechLimit.PerSecond)
		}
	case *api.Emote:
		if h.emotes.Judge(userID, now) != ratelimit.Allow {
			return api.RateLimited.Errorf("emote at most %g times a second", emoteLimit.PerSecond)
		}
	}
	return nil
}

// sayFiltered runs the studio's filter off the tick. A player's lines are filtered side by side and spoken in order.
// The limit on speech and the filter's timeout bound how many are under way.
func (r *room) sayFiltered(visit rooms.Visit, at time.Duration, say *api.Say) {
	previous, done := r.lastLine[visit.SessionID], make(chan struct{})
	r.lastLine[visit.SessionID] = done
	speak := func() {
		defer close(done)
		text, refusal := r.host.config.Filter.Apply(r.host.ctx, api.Text{Channel: api.ChannelSpeech, SenderID: visit.UserID, Body: say.GetText()})
		if previous != nil {
			<-previous
		}
		if refusal == nil && r.forward(visit, at, &api.Say{Text: text}) != nil {
			refusal = errBusy
		}
		if refusal != nil {
			r.refuse(visit, api.OpSay, refusal)
		}
	}
	go func() { _ = guard.Run(r.space.post.Log, "speech", speak) }() // Run logs a panic.
}
