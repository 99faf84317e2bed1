package rooms

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
)

var graces = Graces{Connect: 30 * time.Second, Rejoin: time.Minute}

func socket(user string, number int) model.Client {
	return model.Client{UserID: user, SessionID: fmt.Sprint(user, "/", number)}
}

func token(err error) api.Token {
	if public, ok := errors.AsType[*api.Error](err); ok {
		return public.Token
	}
	return ""
}

func TestARushFillsRoomsOneByOne(t *testing.T) {
	b, sizes := NewBook(graces), map[ID]int{}
	for i := range 210 {
		room := enter(b, 0, fmt.Sprint(i), space.ID{Name: "town"}, Arrival{})
		if sizes[room]++; enter(b, 0, fmt.Sprint(i), space.ID{Name: "town"}, Arrival{}) != room {
			t.Fatal("asking again gave another room")
		}
	}
	if got := slices.Sorted(maps.Values(sizes)); !slices.Equal(got, []int{10, 50, 50, 50, 50}) {
		t.Fatalf("got %v", got)
	}
}

func TestWhoMayJoinARoom(t *testing.T) {
	b := NewBook(graces)
	town := enter(b, 0, "a", space.ID{Name: "town"}, Arrival{Spawn: "gate"})
	if _, err := b.Arrive(0, town, socket("stranger", 1)); token(err) != api.NoSeat {
		t.Fatalf("a stranger: %v", err)
	}
	first, err := b.Arrive(0, town, socket("a", 1))
	if err != nil || first.Spawn != "gate" {
		t.Fatalf("got %+v, %v", first, err)
	}
	b.Depart(0, first.Visit, true)
	second, err := b.Arrive(0, town, socket("a", 2))
	if err != nil {
		t.Fatalf("after a drop: %v", err)
	}
	third, _ := b.Arrive(0, enter(b, 0, "a", space.ID{Name: "garden"}, Arrival{}), socket("a", 3))
	if evictions, _ := b.Poll(town); third.CameFrom.Name != "town" || evictions[0].Visit != second.Visit || evictions[0].Cause.Token != api.TakenOver {
		t.Fatalf("got %+v and %+v", third, evictions)
	}
	if _, err := b.Arrive(0, town, socket("a", 2)); token(err) != api.NoSeat {
		t.Fatalf("back without plaza_enter: %v", err)
	}
}

func TestRoomsUnderRandomTraffic(t *testing.T) {
	for seed := range uint64(5) {
		random, b, now := rand.New(rand.NewPCG(seed, 1)), NewBook(graces), time.Duration(0)
		rooms, visits, fullest := map[string]ID{}, map[string]Visit{}, 0
		followed := map[string]space.ID{}
		for step := range 5000 {
			user := fmt.Sprint(random.IntN(200))
			switch roll := random.IntN(1000); {
			case roll < 400:
				rooms[user] = enter(b, now, user, space.ID{Name: []string{"town", "town", "garden"}[random.IntN(3)]}, Arrival{})
			case roll < 800:
				// Now and then a client tries someone else's room.
				room := rooms[[]string{user, user, "0"}[random.IntN(3)]]
				if admission, err := b.Arrive(now, room, socket(user, random.IntN(2))); err == nil {
					visits[user] = admission.Visit
				}
			case roll < 950:
				b.Depart(now, visits[user], roll < 900)
			case roll < 951:
				b.Close(now, rooms[user])
			case roll < 960:
				b.Expel(user, space.ID{Name: "town"}, nil)
			default:
				now += time.Second
				b.Sweep(now)
			}
			for _, moved := range b.TakeMoved() {
				followed[moved], _ = b.SpaceOf(moved)
			}
			if where, _ := b.SpaceOf(user); followed[user] != where {
				t.Fatalf("seed %d, step %d: %s is in %v, and was last reported in %v", seed, step, user, where, followed[user])
			}
			places := 0
			for id, r := range b.rooms {
				b.Poll(id)
				if fullest, places = max(fullest, len(r.users)), places+len(r.users); fullest > Size {
					t.Fatalf("seed %d, step %d: a room of %d", seed, step, fullest)
				}
			}
			for _, v := range b.visitors {
				for _, r := range slices.Compact([]*room{nil, v.in, v.reserved}) {
					if r != nil && b.rooms[r.id].users[v.userID] == v {
						places--
					}
				}
			}
			if places != 0 {
				t.Fatalf("seed %d, step %d: rooms and visitors disagree by %d", seed, step, places)
			}
		}
		for _, visit := range visits {
			b.Depart(now, visit, true)
		}
		b.Sweep(now + time.Hour)
		if fullest < Size || len(b.rooms)+len(b.roomsIn)+len(b.visitors) > 0 {
			t.Fatalf("seed %d: the fullest room had %d; %d rooms and %d visitors remain", seed, fullest, len(b.rooms), len(b.visitors))
		}
	}
}

func TestInstancesLeaveNothingInTheBook(t *testing.T) {
	b := NewBook(graces)
	var last Admission
	var rooms []ID
	for i := range 1000 {
		rooms = append(rooms, enter(b, 0, "a", space.ID{Name: "house", Instance: fmt.Sprint(i)}, Arrival{}))
		last, _ = b.Arrive(0, rooms[i], socket("a", 1))
	}
	b.Expel("a", space.ID{Name: "house", Instance: "0"}, nil)
	if _, present := b.SpaceOf("a"); !present {
		t.Fatal("one house expelled a player from another")
	}
	b.Depart(0, last.Visit, false)
	for _, id := range slices.Concat(rooms, rooms) {
		b.Poll(id)
	}
	if b.Sweep(0); len(b.rooms)+len(b.roomsIn)+len(b.visitors) > 0 {
		t.Fatal(len(b.rooms), len(b.roomsIn), len(b.visitors))
	}
}

func enter(b *Book, now time.Duration, userID string, where space.ID, arrival Arrival) ID {
	id, _ := b.Enter(now, userID, where, arrival, math.MaxInt)
	return id
}
