package match

import (
	"context"
	"crypto/rand"
	"database/sql"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
)

const keyParam = "key"

// Shutdown is what every match calls as the server shuts down: Begin before it closes, and End after. The server waits
// for its matches, so these can store things, and Nakama's one shutdown hook stays the studio's.
type Shutdown struct{ Begin, End func() }

// Kind is a kind of match.
type Kind struct {
	Name       string
	Post       delivery.Post
	InputLimit ratelimit.Limit
	Shutdown   Shutdown
	// Beat, if set, makes matches start at multiples of it in server time. Nakama ticks a match from its start, with no drift.
	Beat time.Duration

	// waiting passes handlers to MatchInit, whose parameters can only be plain values.
	waiting sync.Map // key to Handler
	// joins are by user id.
	joins   *ratelimit.Keyed
	running sync.Map // match id to Handler
}

// Register makes the kind known to Nakama.
func (k *Kind) Register(initializer runtime.Initializer) error {
	k.joins = ratelimit.NewKeyed(joinLimit)
	return initializer.RegisterMatch(k.Name, func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) (runtime.Match, error) {
		return &Match{kind: k, members: map[string]*member{}}, nil
	})
}

// Running returns the handler of a match of this kind, or nil.
func (k *Kind) Running(matchID string) Handler {
	found, _ := k.running.Load(matchID)
	handler, _ := found.(Handler)
	return handler
}

// awaitBeat tries again if a busy server wakes it late, since the match would then be as late in every tick.
func (k *Kind) awaitBeat() {
	const tries, tolerance = 3, 2 * time.Millisecond
	for try := 0; k.Beat > 0 && try < tries; try++ {
		if time.Sleep(clock.UntilBeat(clock.Now(), k.Beat)); clock.Now()%k.Beat < tolerance {
			return
		}
	}
}

// Launch starts one match, however many callers ask for it at once. The zero value is ready.
type Launch struct {
	once sync.Once
	id   string
	err  error
}

// MatchID starts the match if nobody has, and returns its id. If that fails, the handler is closed.
func (l *Launch) MatchID(ctx context.Context, kind *Kind, handler Handler) (string, error) {
	l.once.Do(func() {
		key := rand.Text()
		kind.waiting.Store(key, handler)
		defer kind.waiting.Delete(key)
		kind.awaitBeat()
		// Others may wait for this match, so it does not depend on the first caller's staying.
		id, err := kind.Post.Nakama.MatchCreate(context.WithoutCancel(ctx), kind.Name, map[string]any{keyParam: key})
		if l.id = id; err != nil {
			kind.Post.Log.Error("plaza: could not create a %s match: %v", kind.Name, err)
			cause := api.Unavailable.Errorf("the server could not start a match; try again")
			l.err = cause
			handler.Close(cause)
		}
	})
	return l.id, l.err
}
