package games

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	workTimeout = 30 * time.Second
	// maxWorking counts calls that were given up too, so that one round cannot use up what the guard allows a game.
	maxWorking = 2 * round.MaxRequests
)

var errWorkHangs = errors.New("the game's Work is not called, since too many of this round's calls to it have not returned")

// worker does the slow work of one round, off its goroutine.
type worker struct {
	guard  *guard.Callback
	work   func(context.Context, string, minigame.Message) (minigame.Message, error)
	gameID string
	log    runtime.Logger
	ended  <-chan struct{}
	// replies has room for all open requests.
	replies chan func()
	working atomic.Int32
}

// start begins what the Game has asked for. That goes on if the round ends, since it may be a write.
func (w *worker) start(asker *round.Round) {
	for _, request := range asker.TakeRequests() {
		go func() {
			reply, err := w.do(minigame.Message{Type: request.Type, Data: bytes.Clone(request.Data)})
			given := make(chan bool, 1)
			w.replies <- func() { given <- asker.Reply(request, reply, err) }
			if !w.await(given) {
				log := w.log.Info
				if err != nil {
					log = w.log.Warn
				}
				log("plaza: round %s ended before %s had answered a request of type %d (error: %v)", w.gameID, w.guard.Name, request.Type, err)
			}
		}()
	}
}

func (w *worker) do(request minigame.Message) (minigame.Message, error) {
	if w.working.Load() >= maxWorking {
		return minigame.Message{}, errWorkHangs
	}
	return guard.Call(context.Background(), w.guard, func(ctx context.Context) (minigame.Message, error) {
		w.working.Add(1)
		defer w.working.Add(-1)
		return w.work(ctx, w.gameID, request)
	})
}

// await reports whether the Game has been given a reply.
func (w *worker) await(given chan bool) bool {
	select {
	case ok := <-given:
		return ok
	case <-w.ended:
		return len(given) > 0 && <-given
	}
}

// deliver gives the Game the replies that have come.
func (w *worker) deliver() {
	for range len(w.replies) {
		(<-w.replies)()
	}
}
