package seats

import (
	"testing"

	"github.com/nakama-plaza/plaza/api"
)

func TestARematchKeepsTheStationAndThePartyTogether(t *testing.T) {
	s := newTable(t, 9)
	again := rules["duel"]
	again.Rematch, s.config.Games = true, map[string]Rules{"hunt": rules["hunt"]}
	s.config.Games["duel"] = again
	table := Stand{Station: "table"}
	site := &Site{Place: duelAt("table", "town", 0).Place}
	rematch := func(user string, want api.Token) Reservation {
		t.Helper()
		var reservation Reservation
		round, played, _, err := s.Played(s.now, user)
		if err == nil {
			reservation, err = s.Rematch(s.now, party(played.UserIDs...), round.GameID, site)
		}
		if token(err) != want {
			t.Fatalf("%s asked: got %v, want %q", user, err, want)
		}
		return reservation
	}
	first, _ := s.Reserve(s.now, party("a", "b"), Round{Game: "duel", Stand: table})
	s.ask("c", "")
	s.ask("d", "")
	for _, user := range []string{"a", "b", "c", "d"} {
		s.join(first.GameID, socket(user, 1), "")
	}
	s.Plan(s.now)
	rematch("a", api.NotFound)
	s.Finish(s.now, first.GameID, false)

	second := rematch("c", "")
	if second.Team != 1 || second.Stand != table || rematch("c", "") != second || rematch("b", "").GameID != second.GameID {
		t.Fatal(second)
	}
	s.wantNews("c: round2 at table, team 1", "b: round2 at table, team 0", "a: round2 at table, team 0")
	s.End(s.now, first.GameID)
	if s.atStation[table].GameID != second.GameID {
		t.Fatal("the old round's end freed the station")
	}
	s.pass(rematchWindow)
	rematch("d", api.NotFound)
	if s.Sweep(s.now); len(s.played) > 0 {
		t.Fatal(s.played)
	}
}
