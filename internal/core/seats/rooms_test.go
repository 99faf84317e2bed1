package seats

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
)

func TestARushFillsRoomsOneByOne(t *testing.T) {
	d, sizes := NewDirectory(Config{SpaceGraces: graces}), map[RoomID]int{}
	for i := range 210 {
		room := d.Enter(0, fmt.Sprint(i), space.ID{Name: "town"}, Arrival{})
		if sizes[room]++; d.Enter(0, fmt.Sprint(i), space.ID{Name: "town"}, Arrival{}) != room {
			t.Fatal("asking again gave another room")
		}
	}
	if got := slices.Sorted(maps.Values(sizes)); !slices.Equal(got, []int{10, 50, 50, 50, 50}) {
		t.Fatalf("got %v", got)
	}
}

func TestWhoMayJoinARoom(t *testing.T) {
	d := NewDirectory(Config{SpaceGraces: graces})
	town := d.Enter(0, "a", space.ID{Name: "town"}, Arrival{Spawn: "gate"})
	if _, err := d.Arrive(0, town, socket("stranger", 1)); token(err) != api.NoSeat {
		t.Fatalf("a stranger: %v", err)
	}
	first, err := d.Arrive(0, town, socket("a", 1))
	if err != nil || first.Spawn != "gate" {
		t.Fatalf("got %+v, %v", first, err)
	}
	d.Depart(0, first.Visit, true)
	second, err := d.Arrive(0, town, socket("a", 2))
	if err != nil {
		t.Fatalf("after a drop: %v", err)
	}
	third, _ := d.Arrive(0, d.Enter(0, "a", space.ID{Name: "garden"}, Arrival{}), socket("a", 3))
	if evictions, _ := d.PollRoom(town); third.CameFrom.Name != "town" || evictions[0].Visit != second.Visit || evictions[0].Cause.Token != api.TakenOver {
		t.Fatalf("got %+v and %+v", third, evictions)
	}
	if _, err := d.Arrive(0, town, socket("a", 2)); token(err) != api.NoSeat {
		t.Fatalf("back without plaza_enter: %v", err)
	}
}

func TestRoomsUnderRandomTraffic(t *testing.T) {
	for seed := range uint64(5) {
		random, d, now := rand.New(rand.NewPCG(seed, 1)), NewDirectory(Config{SpaceGraces: graces}), time.Duration(0)
		rooms, visits, fullest := map[string]RoomID{}, map[string]Visit{}, 0
		followed := map[string]space.ID{}
		for step := range 5000 {
			user := fmt.Sprint(random.IntN(200))
			switch roll := random.IntN(1000); {
			case roll < 400:
				rooms[user] = d.Enter(now, user, space.ID{Name: []string{"town", "town", "garden"}[random.IntN(3)]}, Arrival{})
			case roll < 800:
				// Now and then a client tries someone else's room.
				room := rooms[[]string{user, user, "0"}[random.IntN(3)]]
				if admission, err := d.Arrive(now, room, socket(user, random.IntN(2))); err == nil {
					visits[user] = admission.Visit
				}
			case roll < 950:
				d.Depart(now, visits[user], roll < 900)
			case roll < 951:
				d.CloseRoom(now, rooms[user])
			case roll < 960:
				d.Expel(user, space.ID{Name: "town"}, nil)
			default:
				now += time.Second
				d.SweepRooms(now)
			}
			for _, moved := range d.TakeMoved() {
				followed[moved], _ = d.SpaceOf(moved)
			}
			if where, _ := d.SpaceOf(user); followed[user] != where {
				t.Fatalf("seed %d, step %d: %s is in %v, and was last reported in %v", seed, step, user, where, followed[user])
			}
			places := 0
			for id, r := range d.rooms {
				d.PollRoom(id)
				if fullest, places = max(fullest, len(r.users)), places+len(r.users); fullest > RoomSize {
					t.Fatalf("seed %d, step %d: a room of %d", seed, step, fullest)
				}
			}
			for _, v := range d.visitors {
				for _, r := range slices.Compact([]*room{nil, v.in, v.reserved}) {
					if r != nil && d.rooms[r.id].users[v.userID] == v {
						places--
					}
				}
			}
			if places != 0 {
				t.Fatalf("seed %d, step %d: rooms and visitors disagree by %d", seed, step, places)
			}
		}
		for _, visit := range visits {
			d.Depart(now, visit, true)
		}
		d.SweepRooms(now + time.Hour)
		if fullest < RoomSize || len(d.rooms)+len(d.roomsIn)+len(d.visitors) > 0 {
			t.Fatalf("seed %d: the fullest room had %d; %d rooms and %d visitors remain", seed, fullest, len(d.rooms), len(d.visitors))
		}
	}
}
