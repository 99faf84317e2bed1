package games

import (
	"bytes"
	"context"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const workTimeout = 30 * time.Second

type reply struct {
	request *round.Request
	message minigame.Message
	err     error
}

// startWork begins what the Game has asked for. That goes on if the round ends, since it may be a write.
func (g *game) startWork() {
	for _, request := range g.round.TakeRequests() {
		if g.replies == nil {
			g.replies = make(chan reply, round.MaxRequests)
		}
		replies, asked := g.replies, minigame.Message{Type: request.Type, Data: bytes.Clone(request.Data)}
		go func() {
			message, err := guard.Call(context.Background(), g.host.work[g.definition.Name], func(ctx context.Context) (minigame.Message, error) {
				return g.definition.Work(ctx, g.id, asked)
			})
			replies <- reply{request, message, err}
		}()
	}
}

func (g *game) takeReplies(now time.Duration) {
	for range len(g.replies) {
		r := <-g.replies
		g.round.Reply(now, r.request, r.message, r.err)
	}
}
