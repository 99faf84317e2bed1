package storage

import (
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

func TestTheLastCheckpointOutlastsFaultsAndIsClaimedOnce(t *testing.T) {
	for name, fault := range map[string]nakamatest.Fault{
		"no fault":      {Call: "none"},
		"a lost answer": lostAnswer(checkpointCollection),
		"failures":      {About: checkpointCollection, Times: 5, Err: nakamatest.ErrDown},
		"a hang":        {About: checkpointCollection, Times: 1, Hang: true},
	} {
		t.Run(name, func(t *testing.T) {
			withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
				oak := startWorld(t, db, "oak", nil)
				oak.Inject(fault)
				for at := range int64(3) {
					oak.checkpoints.Save(checkpoint("g", at, "ada", "ben"))
					pass(time.Millisecond)
				}
				pass(30 * time.Second)
				oak.Crash()

				want(t, "another world's", must(startWorld(t, db, "elm", nil).claim("ada")), "")
				oak = startWorld(t, db, "oak", nil)
				want(t, "awaited", len(oak.orphans.Awaited()), 2)
				oak.Inject(lostAnswer(checkpointCollection))
				if _, err := oak.claim("ada"); err == nil {
					t.Fatal("a claim that failed says nothing")
				}
				want(t, "the first claim", must(oak.claim("ada")), "g at 2")
				want(t, "the second", must(oak.claim("ben")), "")
				want(t, "awaited", len(oak.orphans.Awaited()), 0)
			})
		})
	}
}

func TestOfTwoServersWithOneNameOnlyOneHasARound(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		first := startWorld(t, db, "oak", nil)
		first.checkpoints.Save(checkpoint("g", 1, "ada"))
		pass(time.Second)
		second, third, twin := startWorld(t, db, "oak", nil), startWorld(t, db, "oak", nil), startWorld(t, db, "oak", nil)
		pass(0)
		twin.worlds.duplicate.Store(true)
		_, err := twin.claim("ada")
		want(t, "a known duplicate", err, errNotOurs)
		want(t, "the quicker", must(second.claim("ada")), "g at 1")
		want(t, "the slower", must(third.claim("ada")), "")

		first.checkpoints.Save(checkpoint("g", 2, "ada"))
		first.checkpoints.Save(checkpoint("other", 2, "ben"))
		pass(5 * time.Second)
		want(t, "complaints", len(first.Log.Lines("Give each server its own PLAZA_WORLD")), 1)
		want(t, "stored", keys(db, checkpointCollection), "g other")
	})
}

func TestARoundThatNobodyComesBackToIsAborted(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		db.Put(checkpointCollection, "g", "", string(store(checkpoint("g", 1, "ada", "ben"))))
		db.Put(checkpointCollection, "later", "", `{"version": 99}`)
		db.Put(checkpointCollection, "torn", "", `{"version": 1, "world": "oak"}`)
		oak := startWorld(t, db, "oak", nil)
		pass(59 * time.Second)
		want(t, "within the hold", oak.missed("ada", ""), "")
		pass(2 * time.Second)
		want(t, "after it", oak.missed("ada", ""), "g final too_few_players")
		want(t, "checkpoints", keys(db, checkpointCollection), "later torn")
		want(t, "complaints", len(oak.Log.Lines("is left alone")), 2)
	})
}

func TestASlowCheckpointDoesNotLandAfterItsResult(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak := startWorld(t, db, "oak", nil)
		oak.Inject(nakamatest.Fault{Call: "StorageWrite", About: checkpointCollection, Delay: 5 * time.Second})
		oak.checkpoints.Save(checkpoint("g", 1, "ada", "ben"))
		pass(time.Second)
		oak.checkpoints.Save(checkpoint("g", 2, "ada", "ben"))
		receipt := oak.results.Finish(won("g", "ada", "ben"), nil, 0)
		pass(time.Minute)
		want(t, "final", receipt.Final(), true)
		want(t, "checkpoints", keys(db, checkpointCollection), "")
	})
}

func TestACheckpointThatLandedAfterItsResultIsNotPlayedOn(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		startWorld(t, db, "oak", nil).results.Finish(won("g", "ada", "ben"), nil, 0)
		pass(time.Second)
		db.Put(checkpointCollection, "g", "", string(store(checkpoint("g", 1, "ada", "ben"))))
		oak := startWorld(t, db, "oak", nil)
		want(t, "claimed", must(oak.claim("ada")), "")
		want(t, "missed", oak.missed("ada", ""), "g final")
		want(t, "checkpoints", keys(db, checkpointCollection), "")
	})
}

func TestOfTwoCheckpointsWithOnePlayerTheLaterCounts(t *testing.T) {
	for _, order := range [][]string{{"a", "b"}, {"b", "a"}} {
		withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
			for _, gameID := range order {
				db.Put(checkpointCollection, gameID, "", string(store(checkpoint(gameID, 1, "ada", "rival in "+gameID))))
				pass(time.Minute)
			}
			oak := startWorld(t, db, "oak", nil)
			want(t, "claimed", must(oak.claim("ada")), order[1]+" at 1")
			pass(2 * time.Minute)
			want(t, "told of the abandoned", oak.missed("ada", "")+"|"+oak.missed("rival in "+order[0], ""), "|"+order[0]+" final too_few_players")
		})
	}
}
