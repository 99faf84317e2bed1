package parties_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

func enter(p *player, request object) (entry plazatest.Entry) {
	p.MustCall("plaza_enter", request, &entry)
	p.Arrive(entry)
	return entry
}

func wantBeside(t *testing.T, leader *player, others ...*player) {
	t.Helper()
	time.Sleep(time.Second)
	near := &leader.Told().Near
	for _, p := range others {
		if near.Avatar(p.ID) == nil {
			t.Fatalf("%s does not see %s", leader.Name, p.Name)
		}
		a, b := near.Avatar(leader.ID).Motion.Position, near.Avatar(p.ID).Motion.Position
		if apart := math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)); apart > 202 {
			t.Errorf("%s is %.0f cm from %s", p.Name, apart, leader.Name)
		}
	}
}

func TestAPartyArrivesSideBySideHoweverEachMemberFollows(t *testing.T) {
	for _, where := range []string{"park", "home"} {
		run(t, module.Config{}, func(t *testing.T, server *plazatest.Server, ann, ben, cat, dan *player) {
			eve, fay := server.Player("eve"), server.Player("fay")
			made := form(ann, ben, cat, dan, eve, fay)
			dan.Enter("town")
			dan.Drop()
			wantToken(t, "a member leads", ben.Call("plaza_enter", object{"space": where, "party_id": made.ID}, nil), api.Forbidden)
			entry := enter(ann, object{"space": where, "party_id": made.ID})
			want(t, "the trip", told(ben).Trip, &entry)
			ben.Arrive(entry)
			cat.Enter(where)
			dan.Reconnect()
			enter(eve, object{"follow": true})
			enter(fay, object{"space": where, "party_id": made.ID})
			wantBeside(t, ann, ben, cat, dan, eve, fay)
		})
	}
}

func TestAMemberWhoHasComeToLeadHasNobodyToFollow(t *testing.T) {
	run(t, module.Config{}, func(t *testing.T, _ *plazatest.Server, ann, ben, _, _ *player) {
		enter(ann, object{"space": "park", "party_id": form(ann, ben).ID})
		ben.Enter("town")
		ann.MustCall("plaza_party_leave", nil, nil)
		wantToken(t, "following", ben.Call("plaza_enter", object{"follow": true}, nil), api.NotFound)
	})
}

func TestAMemberWhoIsThereAlreadyOrComesLateJoinsTheLeader(t *testing.T) {
	run(t, module.Config{}, func(t *testing.T, _ *plazatest.Server, ann, ben, cat, dan *player) {
		ann.Enter("town")
		ben.Enter("town")
		made := form(ann, ben)
		ann.MustCall("plaza_enter", object{"space": "town", "party_id": made.ID}, nil)
		form(ann, cat)
		enter(cat, object{"follow": true})
		wantBeside(t, ann, ben, cat)
		wantToken(t, "an outsider follows", dan.Call("plaza_enter", object{"follow": true}, nil), api.NotFound)
		wantToken(t, "an outsider leads", dan.Call("plaza_enter", object{"party_id": made.ID}, nil), api.Forbidden)
	})
}

func TestThereIsRoomForAllOrNone(t *testing.T) {
	var barred string
	rules := space.Rules{Admit: func(_ context.Context, entrant space.Entrant) error {
		if entrant.UserID == barred && entrant.Via == space.ByParty {
			return api.Forbidden.Errorf("not this one")
		}
		return nil
	}}
	run(t, module.Config{Capacity: 3, Spaces: map[string]space.Rules{"park": rules}}, func(t *testing.T, _ *plazatest.Server, ann, ben, cat, dan *player) {
		made := form(ann, ben, cat)
		barred = cat.ID
		wantToken(t, "a member who is not admitted", ann.Call("plaza_enter", object{"space": "park", "party_id": made.ID}, nil), api.Forbidden)
		dan.Enter("town")
		wantToken(t, "two places for three", ann.Call("plaza_enter", object{"space": "town", "party_id": made.ID}, nil), api.Full)
		for _, p := range []*player{ann, ben, cat} {
			want(t, "a place", []any{told(p).Trip, p.Reconnect().Space}, "[<nil> <nil>]")
		}
		cat.Drop()
		time.Sleep(time.Second)
		enter(ann, object{"space": "town", "party_id": made.ID})
	})
}

func TestAPartySharesARoomThatFitsIt(t *testing.T) {
	run(t, module.Config{}, func(t *testing.T, server *plazatest.Server, ann, ben, cat, _ *player) {
		var crowded plazatest.Entry
		for i := range 48 {
			server.Player(fmt.Sprint("p", i)).MustCall("plaza_enter", nil, &crowded)
		}
		entry := enter(ann, object{"party_id": form(ann, ben, cat).ID})
		want(t, "the room of 48, and the others' rooms", []any{entry == crowded, *told(ben).Trip, *told(cat).Trip}, []any{false, entry, entry})
	})
}

func TestAnInstanceHoldsItsOwnersPartyOnlyWhileTheyAreInIt(t *testing.T) {
	run(t, module.Config{}, func(t *testing.T, _ *plazatest.Server, ann, ben, _, _ *player) {
		made := form(ann, ben)
		wantToken(t, "walking in unasked", ben.Call("plaza_enter", object{"space": "home", "instance": ann.ID}, nil), api.Forbidden)
		entry := enter(ann, object{"space": "home", "party_id": made.ID})
		ben.Arrive(entry)
		ben.Drop()
		want(t, "after a drop", ben.Reconnect().Space, &entry)
		call(ann, "_remove", about(ben))
		ben.Await("being sent out", func(told *plazatest.Told) bool { return told.Removed[entry.MatchID].GetToken() == "forbidden" })
	})
}

func TestANakamaPartyTravelsToo(t *testing.T) {
	run(t, module.Config{}, func(t *testing.T, _ *plazatest.Server, ann, ben, cat, _ *player) {
		partyID := ann.Socket.CreateParty()
		ben.Socket.JoinParty(partyID)
		entry := enter(ann, object{"space": "park", "party_id": partyID})
		want(t, "the trip", told(ben).Trip, &entry)
		enter(ben, object{"follow": true})
		wantBeside(t, ann, ben)
		wantToken(t, "an outsider", cat.Call("plaza_enter", object{"party_id": partyID}, nil), api.Forbidden)
	})
}
