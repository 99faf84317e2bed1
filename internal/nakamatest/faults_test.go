package nakamatest_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

type (
	database = nakamatest.Database
	server   = nakamatest.Server
)

func onServer(t *testing.T, config nakamatest.Config, test func(*testing.T, *database, *server)) {
	synctest.Test(t, func(t *testing.T) {
		db := nakamatest.NewDatabase(t)
		test(t, db, nakamatest.NewServer(db, config))
	})
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	if t.Helper(); got != want {
		t.Errorf("%s: got %v, and not %v", what, got, want)
	}
}

func write(ctx context.Context, s *server, key string) error {
	_, err := s.Nakama.StorageWrite(ctx, []*runtime.StorageWrite{{Collection: "things", Key: key, Value: "{}"}})
	return err
}

func tell(t *testing.T, s *server, to nakamatest.User) {
	must(t, s.Nakama.StreamSend(0, to.ID, "", "", "hello", nil, true))
}

func TestAFaultBefallsTheCallsThatItNames(t *testing.T) {
	broken := errors.New("broken")
	for name, c := range map[string]struct {
		fault  nakamatest.Fault
		err    error
		took   time.Duration
		stored int
	}{
		"an error":       {nakamatest.Fault{Err: broken}, broken, 0, 0},
		"a lost answer":  {nakamatest.Fault{Err: broken, AfterEffect: true}, broken, 0, 1},
		"a delay":        {nakamatest.Fault{Delay: time.Second}, nil, time.Second, 1},
		"a hang":         {nakamatest.Fault{Hang: true}, context.DeadlineExceeded, time.Minute, 0},
		"a late answer":  {nakamatest.Fault{Hang: true, AfterEffect: true}, context.DeadlineExceeded, time.Minute, 1},
		"this call":      {nakamatest.Fault{Call: "StorageWrite", About: "things/a", Err: broken}, broken, 0, 0},
		"another call":   {nakamatest.Fault{Call: "StorageRead", Err: broken}, nil, 0, 1},
		"another object": {nakamatest.Fault{About: "things/b", Err: broken}, nil, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			onServer(t, nakamatest.Config{}, func(t *testing.T, db *database, s *server) {
				c.fault.Times = 1
				db.Inject(c.fault)
				ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
				defer cancel()
				began := time.Now()
				want(t, "the error", write(ctx, s, "a"), c.err)
				want(t, "the time", time.Since(began), c.took)
				want(t, "the objects", len(db.Objects("things")), c.stored)
				want(t, "the next call's error", write(s.Context(), s, "a"), nil)
				want(t, "the calls", s.Calls("StorageWrite"), 2)
			})
		})
	}
}

func TestAHungCallGoesOnWhenItsFaultIsLifted(t *testing.T) {
	onServer(t, nakamatest.Config{}, func(t *testing.T, _ *database, s *server) {
		began := time.Now()
		time.AfterFunc(time.Hour, s.Inject(nakamatest.Fault{Hang: true}))
		must(t, write(s.Context(), s, "a"))
		want(t, "the time", time.Since(began), time.Hour)
	})
}

func TestAnOutageReachesEveryServerAndACrashOnlyOne(t *testing.T) {
	onServer(t, nakamatest.Config{}, func(t *testing.T, db *database, oak *server) {
		ctx, elm, ann := t.Context(), nakamatest.NewServer(db, nakamatest.Config{Name: "elm"}), db.AddUser("ann")
		db.Answer("SELECT count(*) FROM storage", func(tables *nakamatest.Tables, _ []any) ([][]any, error) {
			return [][]any{{int64(len(tables.Objects))}}, nil
		})
		var count int
		query := func() error { return elm.SQL.QueryRowContext(ctx, "SELECT count(*)\n\tFROM storage").Scan(&count) }
		must(t, write(ctx, oak, "a"))
		db.Down()
		want(t, "a write", write(ctx, oak, "b"), nakamatest.ErrDown)
		want(t, "a query", query(), nakamatest.ErrDown)
		db.Up()

		onOak, onElm := oak.Connect(ann), elm.Connect(ann)
		oak.Crash()
		want(t, "a write after the crash", write(ctx, oak, "c"), nakamatest.ErrExited)
		want(t, "the sockets that are closed", [2]bool{onOak.Closed(), onElm.Closed()}, [2]bool{true, false})
		must(t, query())
		want(t, "the objects", count, 1)
	})
}

