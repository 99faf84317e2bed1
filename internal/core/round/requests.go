package round

import (
	"fmt"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	// MaxRequests bounds those of one round that are open.
	MaxRequests     = 64
	maxRequestBytes = 64 << 10
)

// Request is slow work that a Game has asked for.
type Request struct {
	minigame.Message
	taken bool
}

func (t tools) Ask(request minigame.Message) {
	if _, answers := t.r.game.(minigame.Asker); t.r.setup.Definition.Work == nil || t.r.game != nil && !answers {
		panic("a game that asks needs a Work in its Definition, and an Answer method")
	}
	if len(t.r.requests) == MaxRequests {
		panic(fmt.Sprintf("more than %d requests are open", MaxRequests))
	}
	request.Data = payloadOf("a request", request, maxRequestBytes).GetData()
	t.r.requests = append(t.r.requests, &Request{Message: request})
}

// TakeRequests returns the requests that are yet to be worked on. Each must be followed by Reply.
func (r *Round) TakeRequests() (fresh []*Request) {
	for _, request := range r.requests {
		if !request.taken {
			request.taken, fresh = true, append(fresh, request)
		}
	}
	return fresh
}

// Reply gives the Game the outcome of a request.
func (r *Round) Reply(now time.Duration, request *Request, reply minigame.Message, err error) {
	r.step(now)
	r.requests = slices.DeleteFunc(r.requests, func(open *Request) bool { return open == request })
	r.revision++
	r.call("Answer", func() { r.game.(minigame.Asker).Answer(request.Message, reply, err) })
}
