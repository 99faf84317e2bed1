package places_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

// breaks each return the device that plays on. All but a long drop keep the place.
var breaks = map[string]func(*server, *player) *player{
	"drop":        func(_ *server, p *player) *player { p.Drop(); return p },
	"silent drop": func(_ *server, p *player) *player { p.Socket.Cut(); return p },
	"takeover":    func(s *server, p *player) *player { return s.Device(p.User) },
	"reload":      func(_ *server, p *player) *player { return p },
	"restart":     func(s *server, p *player) *player { s.Restart(); return p },
	"crash":       func(s *server, p *player) *player { time.Sleep(10 * time.Second); s.StartAgain(); return p },
}

func TestThePlaceAndThePortalOfferOutlastEveryBreak(t *testing.T) {
	for name, befall := range breaks {
		t.Run(name, func(t *testing.T) {
			inVillage(t, module.Config{}, func(t *testing.T, s *server) {
				ann := enter(s, "ann", "yard")
				ann.WalkTo(1000, 0)
				first := ann.Told().Welcome
				ann = befall(s, ann)
				ann.Reconnect()
				ann.Await("a Welcome and the offer", func(t *told) bool { return t.Welcome != first && len(t.Portals) > 0 })
				time.Sleep(5 * time.Second)
				if got := ann.Told(); got.Self().Motion.Position != (vec{X: 1000}) || len(got.Portals) != 1 {
					t.Fatalf("she is at %v, and was offered %v", got.Self().Motion.Position, got.Portals)
				}
				if ann.Enter("garden"); ann.Told().Self().Motion.Position != (vec{X: 500, Y: 500}) {
					t.Fatalf("the portal led to %v", ann.Told().Self().Motion.Position)
				}
			})
		})
	}
}

func TestAfterALongDropThereIsNoPlaceAndNoOffer(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.WalkTo(1000, 0)
		ann.Drop()
		time.Sleep(35 * time.Second)
		if back := ann.Reconnect(); back.Space != nil {
			t.Fatalf("she is given %v", back.Space)
		}
		ann.Enter("yard")
		if time.Sleep(time.Second); len(ann.Told().Portals) > 0 || ann.Told().Self().Motion.Position != (vec{}) {
			t.Fatalf("she is told %+v", ann.Told().Space)
		}
	}, "PLAZA_REJOIN_GRACE=30s")
}

func TestAnOfferIsMadeAgainUntilThePlayerWalksAwayFromIt(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		offersAfterADrop := func(meanwhile func()) int {
			ann.Drop()
			time.Sleep(time.Second)
			meanwhile()
			ann.Reconnect()
			time.Sleep(3 * time.Second)
			return len(ann.Told().Portals)
		}
		ann.WalkTo(1300, 0)
		ranThrough := offersAfterADrop(func() {})
		ann.WalkTo(1400, 0)
		walkedOn := offersAfterADrop(func() {})
		sent := offersAfterADrop(func() { must(t, yardOf(s).OpenPortal(ann.ID, space.ID{Name: "garden"}, "")) })
		if ranThrough != 1 || walkedOn != 0 || sent != 1 {
			t.Fatalf("got %d, %d and %d offers", ranThrough, walkedOn, sent)
		}
	})
}

func TestAJoinOnASocketThatIsInTheSpaceGivesAWelcomeAndAView(t *testing.T) {
	for _, where := range []string{"yard", "house"} {
		inVillage(t, module.Config{}, func(t *testing.T, s *server) {
			ann := enter(s, "ann", where)
			ann.WalkTo(200, 200)
			for range 2 {
				before := ann.Told().Welcome
				entry := ann.Enter(where)
				ann.Await("a new Welcome and view", func(t *told) bool { return t.Welcome != before && t.Self() != nil })
				if got := ann.Told(); got.Welcome.GetAvatar() != before.GetAvatar() || got.Removed[entry.MatchID] != nil || got.Gaps > 0 {
					t.Fatalf("she is told %+v", got)
				}
			}
			ann.WalkTo(300, 300)
		})
	}
}

