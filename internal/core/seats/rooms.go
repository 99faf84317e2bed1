package seats

import (
	"maps"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// RoomSize is the most players in one space match. Nakama sends every join and leave to all members, and with more
// than this a mass disconnect overflows the queues of those who stay.
const RoomSize = 50

// emptyRoomLife is how long a room with no players and no reservations waits for one.
const emptyRoomLife = 3 * time.Second

var nowhere space.ID

// RoomID names the bookkeeping of one space match.
type RoomID uint64

// Outfit is what an avatar takes with it from place to place.
type Outfit struct{ Look, State []byte }

// Arrival says how a player comes into a space.
type Arrival struct {
	Outfit
	// Spawn names a spawn point, or is empty for any.
	Spawn string
	// At, if set and free, is the very place to appear at instead.
	At *interest.Motion
	// Beside, if set, is a place to appear next to instead.
	Beside *interest.Vec
}

// Visit is one stay of one socket in one room.
type Visit struct {
	model.Client
	// Number is greater for a later visit, so that a space can tell late news from new.
	Number uint64
}

// Admission is the result of a join.
type Admission struct {
	Visit
	Arrival
	// CameFrom is another space that still has the player's avatar, or none.
	CameFrom space.ID
}

// Eviction is a visit that a later one has ended.
type Eviction struct {
	Visit
	Cause *api.Error
}

type room struct {
	id    RoomID
	space space.ID
	// users are those who are present, have a reservation, or both.
	users     map[string]*visitor
	evictions []Eviction
	usedAt    time.Duration
}

// visitor is a user with an avatar or a reservation.
type visitor struct {
	userID string
	// space has the avatar. With in nil the player is away, until awayUntil.
	space     space.ID
	in        *room
	visit     Visit
	awayUntil time.Duration

	reserved      *room
	reservedUntil time.Duration
	arrival       Arrival
}

// Enter reserves a place in the fullest room of a space that has one, and opens a room if none has. A user who has a
// place in that space already gets the same room. Room size counts reservations, so a rush cannot overfill one.
func (d *Directory) Enter(now time.Duration, userID string, where space.ID, arrival Arrival) RoomID {
	d.mu.Lock()
	defer d.mu.Unlock()
	v := d.visitors[userID]
	if v == nil {
		v = &visitor{userID: userID}
		d.visitors[userID] = v
	}
	r := d.roomFor(v, where)
	previous := v.reserved
	v.reserved, v.reservedUntil, v.arrival = r, now+d.config.SpaceGraces.Connect, arrival
	r.users[userID], r.usedAt = v, now
	previous.release(v)
	return r.id
}

func (d *Directory) roomFor(v *visitor, where space.ID) *room {
	var fullest *room
	for _, r := range d.roomsIn[where] {
		if r == v.in || r == v.reserved {
			return r
		}
		if len(r.users) < RoomSize && (fullest == nil || len(r.users) > len(fullest.users)) {
			fullest = r
		}
	}
	if fullest == nil {
		d.lastRoom++
		fullest = &room{id: d.lastRoom, space: where, users: map[string]*visitor{}}
		d.rooms[fullest.id], d.roomsIn[where] = fullest, append(d.roomsIn[where], fullest)
	}
	return fullest
}

// release gives up a visitor's place in a room, unless the visitor is still present or expected there.
func (r *room) release(v *visitor) {
	if r != nil && v.in != r && v.reserved != r {
		delete(r.users, v.userID)
	}
}

// Arrive admits a socket to a room: one with a reservation or, but for an instance, one whose avatar is in that space
// already. It ends the user's visit on any other socket or in any other space.
func (d *Directory) Arrive(now time.Duration, id RoomID, client model.Client) (Admission, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r, v := d.rooms[id], d.visitors[client.UserID]
	switch {
	case r == nil:
		return Admission{}, api.Closed.Errorf("this match has ended; call plaza_enter")
	case v == nil || v.reserved != r && (v.space != r.space || r.space.Instance != ""):
		return Admission{}, api.NoSeat.Errorf("you have no place in this match; call plaza_enter")
	case r.users[v.userID] == nil && len(r.users) >= RoomSize:
		return Admission{}, api.Full.Errorf("this match is full; call plaza_enter")
	}
	d.lastVisit++
	admission := Admission{Visit: Visit{client, d.lastVisit}}
	if v.space != r.space {
		admission.CameFrom = v.space
	}
	wasIn, wasReserved := v.in, v.reserved
	if wasReserved != nil && wasReserved.space == r.space {
		admission.Arrival, v.arrival, v.reserved = v.arrival, Arrival{}, nil
	}
	if wasIn != nil {
		cause := api.TakenOver.Errorf("another device took over your avatar")
		if v.visit.SessionID == client.SessionID {
			cause = api.Left.Errorf("you joined another space match")
		}
		wasIn.evictions = append(wasIn.evictions, Eviction{v.visit, cause})
	}
	v.in, v.visit = r, admission.Visit
	d.setSpace(v, r.space)
	r.users[v.userID], r.usedAt = v, now
	wasIn.release(v)
	wasReserved.release(v)
	return admission, nil
}

// Depart ends a visit, unless a later one has. A player who dropped still counts as having an avatar for the grace.
func (d *Directory) Depart(now time.Duration, visit Visit, dropped bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if v := d.visitors[visit.UserID]; v != nil && v.in != nil && v.visit == visit {
		d.depart(now, v, dropped)
	}
}

func (d *Directory) setSpace(v *visitor, where space.ID) {
	if v.space != where {
		v.space, d.moved[v.userID] = where, struct{}{}
	}
}

func (d *Directory) depart(now time.Duration, v *visitor, dropped bool) {
	was := v.in
	v.in, v.awayUntil = nil, now+d.config.SpaceGraces.Rejoin
	if !dropped {
		d.setSpace(v, nowhere)
	}
	was.release(v)
}

// Expel takes a user's avatar and reservation out of a space. It returns a visit that is later than any so far.
func (d *Directory) Expel(userID string, from space.ID, cause *api.Error) Visit {
	d.mu.Lock()
	defer d.mu.Unlock()
	if v := d.visitors[userID]; v != nil {
		wasIn, wasReserved := v.in, v.reserved
		if wasReserved != nil && wasReserved.space == from {
			v.reserved = nil
		}
		if v.space == from {
			d.setSpace(v, nowhere)
			if v.in = nil; wasIn != nil {
				wasIn.evictions = append(wasIn.evictions, Eviction{v.visit, cause})
			}
		}
		wasIn.release(v)
		wasReserved.release(v)
	}
	d.lastVisit++
	return Visit{model.Client{UserID: userID}, d.lastVisit}
}

// Occupants returns the users who have an avatar, a reservation or a seat in an instance.
func (d *Directory) Occupants(id space.ID) (userIDs []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for userID, v := range d.visitors {
		if v.space == id || v.reserved != nil && v.reserved.space == id {
			userIDs = append(userIDs, userID)
		}
	}
	for userID, l := range d.seated {
		if l.Instance == id {
			userIDs = append(userIDs, userID)
		}
	}
	slices.Sort(userIDs)
	return slices.Compact(userIDs)
}

// SpaceOf returns the space that has a user's avatar, or none, and whether the user is connected to it.
func (d *Directory) SpaceOf(userID string) (where space.ID, present bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if v := d.visitors[userID]; v != nil {
		return v.space, v.in != nil
	}
	return nowhere, false
}

// PollRoom hands a room's evictions to its match, and says whether the room is still open.
func (d *Directory) PollRoom(id RoomID) (evictions []Eviction, open bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.rooms[id]
	if r == nil {
		return nil, false
	}
	// Nobody else is about to want an instance's room, so it does not wait empty.
	if r.space.Instance != "" && len(r.users)+len(r.evictions) == 0 {
		d.forgetRoom(r)
		return nil, false
	}
	evictions, r.evictions = r.evictions, nil
	return evictions, true
}

// CloseRoom forgets a room, and returns the visits that it ends. Those players count as dropped.
func (d *Directory) CloseRoom(now time.Duration, id RoomID) (ended []Visit) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.rooms[id]
	if r == nil {
		return nil
	}
	for _, userID := range slices.Sorted(maps.Keys(r.users)) {
		v := r.users[userID]
		if v.reserved == r {
			v.reserved = nil
		}
		if v.in == r {
			ended = append(ended, v.visit)
			d.depart(now, v, true)
		}
	}
	for _, eviction := range r.evictions {
		ended = append(ended, eviction.Visit)
	}
	d.forgetRoom(r)
	return ended
}

func (d *Directory) forgetRoom(r *room) {
	delete(d.rooms, r.id)
	if d.roomsIn[r.space] = slices.DeleteFunc(d.roomsIn[r.space], func(other *room) bool { return other == r }); len(d.roomsIn[r.space]) == 0 {
		delete(d.roomsIn, r.space)
	}
}

// SweepRooms lets reservations and absences run out, and closes rooms that have stood empty.
func (d *Directory) SweepRooms(now time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, v := range d.visitors {
		if was := v.reserved; was != nil && now >= v.reservedUntil {
			v.reserved, v.arrival = nil, Arrival{}
			was.release(v)
		}
		if v.in == nil && now >= v.awayUntil {
			d.setSpace(v, nowhere)
		}
		if v.space == nowhere && v.reserved == nil {
			delete(d.visitors, v.userID)
		}
	}
	for _, r := range d.rooms {
		if len(r.users)+len(r.evictions) > 0 {
			r.usedAt = now
		} else if now-r.usedAt >= emptyRoomLife {
			d.forgetRoom(r)
		}
	}
}
