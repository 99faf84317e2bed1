package seats

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
)

var graces = Graces{Connect: 30 * time.Second, Rejoin: time.Minute}

func duelAt(station, id string) Game {
	return Game{ID: id, Station: station, Teams: []Team{{2, 1}, {2, 1}}, Graces: graces, AdmissionPeriod: 2 * time.Minute}
}

func socket(user string, number int) delivery.Client {
	return delivery.Client{UserID: user, SessionID: fmt.Sprint(user, "/", number)}
}

func token(err error) api.Token {
	if public, ok := errors.AsType[*api.Error](err); ok {
		return public.Token
	}
	return ""
}

// table is a script's view of one station.
type table struct {
	*testing.T
	*Directory
	now time.Duration
}

func newTable(t *testing.T) *table { return &table{T: t, Directory: NewDirectory(graces)} }

func (t *table) ask(user string, want api.Token) Reservation {
	t.Helper()
	reservation, err := t.ReserveAtStation(t.now, Player{UserID: user}, duelAt("table", fmt.Sprint("opened by ", user)))
	if token(err) != want {
		t.Fatalf("%s asked: got %v, want %q", user, err, want)
	}
	return reservation
}

func (t *table) join(gameID string, client delivery.Client, want api.Token) {
	t.Helper()
	if err := t.Join(t.now, gameID, client); token(err) != want {
		t.Fatalf("%s joined: got %v, want %q", client.SessionID, err, want)
	}
}

func (t *table) state(r Reservation) api.Seat_State {
	t.PollGame(t.now, r.GameID)
	return t.games[r.GameID].seats[r.Seat].State
}

func TestTeamsFillEvenlyAndNeverOverfill(t *testing.T) {
	s := newTable(t)
	var got []Reservation
	for _, user := range []string{"a", "b", "c", "d"} {
		got = append(got, s.ask(user, ""))
	}
	const id = "opened by a"
	if want := []Reservation{{id, 0, 0}, {id, 2, 1}, {id, 1, 0}, {id, 3, 1}}; !slices.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
	s.ask("e", api.Full)
	s.join(id, socket("e", 1), api.NoSeat)
}

func TestAskingAgainGivesTheSameSeatAndExtendsNothing(t *testing.T) {
	s := newTable(t)
	first := s.ask("a", "")
	s.now = 29 * time.Second
	if again := s.ask("a", ""); again != first {
		t.Fatalf("got %v, then %v", first, again)
	}
	if _, err := s.ReserveAtStation(s.now, Player{UserID: "a"}, duelAt("other", "other")); token(err) != api.AlreadySeated {
		t.Fatalf("a second seat: %v", err)
	}
	s.now = 30 * time.Second
	s.join(first.GameID, socket("a", 1), api.NoSeat)
	if next := s.ask("b", ""); next.GameID == first.GameID {
		t.Fatal("a deserted round kept its station")
	}
}

func TestADropHoldsTheSeatAndAnOldSocketChangesNothing(t *testing.T) {
	s := newTable(t)
	seat := s.ask("a", "")
	s.join(seat.GameID, socket("a", 1), "")
	s.join(seat.GameID, socket("a", 2), "")
	poll, _ := s.PollGame(s.now, seat.GameID)
	if last := poll.Changes[2]; last.Before.Client != socket("a", 1) || last.Cause.Token != api.TakenOver {
		t.Fatalf("got %+v", last)
	}
	if s.Part(s.now, seat.GameID, socket("a", 1), false); s.state(seat) != api.Seat_PLAYING {
		t.Fatal("the old socket's leave opened the seat")
	}
	s.Part(s.now, seat.GameID, socket("a", 2), true)
	if s.now += 59 * time.Second; s.state(seat) != api.Seat_HELD {
		t.Fatal("the seat was not held")
	}
	s.now += time.Second
	s.join(seat.GameID, socket("a", 3), api.NoSeat)
}

func TestAdmissionEndsAndReservationsStayGood(t *testing.T) {
	s := newTable(t)
	seat := s.ask("a", "")
	s.join(seat.GameID, socket("a", 1), "")
	s.ask("kicked", "")
	s.Kick(seat.GameID, "kicked", nil)
	s.ask("kicked", api.Forbidden)
	s.now = 119 * time.Second
	s.ask("b", "")
	s.now = 120 * time.Second
	s.ask("c", api.Closed)
	s.join(seat.GameID, socket("b", 1), "")
}

