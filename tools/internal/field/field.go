// Package field is the crowd of the benchmark and the drills: bots that walk on an open square, and the check that what
// they are sent is the truth. It drives any server that a Link can be written for.
package field

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

const (
	// roomEach, in square metres, puts about 63 of 1,000 players in each one's view.
	roomEach = 130
	// One walker in observerShare rebuilds its view. The others only count what they get.
	observerShare = 10
)

// Link is one walker's connection.
type Link interface {
	Move(interest.Motion) error
	// Now is the server's time in milliseconds, as far as the link knows it.
	Now() int64
	// View returns where an observer sees each user standing. One who is seen to move is at Astray.
	View() (map[string]interest.Vec, error)
	Counts() *bot.Traffic
	Err() error
	Close()
}

// Astray is a place that nobody has.
var Astray = interest.Vec{Z: -1}

// Walker is one player.
type Walker struct {
	Link
	UserID string
	// Observer means that the walker rebuilds its view.
	Observer bool

	// Motion is the true one. It belongs to the goroutine that walks.
	Motion interest.Motion

	mu sync.Mutex
	// reports are the latest, oldest first.
	reports []report
}

type report struct {
	motion interest.Motion
	sentAt time.Time
}

// Field is an open square with a corner at the origin, and the bots that walk on it.
type Field struct {
	// Side is in metres.
	Side    float64
	Walkers []*Walker
	// Delays are from just before a report was sent until an observer had applied it.
	Delays Delays
	byUser sync.Map // user id to *Walker
}

// New returns an empty field that is large enough for some players.
func New(players int) *Field {
	f := &Field{Side: math.Round(math.Sqrt(float64(players * roomEach)))}
	for i := range players {
		f.Walkers = append(f.Walkers, &Walker{Observer: i%observerShare == 0})
	}
	return f
}

// Fill gives each walker a place, and has connect set its Link and UserID. connect may set another place.
func (f *Field) Fill(ctx context.Context, connect func(ctx context.Context, number int, w *Walker) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(40)
	random := rand.New(rand.NewPCG(2, 3))
	for i, w := range f.Walkers {
		w.Motion.Position = interest.Vec{X: random.Int32N(int32(f.Side * 100)), Y: random.Int32N(int32(f.Side * 100))}
		group.Go(func() error {
			err := connect(ctx, i, w)
			f.byUser.Store(w.UserID, w)
			return err
		})
	}
	return group.Wait()
}

// Close cuts every connection.
func (f *Field) Close() {
	for _, w := range f.Walkers {
		if w.Link != nil {
			w.Close()
		}
	}
}

// Totals is the traffic of all walkers so far.
type Totals struct{ MessagesIn, BytesIn, MessagesOut int64 }

// Totals adds up.
func (f *Field) Totals() (t Totals) {
	for _, w := range f.Walkers {
		c := w.Counts()
		t = Totals{t.MessagesIn + c.MessagesIn.Load(), t.BytesIn + c.BytesIn.Load(), t.MessagesOut + c.MessagesOut.Load()}
	}
	return t
}

// Seen times a report that an observer has been shown.
func (f *Field) Seen(userID string, seen interest.Motion) {
	found, known := f.byUser.Load(userID)
	if !known {
		return
	}
	w := found.(*Walker)
	w.mu.Lock()
	defer w.mu.Unlock()
	if at := slices.IndexFunc(w.reports, func(r report) bool { return r.motion.Position == seen.Position && r.motion.Velocity == seen.Velocity }); at >= 0 {
		f.Delays.Add(time.Since(w.reports[at].sentAt))
	}
}
