package storage

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/matches/space"
)

var house = space.ID{Name: "house", Instance: "ada"}

// holder takes the lease if it can, and returns the address of the world that has it.
func (r *rig) holder() string {
	_, err := r.leases.Lease(r.Context(), house, func() {})
	if way, elsewhere := errors.AsType[*model.Redirect](err); elsewhere {
		return way.Address
	} else if refusal, refused := errors.AsType[*api.Error](err); refused {
		return string(refusal.Token)
	}
	return r.leases.address
}

func TestALeaseHoldsUntilItIsReleasedOrItsWorldEnds(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak, elm := startWorld(t, db, "oak", nil), startWorld(t, db, "elm", nil)
		release := must(oak.leases.Lease(oak.Context(), house, func() { t.Error("the lease is lost") }))
		pass(time.Minute)
		want(t, "while held", elm.holder(), "https://oak")
		oak.Inject(lostAnswer(leaseCollection))
		release()
		pass(time.Second)
		want(t, "once released", elm.holder(), "https://elm")

		elm.Crash()
		pass(pulseLife - pulseInterval - time.Second)
		want(t, "just after a crash", oak.holder(), "https://elm")
		pass(pulseInterval + time.Second)
		want(t, "later", oak.holder(), "https://oak")
		db.Down()
		want(t, "in an outage", oak.holder(), "unavailable")
	})
}

func TestAWorldThatLostTheDatabaseLearnsThatItsLeaseIsTaken(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak, elm := startWorld(t, db, "oak", nil), startWorld(t, db, "elm", nil)
		var lost atomic.Int32
		release := must(oak.leases.Lease(oak.Context(), house, func() { lost.Add(1) }))
		lift := oak.Inject(nakamatest.Fault{Err: nakamatest.ErrDown})
		pass(time.Minute)
		elm.worlds.heard = map[string]*model.Redirect{"oak": {}}
		want(t, "while the relay hears it", elm.holder(), "https://oak")
		elm.worlds.heard = nil
		want(t, "with no sign of it", elm.holder(), "https://elm")
		lift()
		pass(10 * time.Second)
		want(t, "told", lost.Load(), 1)
		release()
		pass(10 * time.Second)
		want(t, "after its late release", oak.holder(), "https://elm")
	})
}
