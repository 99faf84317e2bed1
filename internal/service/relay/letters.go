package relay

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// The kinds of letter.
const (
	kindAsk    = "ask"
	kindAnswer = "answer" // Its subject is the token of a refusal, and its data the cause.
	kindTopic  = "topic"
)

const askTimeout = 2 * time.Second

// ErrCut is the error for anything that needs another world while none can be reached.
var ErrCut = api.Unavailable.Errorf("other worlds cannot be reached just now; try again")

var errNoAnswer = api.Unavailable.Errorf("the other world did not answer; try again")

// asks pairs answers with those who wait for them. Each is an RPC, which bounds their number.
type asks struct {
	last    atomic.Uint64
	waiting sync.Map // id to chan error
}

// post has the relay's goroutine send a letter.
func (w *Worlds) post(world string, letter gossip.Letter) (posted bool) {
	w.with(func(node *gossip.Node) { posted = w.link.up() && !node.Duplicate() && node.Post(world, letter) })
	w.posted.Signal()
	return posted
}

// Ask hands data to another world's Asked, and waits for its reply. With no reply in time, the data may or may not have
// arrived, and the error is "unavailable".
func (w *Worlds) Ask(ctx context.Context, world string, data []byte) error {
	id, answer := w.asks.last.Add(1), make(chan error, 1)
	w.asks.waiting.Store(id, answer)
	defer w.asks.waiting.Delete(id)
	if !w.post(world, gossip.Letter{Kind: kindAsk, ID: id, Data: data}) {
		return ErrCut
	}
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
	case <-time.After(askTimeout):
	}
	return errNoAnswer
}

func (w *Worlds) open(letter gossip.Received, handlers Handlers) {
	switch letter.Kind {
	case kindTopic:
		w.topics.deliver(letter.World, letter.Subject, letter.Data)
	case kindAsk:
		if handlers.Asked == nil {
			return
		}
		handlers.Asked(letter.Data, func(err error) {
			answer := gossip.Letter{Kind: kindAnswer, ID: letter.ID}
			if err != nil {
				refusal := guard.Public(w.config.Log, err)
				answer.Subject, answer.Data = string(refusal.Token), []byte(refusal.Message)
			}
			w.post(letter.World, answer)
		})
	case kindAnswer:
		var err error
		if letter.Subject != "" {
			err = api.Token(fmt.Sprintf("%.64s", letter.Subject)).Errorf("%.256s", strings.ToValidUTF8(string(letter.Data), "?"))
		}
		if answer, waits := w.asks.waiting.LoadAndDelete(letter.ID); waits {
			answer.(chan error) <- err
		}
	}
}
