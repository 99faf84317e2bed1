package main

import (
	"context"
	"errors"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
)

var (
	// failures is how many of the next matches cannot be created.
	failures atomic.Int64
	// rosterFaults has "lose" or "panic" for some match ids.
	rosterFaults sync.Map
)

// flakyNakama is the real server, with faults that a test cannot cause from outside.
type flakyNakama struct{ runtime.NakamaModule }

func (n flakyNakama) MatchCreate(ctx context.Context, module string, params map[string]any) (string, error) {
	if failures.Add(-1) >= 0 {
		return "", errors.New("no matches today")
	}
	return n.NakamaModule.MatchCreate(ctx, module, params)
}

func (n flakyNakama) StreamUserList(mode uint8, subject, subcontext, label string, hidden, visible bool) ([]runtime.Presence, error) {
	switch fault, _ := rosterFaults.Load(subject + "." + label); fault {
	case "lose":
		return nil, nil
	case "panic":
		panic("the roster is cursed")
	}
	return n.NakamaModule.StreamUserList(mode, subject, subcontext, label, hidden, visible)
}

var burning atomic.Bool

// burn keeps some goroutines for each core busy until it is called with 0, or for a minute.
func burn(perCore int64) {
	burning.Store(perCore > 0)
	end := time.Now().Add(time.Minute)
	for range int(perCore) * goruntime.GOMAXPROCS(0) {
		go func() {
			for burning.Load() && time.Now().Before(end) {
				goruntime.Gosched()
			}
		}()
	}
}
