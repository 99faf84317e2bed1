package levels

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	// patience is how long a caller waits for a reload. Nakama drops an HTTP reply that is later than 10 s.
	patience = 8 * time.Second
	// remembered is how many reloads can be asked about.
	remembered = 16
)

// ReloaderConfig describes a Reloader.
type ReloaderConfig struct {
	Current *Current
	Log     runtime.Logger
	// Load reads the layout and finds the rules of its spaces. It refuses one that the server could not start with.
	Load func() (*layout.Layout, map[string]space.Rules, error)
	// SetSpaces hands a layout to the running spaces. It calls commit once nothing can fail, and before any player hears
	// of the change. If it fails, it has changed nothing.
	SetSpaces func(plan *layout.Layout, rules map[string]space.Rules, commit func()) error
	// SetStations cannot fail.
	SetStations func(*layout.Layout)
}

// Reloader reads the layout again, one reading at a time.
type Reloader struct {
	config ReloaderConfig
	// asked has the reload that waits for its turn.
	asked chan *reload

	mu sync.Mutex
	// recent are oldest first.
	recent []*reload
}

type reload struct {
	id string
	// begun means that files may have been read, so that it will not do for a caller who has saved since.
	begun bool
	// done is closed once outcome and err are set.
	done    chan struct{}
	outcome Outcome
	err     error
}

// Outcome is how far a reload has come.
type Outcome struct {
	// Status is "reloaded", "unchanged", or "loading" for one to ask about again.
	Status   string `json:"status"`
	ReloadID string `json:"reload_id"`
	// LayoutHash is that of the layout that it has left in place.
	LayoutHash string `json:"layout_hash,omitempty"`
}

// NewReloader returns a reloader. It reads nothing until it runs.
func NewReloader(config ReloaderConfig) *Reloader {
	return &Reloader{config: config, asked: make(chan *reload, 1)}
}

// Reload has the files read as they are now, or later, and waits as Await does. Those who ask while one reload runs share
// the next.
func (r *Reloader) Reload() (Outcome, error) {
	r.mu.Lock()
	if len(r.recent) == 0 || r.recent[len(r.recent)-1].begun {
		next := &reload{id: rand.Text(), done: make(chan struct{})}
		r.recent = append(r.recent[max(0, len(r.recent)+1-remembered):], next)
		r.asked <- next // There is room, since the one before has been taken.
	}
	next := r.recent[len(r.recent)-1]
	r.mu.Unlock()
	return next.await()
}

// Await returns the outcome of a reload, or "loading" if that does not come within some seconds.
func (r *Reloader) Await(id string) (Outcome, error) {
	r.mu.Lock()
	recent := slices.Clone(r.recent)
	r.mu.Unlock()
	at := slices.IndexFunc(recent, func(l *reload) bool { return l.id == id })
	if at < 0 {
		return Outcome{}, api.NotFound.Errorf("that is none of the last %d reloads since this world started", remembered)
	}
	return recent[at].await()
}

func (l *reload) await() (Outcome, error) {
	select {
	case <-l.done:
		return l.outcome, l.err
	case <-time.After(patience):
		return Outcome{Status: "loading", ReloadID: l.id}, nil
	}
}

// Run serves reloads until ctx ends.
func (r *Reloader) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case next := <-r.asked:
			r.mu.Lock()
			next.begun = true
			r.mu.Unlock()
			if guard.Run(r.config.Log, "reloading the layout", func() { next.outcome, next.err = r.read(ctx) }) != nil {
				next.err = guard.ErrInternal
			}
			next.outcome.ReloadID = next.id
			close(next.done)
		}
	}
}

func (r *Reloader) read(ctx context.Context) (Outcome, error) {
	c := r.config
	plan, rules, err := c.Load()
	if err == nil && plan.Hash == c.Current.Layout().Hash {
		return Outcome{Status: "unchanged", LayoutHash: plan.Hash}, nil
	}
	if err == nil {
		err = ctx.Err() // A shutdown has begun, and the services may have stopped.
	}
	if err == nil {
		err = c.SetSpaces(plan, rules, func() {
			c.Current.set(plan)
			c.SetStations(plan)
		})
	}
	if err != nil {
		c.Log.Warn("plaza: the layout was not reloaded, and stays as it was: %v", err)
		return Outcome{}, refusal(err)
	}
	c.Log.Info("plaza: reloaded the layout: %d spaces, with the layout_hash %s", len(plan.Spaces), plan.Hash)
	return Outcome{Status: "reloaded", LayoutHash: plan.Hash}, nil
}

// refusal has the whole cause, since only operators read it. gRPC takes a header of limited size, and only valid text.
func refusal(cause error) error {
	return api.BadRequest.Errorf("%.2000s", string([]rune(cause.Error())))
}