func TestAStallHoldsUpSocketsAndTheDatabase(t *testing.T) {
	onServer(t, nakamatest.Config{}, func(t *testing.T, db *database, s *server) {
		socket, began := s.Connect(db.AddUser("ann")), time.Now()
		s.Stall(time.Second)
		must(t, socket.LeaveMatch("none"))
		s.Stall(time.Second)
		must(t, write(s.Context(), s, "a"))
		want(t, "the time", time.Since(began), 2*time.Second)
	})
}

func TestASocketThatDoesNotReadIsClosedAfter64Messages(t *testing.T) {
	onServer(t, nakamatest.Config{}, func(t *testing.T, db *database, s *server) {
		socket := s.Connect(db.AddUser("ann"))
		for _, count := range []int{64, 65} {
			socket.Pause()
			for range count {
				tell(t, s, socket.User)
			}
			socket.Resume()
			want(t, fmt.Sprint("closed after ", count), socket.Closed(), count > 64)
			want(t, "the messages", len(socket.Received()), 64)
		}
	})
}

func TestAnEndEventComesLateForASilentDropAndCanBeLost(t *testing.T) {
	onServer(t, nakamatest.Config{}, func(t *testing.T, db *database, s *server) {
		ends := make(chan time.Time, 2)
		must(t, s.Initializer.RegisterEventSessionEnd(func(context.Context, runtime.Logger, *api.Event) { ends <- time.Now() }))
		cut, lost, began := s.Connect(db.AddUser("ann")), s.Connect(db.AddUser("ben")), time.Now()
		s.Inject(nakamatest.Fault{Call: "SessionEnd", About: lost.SessionID, Err: errors.New("lost")})
		lost.Close()
		cut.Cut()
		tell(t, s, cut.User)
		want(t, "the first end", (<-ends).Sub(began), 25*time.Second)
		want(t, "the messages", len(cut.Received()), 0)
	})
}

func TestLastWordsCanBeLost(t *testing.T) {
	for _, lose := range []bool{false, true} {
		onServer(t, nakamatest.Config{SingleSocket: true, LoseLastWords: lose}, func(t *testing.T, db *database, s *server) {
			ann := db.AddUser("ann")
			older, newer := s.Connect(ann), s.Connect(ann)
			synctest.Wait()
			tell(t, s, ann)
			must(t, s.Nakama.UsersBanId(s.Context(), []string{ann.ID}))
			var codes []int32
			for _, message := range slices.Concat(older.Received(), newer.Received()) {
				codes = append(codes, message.GetNotifications().GetNotifications()[0].GetCode())
			}
			want(t, "the notifications", fmt.Sprint(codes), map[bool]string{false: "[-7 -8]", true: "[]"}[lose])
			want(t, "both closed", older.Closed() && newer.Closed(), true)
			_, err := s.Dial(ann)
			want(t, "connecting after the ban", err, nakamatest.ErrRevoked)
		})
	}
}

// lingerer is a match that goes on for some ticks after it is told to end.
type lingerer struct {
	runtime.Match
	ticks  int
	ending bool
}

func (l *lingerer) MatchInit(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, map[string]any) (any, int, string) {
	return l, 1, ""
}

func (l *lingerer) MatchTerminate(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, int) any {
	l.ending = true
	return l
}

func (l *lingerer) MatchLoop(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, runtime.MatchDispatcher, int64, any, []runtime.MatchData) any {
	if l.ticks--; l.ending && l.ticks <= 0 {
		return nil
	}
	return l
}

func TestAShutdownWaitsForMatchesAndTheHookWithinItsGrace(t *testing.T) {
	for _, c := range []struct{ grace, match, hook, took time.Duration }{{10, 3, 1, 3}, {10, 1, 4, 4}, {10, 60, 1, 10}, {10, 1, 60, 10}, {-1, 3, 1, 0}} {
		onServer(t, nakamatest.Config{Grace: c.grace * time.Second}, func(t *testing.T, _ *database, s *server) {
			var hooked atomic.Bool
			must(t, s.Initializer.RegisterShutdown(func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) {
				hooked.Store(true)
				time.Sleep(c.hook * time.Second)
			}))
			must(t, s.Initializer.RegisterMatch("lingerer", func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule) (runtime.Match, error) {
				return &lingerer{ticks: int(c.match)}, nil
			}))
			_, err := s.Nakama.MatchCreate(s.Context(), "lingerer", nil)
			must(t, err)
			want(t, fmt.Sprint("the time of ", c), s.Shutdown(), c.took*time.Second)
			want(t, "whether the hook ran", hooked.Load(), c.grace > 0)
		})
	}
}