func TestAStalledGameIsFoundAndItsPlayersFreed(t *testing.T) {
	s := newTable(t)
	seat := s.ask("a", "")
	s.join(seat.GameID, socket("a", 1), "")
	s.PollGame(3*time.Second, seat.GameID)
	if len(s.Stalled(3*time.Second)) > 0 || !slices.Equal(s.Stalled(4*time.Second), []string{seat.GameID}) {
		t.Fatal("the wrong games count as stalled")
	}
	if told := s.End(seat.GameID); !slices.Equal(told, []delivery.Client{socket("a", 1)}) || s.Leave(s.now, "a") {
		t.Fatalf("told %v", told)
	}
}

// TestLedgersUnderRandomTraffic rebuilds each game's seats from its changes alone, as a match does.
func TestLedgersUnderRandomTraffic(t *testing.T) {
	allowed := map[api.Seat_State][]api.Seat_State{
		api.Seat_OPEN: {api.Seat_RESERVED}, api.Seat_RESERVED: {api.Seat_PLAYING, api.Seat_OPEN},
		api.Seat_PLAYING: {api.Seat_PLAYING, api.Seat_HELD, api.Seat_OPEN}, api.Seat_HELD: {api.Seat_PLAYING, api.Seat_OPEN},
	}
	for seed := range uint64(20) {
		random, d, now := rand.New(rand.NewPCG(seed, 1)), NewDirectory(graces), time.Duration(0)
		copies, seatsOf := map[string]*[4]Seat{}, map[string]string{}
		for step := range 2000 {
			user := fmt.Sprint("user", random.IntN(14))
			gameID, client := seatsOf[user], socket(user, random.IntN(2))
			switch roll := random.IntN(100); {
			case roll < 35:
				if r, err := d.ReserveAtStation(now, Player{UserID: user}, duelAt(fmt.Sprint(random.IntN(3)), fmt.Sprint(step))); err == nil {
					if seatsOf[user] = r.GameID; copies[r.GameID] == nil {
						copies[r.GameID] = &[4]Seat{}
					}
				}
			case roll < 60:
				_ = d.Join(now, gameID, client)
			case roll < 75:
				d.Part(now, gameID, client, roll < 70)
			case roll < 80:
				d.Leave(now, user)
			case roll < 82:
				d.Kick(gameID, user, nil)
			case roll < 84:
				d.Finish(gameID)
			case roll < 86:
				d.End(gameID)
			default:
				now += time.Duration(random.IntN(15)) * time.Second
			}

			seated, stations := map[string]bool{}, map[string]bool{}
			for id, seats := range copies {
				poll, open := d.PollGame(now, id)
				if !open || poll.Deserted {
					d.End(id)
					delete(copies, id)
					continue
				}
				for _, change := range poll.Changes {
					seat := &seats[change.After.Number]
					if seat.State != change.Before.State || !slices.Contains(allowed[seat.State], change.After.State) {
						t.Fatalf("seed %d, step %d: %v after %v", seed, step, change, seat)
					}
					*seat = change.After
				}
				l := d.games[id]
				if stations[l.Station] || d.atStation[l.Station] != l {
					t.Fatalf("seed %d, step %d: station %s has the wrong game", seed, step, l.Station)
				}
				stations[l.Station] = true
				for number, seat := range seats {
					if seat.State != l.seats[number].State || seat.State != api.Seat_OPEN && (seated[seat.UserID] || d.seated[seat.UserID] != l) {
						t.Fatalf("seed %d, step %d: seat %+v is not as in the ledger, or its user has two", seed, step, seat)
					}
					if seat.State != api.Seat_OPEN {
						seated[seat.UserID] = true
					}
				}
			}
			if len(d.seated) != len(seated) || len(d.atStation) != len(stations) || len(d.games) != len(copies) {
				t.Fatalf("seed %d, step %d: the directory keeps something that no ledger has", seed, step)
			}
		}
	}
}
