package storage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

func TestAResultIsNewsToThoseWhoMayHaveMissedIt(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak := startWorld(t, db, "oak", nil)
		db.Down()
		receipt := oak.results.Finish(won("g", "ada", "ben"), map[string]string{"ada": "phone"}, 0)
		for _, status := range []string{"pending", "final"} {
			pass(5 * time.Second)
			want(t, "final", receipt.Final(), status == "final")
			want(t, "the socket that saw it", oak.missed("ada", "phone"), "")
			want(t, "another", oak.missed("ada", "tablet"), "g "+status)
			want(t, "someone who was away", oak.missed("ben", "phone"), "g "+status)
			db.Up()
		}
		oak.Crash()
		pass(time.Minute)
		oak = startWorld(t, db, "oak", nil)
		want(t, "a minute on", oak.missed("ada", "tablet")+"|"+oak.missed("ben", ""), "|g final")
		pass(9 * time.Minute)
		want(t, "ten minutes on", oak.missed("ben", ""), "")
	})
}

func TestARewardIsPaidOnceWhicheverAnswerIsLost(t *testing.T) {
	for _, about := range []string{resultCollection + "/", payoutCollection, "StorageDelete"} {
		t.Run(about, func(t *testing.T) {
			withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
				ada := db.AddUser("ada").ID
				var oak *rig
				oak = startWorld(t, db, "oak", func(ctx context.Context, record minigame.Record) error {
					return Payouts{oak.store}.PayOnce(ctx, record.GameID, []*runtime.WalletUpdate{{UserID: record.Winners()[0].GetUserId(), Changeset: map[string]int64{"coins": 10}}})
				})
				fault := lostAnswer(about)
				if about == "StorageDelete" {
					fault.Call, fault.About = about, unheardCollection
				}
				oak.Inject(fault)
				oak.results.Finish(won("g", ada, "ben"), nil, 0)
				pass(time.Minute)
				want(t, "retries", len(oak.Log.Lines("again")), 1)
				want(t, "coins", db.Wallet(ada)["coins"], 10)
				want(t, "unheard", keys(db, unheardCollection), "")
			})
		})
	}
}

func TestOnResultIsCalledUntilItSucceedsAcrossRestarts(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		began, calls := time.Now(), make(chan int, 100)
		oak := startWorld(t, db, "oak", func(context.Context, minigame.Record) error {
			if calls <- int(time.Since(began).Seconds()); len(calls) == 2 {
				panic("oops")
			}
			return errors.New("not yet")
		})
		oak.results.Finish(won("g", "ada", "ben"), nil, 0)
		pass(200 * time.Second)
		oak.Crash()
		for _, second := range []int{0, 1, 3, 7, 15, 31, 63, 123, 183} {
			want(t, "the time of a call", <-calls, second)
		}

		accept := func(context.Context, minigame.Record) error { calls <- 0; return nil }
		startWorld(t, db, "elm", accept)
		pass(time.Minute)
		want(t, "another world's calls", len(calls), 0)
		startWorld(t, db, "oak", accept)
		pass(time.Minute)
		want(t, "calls after the restart", len(calls), 1)
		want(t, "unheard", keys(db, unheardCollection), "")
	})
}

func TestAPaymentNeedsAKeyThatFits(t *testing.T) {
	for _, key := range []string{"", strings.Repeat("k", maxPayoutKey+1)} {
		if err := (Payouts{}).PayOnce(t.Context(), key, nil); err == nil {
			t.Errorf("the key %q is taken", key)
		}
	}
}

func TestHungCallsHoldUpNoOtherResultAndNeverOverlap(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		var hanging atomic.Int32
		mended, heard := make(chan struct{}), make(chan string, 100)
		oak := startWorld(t, db, "oak", func(_ context.Context, record minigame.Record) error {
			if record.GameID[0] == 'h' {
				hanging.Add(1)
				select {
				case <-mended:
				case <-t.Context().Done():
				}
			} else {
				heard <- record.GameID
			}
			return nil
		})
		for i := range 3 * maxCallsActive {
			oak.results.Finish(won(fmt.Sprint("hung", i), "ada", "ben"), nil, 0)
		}
		for i := range 60 {
			pass(time.Second)
			oak.results.Finish(won(fmt.Sprint("sound", i), "ada", "ben"), nil, 0)
			pass(4 * time.Second)
			want(t, "results that are heard", len(heard), i+1)
		}
		want(t, "calls that hang", hanging.Load(), 3*maxCallsActive)
		want(t, "named in the log", len(oak.Log.Lines("Config.OnResult was too slow")), 3*maxCallsActive)
		close(mended)
		pass(2 * time.Minute)
		want(t, "unheard", keys(db, unheardCollection), "")
	})
}

func TestAResultThatIsStoredLateDoesNotHideALaterOne(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak := startWorld(t, db, "oak", nil)
		oak.Inject(nakamatest.Fault{About: resultCollection + "/first", Times: 3, Err: nakamatest.ErrDown})
		oak.results.Finish(won("first", "ada", "ben"), nil, 0)
		oak.results.Finish(won("second", "ada", "cy"), nil, 0)
		pass(10 * time.Second)
		oak.Crash()
		oak = startWorld(t, db, "oak", nil)
		want(t, "last games", oak.missed("ada", "")+", "+oak.missed("ben", ""), "second final, first final")
	})
}