func TestAJoinThatOvertakesItsLeaveStillGetsIn(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		s.Inject(nakamatest.Fault{Call: "MatchLeave", Times: 1, Delay: 200 * time.Millisecond})
		must(t, ann.Socket.LeaveMatch(ann.Told().SpaceMatch))
		ann.Enter("yard")
		time.Sleep(time.Second)
		ann.WalkTo(300, 300)
	})
}

func TestAnEntryThatFailsKeepsThePlaceFromBeforeARestart(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.WalkTo(0, 300)
		s.Restart()
		ann.Connect()
		s.Inject(nakamatest.Fault{Call: "MatchCreate", Times: 1, Err: errors.New("no room")})
		wantToken(t, ann.Call("plaza_enter", object{"space": "garden"}, nil), api.Unavailable)
		if back := ann.Reconnect(); back.Space == nil || ann.Told().Self().Motion.Position != (vec{Y: 300}) {
			t.Fatalf("she is given %v", back.Space)
		}
	})
}

func TestAfterARenameTheAvatarHasItsNewName(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann, ben := enter(s, "ann", "yard"), enter(s, "ben", "yard")
		must(t, yardOf(s).SetLook(ann.ID, []byte("hat")))
		ann.WalkTo(0, 300)
		ann.Drop()
		anna := s.Device(s.DB.Rename(ann.ID, "anna"))
		anna.Reconnect()
		ben.Await("the new name", func(t *told) bool { return t.Near.Avatar(ann.ID).Name == "anna" && len(t.Near.Entities) == 2 })
		if self := anna.Told().Self(); self.Name != "anna" || string(self.Look) != "hat" || self.Motion.Position != (vec{Y: 300}) {
			t.Fatalf("she sees herself as %+v", self)
		}
		anna.WalkTo(0, 0)
	})
}

func TestCapacityHoldsInARush(t *testing.T) {
	config := module.Config{LoadLook: func(context.Context, string) ([]byte, error) { time.Sleep(50 * time.Millisecond); return nil, nil }}
	inVillage(t, config, func(t *testing.T, s *server) {
		var in, full atomic.Int32
		var rush sync.WaitGroup
		for i := range 40 {
			p := s.Player(fmt.Sprint("player", i))
			rush.Go(func() {
				if err := p.Call("plaza_enter", object{"space": []string{"yard", "garden", "house"}[i%3]}, nil); err == nil {
					in.Add(1)
				} else if plazatest.Token(err) == api.Full {
					full.Add(1)
				}
			})
		}
		if rush.Wait(); in.Load() != 10 || full.Load() != 30 {
			t.Fatalf("%d got in, and %d were told full", in.Load(), full.Load())
		}
	}, "PLAZA_CAPACITY=10")
}

func TestASeatIsNoWayAroundCapacity(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann, ben := enter(s, "ann", "yard"), s.Player("ben")
		ben.Play("duel")
		wantToken(t, ben.Call("plaza_enter", nil, nil), api.Full)
		ann.Enter("garden")
	}, "PLAZA_CAPACITY=1")
}

func TestAReservationInAnInstanceEndsWithTheFriendship(t *testing.T) {
	var plaza atomic.Pointer[module.Plaza]
	inVillage(t, friendsOnly(&plaza), func(t *testing.T, s *server) {
		plaza.Store(s.Plaza)
		host, guest := s.DB.AddUser("ann"), s.DB.AddUser("ben")
		s.DB.Befriend(host.ID, guest.ID)
		ben := s.Device(guest)
		var entry plazatest.Entry
		ben.MustCall("plaza_enter", object{"space": "house", "instance": host.ID}, &entry)
		must(t, s.API.DeleteFriend(guest, host.ID))
		if time.Sleep(time.Second); ben.Join(entry.MatchID) == nil {
			t.Fatal("he is in")
		}
	})
}
