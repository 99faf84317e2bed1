package places_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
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

func TestAPortalLeadsToItsSpawnAndTheLookGoesAlong(t *testing.T) {
	config := module.Config{LoadLook: func(context.Context, string) ([]byte, error) { return []byte("plain"), nil }}
	inVillage(t, config, func(t *testing.T, s *server) {
		ann, ben := enter(s, "ann", ""), enter(s, "ben", "yard")
		yard := ann.Told().SpaceMatch
		must(t, yardOf(s).SetState(ann.ID, []byte("muddy")))
		ann.WalkTo(1000, 0)
		if portals := ann.Told().Portals; len(portals) != 1 || portals[0].GetSpace() != "garden" {
			t.Fatalf("got the portals %v", portals)
		}
		ann.Enter("garden")
		if self := ann.Told().Self(); self.Motion.Position != (vec{X: 500, Y: 500}) || string(self.Look) != "plain" || string(self.State) != "muddy" {
			t.Fatalf("she arrives as %+v", self)
		}
		awaitRemoval(ann, yard, api.Left)
		ben.Await("her going", func(t *told) bool { return t.Near.Avatar(ann.ID) == nil })
	})
}

func TestAnEntryThatCannotBeIsRefusedWithItsCause(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann := s.Player("ann")
		wantToken(t, ann.Call("plaza_enter", object{"space": "moon"}, nil), api.NotFound)
		wantToken(t, ann.Call("plaza_enter", object{"space": "yard", "instance": "a"}, nil), api.BadRequest)
		wantToken(t, ann.Call("plaza_enter", object{"space": "house", "instance": strings.Repeat("a", 129)}, nil), api.BadRequest)
		wantToken(t, ann.Call("plaza_enter", object{"space": "house", "instance": "bens"}, nil), api.Forbidden)
		wantToken(t, ann.Join(enter(s, "ben", "yard").Told().SpaceMatch), api.NoSeat)

		s.Inject(nakamatest.Fault{Call: "MatchCreate", Times: 1, Err: errors.New("no room")})
		wantToken(t, ann.Call("plaza_enter", object{"space": "garden"}, nil), api.Unavailable)
		ann.Enter("garden")
	})
}

func TestAFriendAppearsBesideTheOther(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		annUser, benUser := s.DB.AddUser("ann"), s.DB.AddUser("ben")
		s.DB.Befriend(annUser.ID, benUser.ID)
		ann, ben := s.Device(annUser), s.Device(benUser)
		ann.Enter("garden")
		ann.WalkTo(-1500, -1500)
		var entry plazatest.Entry
		ben.MustCall("plaza_enter", object{"friend_id": ann.ID}, &entry)
		ben.Arrive(entry)
		if at := ben.Told().Self().Motion.Position; max(at.X, at.Y) > -1300 || min(at.X, at.Y) < -1700 {
			t.Fatalf("he appears at %v", at)
		}
	})
}

func TestARushSharesOneOpeningAndFillsRoomsOfFifty(t *testing.T) {
	var opened atomic.Int32
	rules := space.Rules{
		Admit: func(context.Context, space.Entrant) error { return nil },
		Open:  func(context.Context, space.Space) error { opened.Add(1); time.Sleep(time.Second); return nil },
	}
	inVillage(t, withRules("house", rules), func(t *testing.T, s *server) {
		entries := make([]plazatest.Entry, 60)
		var rush sync.WaitGroup
		for i := range entries {
			p := s.Player(fmt.Sprint("guest", i))
			rush.Go(func() { p.MustCall("plaza_enter", object{"space": "house", "instance": "party"}, &entries[i]) })
		}
		rush.Wait()
		sizes := map[string]int{}
		for _, entry := range entries {
			sizes[entry.MatchID]++
		}
		if first := sizes[entries[0].MatchID]; opened.Load() != 1 || len(sizes) != 2 || first != 50 && first != 10 {
			t.Fatalf("opened %d times, with the matches %v", opened.Load(), sizes)
		}
	})
}

func TestAnInstanceClosesOnceItIsEmptyOrCannotOpen(t *testing.T) {
	var failing atomic.Bool
	rules := space.Rules{Open: func(context.Context, space.Space) error {
		if failing.Load() {
			return api.Closed.Errorf("being painted")
		}
		return nil
	}}
	inVillage(t, withRules("house", rules), func(t *testing.T, s *server) {
		ann := enter(s, "ann", "house")
		house, _ := s.Plaza.SpaceOf(ann.ID)
		if house.ID() != (space.ID{Name: "house", Instance: ann.ID}) {
			t.Fatalf("she is in %v", house.ID())
		}
		ann.Enter("yard")
		<-house.Done()
		failing.Store(true)
		wantToken(t, ann.Call("plaza_enter", object{"space": "house"}, nil), api.Closed)
		if _, running := s.Plaza.Space(house.ID()); running {
			t.Fatal("the house stays open")
		}
	})
}

func friendsOnly(plaza *atomic.Pointer[module.Plaza]) module.Config {
	return withRules("house", space.Rules{Admit: func(_ context.Context, e space.Entrant) error {
		if !plaza.Load().AreFriends(e.UserID, e.Space.Instance) {
			return api.Forbidden.Errorf("friends only")
		}
		return nil
	}})
}

func TestAGuestWhoIsNoLongerAFriendIsPutOut(t *testing.T) {
	var plaza atomic.Pointer[module.Plaza]
	inVillage(t, friendsOnly(&plaza), func(t *testing.T, s *server) {
		plaza.Store(s.Plaza)
		host, guest := s.DB.AddUser("ann"), s.DB.AddUser("ben")
		s.DB.Befriend(host.ID, guest.ID)
		ben := s.Device(guest)
		var entry plazatest.Entry
		ben.MustCall("plaza_enter", object{"space": "house", "instance": host.ID}, &entry)
		ben.Arrive(entry)
		must(t, s.API.DeleteFriend(guest, host.ID))
		awaitRemoval(ben, entry.MatchID, api.Forbidden)
	})
}

func TestASecondDeviceTakesTheAvatarOver(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		phone := enter(s, "ann", "yard")
		phone.WalkTo(0, 300)
		desk := s.Device(phone.User)
		desk.Enter("yard")
		awaitRemoval(phone, phone.Told().SpaceMatch, api.TakenOver)
		if at := desk.Told().Self().Motion.Position; at != (vec{Y: 300}) {
			t.Fatalf("the avatar is at %v", at)
		}
	})
}
