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

// worker does the slow work of one round, off its goroutine.
type worker struct {
	guard  *guard.Callback
	work   func(context.Context, string, minigame.Message) (minigame.Message, error)
	gameID string
	// replies has room for all open requests.
	replies chan func()
}

// start begins what the Game has asked for. That goes on if the round ends, since it may be a write.
func (w *worker) start(asker *round.Round) {
	for _, request := range asker.TakeRequests() {
		asked := minigame.Message{Type: request.Type, Data: bytes.Clone(request.Data)}
		go func() {
			reply, err := guard.Call(context.Background(), w.guard, func(ctx context.Context) (minigame.Message, error) {
				return w.work(ctx, w.gameID, asked)
			})
			w.replies <- func() { asker.Reply(request, reply, err) }
		}()
	}
}

// deliver gives the Game the replies that have come.
func (w *worker) deliver() {
	for range len(w.replies) {
		(<-w.replies)()
	}
}
