package nakamatest

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"
)

// Server is one run of one Nakama process.
type Server struct {
	// Nakama, Initializer, SQL and Log are, with Context, what InitModule is given.
	Nakama      runtime.NakamaModule
	Initializer runtime.Initializer
	SQL         *sql.DB
	Log         *Log
	// API makes the calls that come over HTTP.
	API API
	// Metrics has what the plugin has reported.
	Metrics *Metrics
	// Faults befall this server alone.
	Faults

	db      *Database
	config  Config
	hooks   *initializer
	tracker *tracker
	matches *matches
	workers chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc
	exited  chan struct{}

	mu           sync.Mutex
	stalledUntil time.Time
	// revoked are the users whose tokens this server refuses. Other servers know nothing of that.
	revoked map[string]bool
}

// module is runtime.NakamaModule. What its parts lack is found one level down, in a nil interface.
type module struct {
	storage
	accounts
	streams
	files
	*matches
	*Metrics
	missing
}

type missing struct{ runtime.NakamaModule }

// NewServer starts a server with no plugin. It ends with the test, and shows its log if that has failed.
func NewServer(db *Database, config Config) *Server {
	config.Name, config.Grace = cmp.Or(config.Name, "plaza"), max(0, cmp.Or(config.Grace, 10*time.Second))
	config.Env = maps.Clone(config.Env)
	s := &Server{
		Log: &Log{}, Metrics: &Metrics{values: map[string]float64{}}, db: db, config: config, tracker: newTracker(),
		workers: make(chan struct{}, eventWorkers), exited: make(chan struct{}), revoked: map[string]bool{},
	}
	s.ctx, s.cancel = context.WithCancel(with(context.Background(), runtime.RUNTIME_CTX_ENV, config.Env, runtime.RUNTIME_CTX_NODE, config.Name))
	s.hooks, s.matches, s.API, s.SQL = newInitializer(s), newMatches(s), API{s}, sql.OpenDB(connection{s})
	s.Initializer = s.hooks
	s.Nakama = &module{storage: storage{s}, accounts: accounts{s}, streams: streams{s}, files: files{s}, matches: s.matches, Metrics: s.Metrics}
	db.t.Cleanup(func() {
		s.Crash()
		if lines := s.Log.Lines(""); db.t.Failed() && lines != nil {
			db.t.Logf("the log of %s ends:\n%s", config.Name, strings.Join(lines[max(0, len(lines)-40):], "\n"))
		}
	})
	return s
}

// Context is InitModule's. It ends when the process does.
func (s *Server) Context() context.Context { return s.ctx }

// Stall makes the process stand still for a while from now, and returns at once. No socket is read, no match runs, and no
// event, HTTP call or database call starts. The plugin's own timers still fire, which in a real stall they would not.
func (s *Server) Stall(period time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if until := time.Now().Add(period); until.After(s.stalledUntil) {
		s.stalledUntil = until
	}
}

// Shutdown is SIGTERM. It returns when the process has exited, with the time that took.
func (s *Server) Shutdown() time.Duration {
	began := time.Now()
	if !s.awake() {
		return time.Since(began)
	} else if s.config.Grace == 0 {
		// Matches are stopped with no callback, a moment before InitModule's context ends.
		for _, m := range s.matches.all() {
			m.stop()
		}
		took := time.Since(began)
		time.Sleep(time.Millisecond)
		s.Crash()
		return took
	}
	ctx, cancel := context.WithTimeoutCause(s.ctx, s.config.Grace, runtime.ErrGracePeriodExpired)
	defer cancel()
	hookDone, matchesDone := make(chan struct{}), s.matches.terminate()
	go func() {
		defer close(hookDone)
		if hook := s.hooks.shutdown; hook != nil {
			hook(ctx, s.Log, s.SQL, s.Nakama)
		}
	}()
	for _, done := range []<-chan struct{}{matchesDone, hookDone} {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	s.Crash()
	return time.Since(began)
}

// Crash ends the process at once. Its sockets close with no events, and nothing that the plugin does from now has any effect.
func (s *Server) Crash() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Exited() {
		return
	}
	s.Log.close()
	close(s.exited)
	for _, socket := range s.tracker.all() {
		socket.link.hangUp(s.config.LoseLastWords, nil)
	}
	s.cancel()
	_ = s.SQL.Close() // Its connections have nothing that can fail.
}

// Exited reports whether the process has ended.
func (s *Server) Exited() bool { return closed(s.exited) }

// awake waits out a stall, and reports whether the process still runs.
func (s *Server) awake() bool {
	for !s.Exited() {
		s.mu.Lock()
		wait := time.Until(s.stalledUntil)
		s.mu.Unlock()
		if wait <= 0 {
			return true
		}
		select {
		case <-time.After(wait):
		case <-s.exited:
		}
	}
	return false
}

// call runs the effect of one of the plugin's calls, as far as faults let it.
func (s *Server) call(ctx context.Context, name, about string, effect func() error) error {
	return s.take(name, about, false).around(ctx, s.exited, func() error {
		if s.Exited() {
			return ErrExited
		}
		return effect()
	})
}

// transact is call for what reaches the database.
func (s *Server) transact(ctx context.Context, name, about string, effect func(*Tables) error) error {
	return s.call(ctx, name, about, func() error {
		return s.db.take(name, about, false).around(ctx, s.exited, func() error {
			if !s.awake() {
				return ErrExited
			}
			s.db.mu.Lock()
			defer s.db.mu.Unlock()
			if s.db.down {
				return ErrDown
			} else if ctx.Err() != nil {
				return ctx.Err()
			}
			return effect(&s.db.tables)
		})
	})
}

// pass stands for one of Nakama's own queues, in which a fault can delay or lose something. It never waits.
func (s *Server) pass(name, about string, deliver func()) {
	fault := s.take(name, about, true)
	if fault == nil {
		deliver()
		return
	}
	go func() {
		if fault.suffer(s.ctx, s.exited) == nil {
			deliver()
		}
	}()
}

// emit has a worker run the handlers of an event.
func (s *Server) emit(ctx context.Context, handlers []eventHandler, event *api.Event) {
	go func() {
		select {
		case s.workers <- struct{}{}:
			defer func() { <-s.workers }()
		case <-s.exited:
		}
		if s.awake() {
			for _, handle := range handlers {
				handle(ctx, s.Log, event)
			}
		}
	}()
}

// with adds keys and values to a context.
func with(ctx context.Context, pairs ...any) context.Context {
	for i := 0; i < len(pairs); i += 2 {
		ctx = context.WithValue(ctx, pairs[i], pairs[i+1])
	}
	return ctx
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// offer puts something in a queue, unless that is full.
func offer[T any](queue chan<- T, item T) bool {
	select {
	case queue <- item:
		return true
	default:
		return false
	}
}
