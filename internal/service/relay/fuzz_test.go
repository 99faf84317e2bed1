package relay

import (
	"errors"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/gossip"
)

type quiet struct{ runtime.Logger }

func (quiet) Info(string, ...any)  {}
func (quiet) Warn(string, ...any)  {}
func (quiet) Error(string, ...any) {}

// FuzzReceive hands a message to a world that knows another and waits for its answer.
func FuzzReceive(f *testing.F) {
	const elm = `{"major":1,"world":"elm","start":"e","type":`
	for _, seed := range []string{
		elm + `"letter","letter":{"kind":"answer","id":7,"subject":"not_found","data":"Z29uZf8="}}`,
		elm + `"letter","letter":{"kind":"answer","id":7}}`, elm + `"letter","letter":{"kind":"ask","id":1,"data":"aGk="}}`,
		elm + `"letter","letter":{"kind":"topic","subject":"news"}}`, elm + `"beat","info":{"address":"elm:7350"}}`, elm + `"beat"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := New(Config{World: "oak", Log: quiet{}})
		if err != nil {
			t.Fatal(err)
		}
		w.link = &link{outgoing: make(chan gossip.Outgoing, 16)}
		w.link.maxPayload.Store(&atomic.Int64{})
		w.link.maxPayload.Load().Store(1 << 20)
		asks := NewAsks(w)
		w.receive([]byte(elm + `"hello"}`))
		w.receive([]byte(elm + `"identify","info":{}}`))
		if w.Find("elm") == nil {
			t.Fatal("the worlds have not met")
		}
		answer, sent := make(chan error, 1), len(w.link.outgoing)
		asks.waiting.Store(uint64(7), answer)

		w.receive(data)
		for len(w.asks) > 0 {
			asks.take(<-w.asks, func(_ []byte, reply func(error)) { reply(api.NotFound.Errorf("nobody is here")) })
		}
		_, err = gossip.Decode(data)
		if malformed := w.malformed.Load() == 1; malformed != (err != nil) || malformed && len(w.link.outgoing)+len(answer) > sent {
			t.Fatalf("a message with the error %v was miscounted or acted on", err)
		}
		for _, world := range w.List() {
			if len(world.World) > gossip.MaxNameBytes || len(world.Address) > gossip.MaxAddressBytes {
				t.Fatalf("it lists %+v", world)
			}
		}
		if len(answer) == 0 {
			return
		}
		// A player reads this.
		if err := <-answer; err != nil {
			if _, ok := errors.AsType[*api.Error](err); !ok || !utf8.ValidString(err.Error()) || utf8.RuneCountInString(err.Error()) > 64+2+256 {
				t.Fatalf("the answer is %q", err)
			}
		}
	})
}
