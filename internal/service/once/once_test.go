package once

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

type world struct {
	*Runner
	*nakamatest.Server
}

func withTwoWorlds(t *testing.T, test func(t *testing.T, db *nakamatest.Database, oak, elm world)) {
	synctest.Test(t, func(t *testing.T) {
		db := nakamatest.NewDatabase(t)
		oak, elm := nakamatest.NewServer(db, nakamatest.Config{Name: "oak"}), nakamatest.NewServer(db, nakamatest.Config{Name: "elm"})
		test(t, db, world{New(oak.Nakama, oak.Log), oak}, world{New(elm.Nakama, elm.Log), elm})
	})
}

func succeed(context.Context) error { return nil }

func (w world) want(t *testing.T, key string, work func(context.Context) error, wantRan bool, wantErr string) {
	t.Helper()
	if ran, err := w.Do(t.Context(), key, work); ran != wantRan || (err == nil) != (wantErr == "") || err != nil && !strings.Contains(err.Error(), wantErr) {
		t.Errorf("%q: ran is %v, with the error %v", key, ran, err)
	}
}

func TestOfManyCallsAtOnceOneRunsAndTheRestWaitForIt(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, db *nakamatest.Database, oak, elm world) {
		db.Inject(nakamatest.Fault{Call: "StorageWrite", Delay: time.Millisecond})
		var runs atomic.Int32
		var calls sync.WaitGroup
		for _, w := range []world{oak, elm, oak, elm} {
			calls.Go(func() {
				_, err := w.Do(t.Context(), "weekly/7", func(context.Context) error { time.Sleep(5 * time.Second); runs.Add(1); return nil })
				if err != nil || runs.Load() != 1 {
					t.Error(runs.Load(), err)
				}
			})
		}
		calls.Wait()
		time.Sleep(24 * time.Hour)
		elm.want(t, "weekly/7", succeed, false, "")
		elm.want(t, "weekly/8", succeed, true, "")
	})
}

func TestWorkThatFailsOrPanicsIsLeftToTheNextCall(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, _ *nakamatest.Database, oak, elm world) {
		began := time.Now()
		oak.want(t, "k", func(context.Context) error { return errors.New("no luck") }, true, "no luck")
		oak.want(t, "k", func(context.Context) error { panic("boom") }, true, "boom")
		if elm.want(t, "k", succeed, true, ""); time.Since(began) > 0 {
			t.Error("it waited for a claim that was given back")
		}
	})
}

func TestAWorldThatWaitsTakesOverFromOneThatCrashesOrHangs(t *testing.T) {
	for _, crashes := range []bool{true, false} {
		withTwoWorlds(t, func(t *testing.T, _ *nakamatest.Database, oak, elm world) {
			began := time.Now()
			go oak.want(t, "k", func(ctx context.Context) error {
				if crashes {
					oak.Crash()
					return nil
				}
				<-ctx.Done()
				return ctx.Err()
			}, true, map[bool]string{true: "may be done again", false: "too long"}[crashes])
			synctest.Wait()
			if elm.want(t, "k", succeed, true, ""); time.Since(began) < claimFor {
				t.Error("it did not wait for the claim to lapse")
			}
		})
	}
}

func TestWorkIsMarkedThroughAnOutageAndALostAnswer(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, db *nakamatest.Database, oak, elm world) {
		oak.want(t, "outage", func(context.Context) error { db.Down(); time.AfterFunc(5*time.Second, db.Up); return nil }, true, "")
		oak.want(t, "lost", func(context.Context) error {
			db.Inject(nakamatest.Fault{Call: "StorageWrite", Times: 1, Err: nakamatest.ErrDown, AfterEffect: true})
			return nil
		}, true, "")
		elm.want(t, "outage", succeed, false, "")
		elm.want(t, "lost", succeed, false, "")
	})
}

func TestNothingRunsWithABadKeyOrRecordOrNoDatabase(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, db *nakamatest.Database, oak, _ world) {
		for _, key := range []string{"", "a\x00", "\xff", strings.Repeat("é", 129)} {
			oak.want(t, key, succeed, false, "1 to 128")
		}
		db.Put(collection, "later", "", `{"version": 2}`)
		oak.want(t, "later", succeed, false, "left alone")
		db.Down()
		oak.want(t, "k", succeed, false, "down")
	})
}
