package seats

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

func (t *table) enqueue(game string, group Group, want api.Token) {
	t.Helper()
	if err := t.Enqueue(t.now, Ask{Game: game, Group: group}); token(err) != want {
		t.Fatalf("got %v, want %q", err, want)
	}
}

// wantNews plans, and compares the news with lines such as "a: round1 at table, team 0" or "b: queued".
func (t *table) wantNews(want ...string) {
	t.Helper()
	var got []string
	for _, news := range t.Plan(t.now) {
		if seat := news.Seat; seat != nil {
			got = append(got, strings.Replace(fmt.Sprintf("%s: %s at %s, team %d", news.UserID, seat.GameID, seat.Station, seat.Team), " at ,", ",", 1))
		} else {
			got = append(got, fmt.Sprintf("%s: %s", news.UserID, news.Notice))
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("\n got %q\nwant %q", got, want)
	}
}

func (t *table) seatAll(users ...string) {
	for _, user := range users {
		t.enqueue("duel", party(user), "")
	}
	for _, news := range t.Plan(t.now) {
		t.join(news.Seat.GameID, socket(news.UserID, 1), "")
	}
}

func TestTheFullestRoundComesFirstThenTheOldestAndStationsBeforeNowhere(t *testing.T) {
	s := newTable(t, 9)
	s.seatAll(strings.Split("abcdefghijkl", "")...)
	for _, user := range []string{"a", "c", "f", "i"} {
		s.Leave(s.now, user)
	}
	for _, user := range []string{"m", "n", "o", "p", "q"} {
		s.enqueue("duel", party(user), "")
	}
	s.wantNews("m: round2 at porch, team 1", "n: round3, team 0", "o: round1 at table, team 0", "p: round1 at table, team 0", "q: round4, team 0")
}

func TestANewRoundOpensInTheAskersSpace(t *testing.T) {
	s := newTable(t, 9)
	if err := s.Enqueue(0, Ask{Game: "duel", Group: party("a"), Space: "garden"}); err != nil {
		t.Fatal(err)
	}
	s.wantNews("a: round1 at porch, team 0")
}

func TestAtTheCapSeatsGoInOrderOfAskingAndBeforeWalkIns(t *testing.T) {
	s := newTable(t, 1)
	s.seatAll("a", "b", "c", "d")
	for _, group := range []Group{party("e", "f"), party("g"), party("h"), party("g")} {
		s.enqueue("duel", group, "")
	}
	s.wantNews("f: queued")
	s.enqueue("hunt", party("g"), api.AlreadySeated)

	s.Leave(s.now, "a")
	s.ask("walk-in", api.Full)
	s.wantNews("g: round1 at table, team 0")
	s.join("round1", socket("g", 1), "")
	s.Leave(s.now, "b")
	s.Leave(s.now, "d")
	s.wantNews("e: round1 at table, team 1", "f: round1 at table, team 1")

	s.pass(30 * time.Second)
	s.wantNews("e: seat_lost", "f: seat_lost", "h: round1 at table, team 1")
}

func TestHowTicketsEnd(t *testing.T) {
	s := newTable(t, 1)
	s.seatAll("a", "b", "c", "d")
	s.enqueue("duel", party("e", "f", "g"), api.PartyTooLarge)
	s.enqueue("hunt", party("e", "a"), api.AlreadySeated)
	s.enqueue("chess", party("e"), api.NotFound)
	s.enqueue("hunt", party("e", "f", "g"), "")
	if err := s.Enqueue(s.now, Ask{Game: "duel", Group: party("friend"), GameID: "round1"}); err != nil {
		t.Fatal(err)
	}
	s.enqueue("hunt", party("patient"), "")
	s.wantNews("f: queued", "g: queued")

	if !s.Withdraw("f") || s.Withdraw("f") || !s.HoldingOf(s.now, "g").Queued || !s.Withdraw("e") {
		t.Fatal("a member did not decline alone")
	}
	s.wantNews("g: ticket_cancelled")
	s.AdmitFor(s.now, "round1", 0)
	s.wantNews("friend: ticket_failed")
	s.pass(time.Minute)
	s.enqueue("hunt", party("patient"), "")
	s.pass(time.Minute)
	s.wantNews("patient: ticket_expired")
}

func TestThoseReservedForARoundThatFailsAreRetriedWithBackoffUpToALimit(t *testing.T) {
	s := newTable(t, 9)
	s.enqueue("hunt", party("a", "b"), "")
	for attempt := range maxAttempts {
		round := fmt.Sprint("round", attempt+1)
		s.wantNews("a: "+round+", team 1", "b: "+round+", team 1")
		if s.End(s.now, round); attempt == maxAttempts-1 {
			break
		}
		s.now += firstRetry<<attempt/2 - 1
		s.wantNews("a: requeued", "b: requeued")
		s.now += firstRetry<<attempt + 1
	}
	s.wantNews("a: ticket_failed", "b: ticket_failed")
}

func TestAKickedPlayerAndAStalledRoundAreKeptApart(t *testing.T) {
	s := newTable(t, 9)
	s.seatAll("a", "b")
	s.Kick("round1", "b", nil)
	s.enqueue("duel", party("b"), "")
	s.wantNews("b: round2 at porch, team 0")
	s.now += quietLimit + 1
	s.enqueue("duel", party("c"), "")
	s.wantNews("c: round3, team 0")
}

func TestMatchedPartiesArePackedIntoUnevenTeams(t *testing.T) {
	s := newTable(t, 9)
	s.seatAll("busy")
	groups := []Group{party("a", "b"), party("c", "d", "e"), party("f", "g"), party("busy")}
	if _, err := s.ReserveTogether(s.now, "relay", append(groups, party("h"))); token(err) != api.PartyTooLarge {
		t.Fatal(err)
	}
	if _, err := s.ReserveTogether(s.now, "relay", groups); err != nil {
		t.Fatal(err)
	}
	var teams []int
	for _, user := range strings.Split("abcdefg", "") {
		teams = append(teams, s.HoldingOf(s.now, user).Seat.Team)
	}
	if s.wantNews(); !slices.Equal(teams, []int{0, 0, 1, 1, 1, 0, 0}) {
		t.Fatal(teams)
	}
}
