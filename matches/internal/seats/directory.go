// Package seats owns all counting: who has which seat in which game, and who has a place in which space match.
//
// A Directory does no I/O and has no clock. Its lock is held only for its own bookkeeping, so any goroutine may call
// it, a match callback included. Matches do not get calls from it: each polls for its changes once a tick.
package seats

import (
	"sync"
	"time"
)

// Graces say how long a directory waits for people.
type Graces struct {
	// Connect is how long a reserved seat or place waits for its player.
	Connect time.Duration
	// Rejoin is how long the seat or avatar of a dropped player is held.
	Rejoin time.Duration
}

// Directory holds every ledger and room of one world.
type Directory struct {
	mu sync.Mutex

	games     map[string]*ledger
	atStation map[string]*ledger
	seated    map[string]*ledger // by user id

	spaceGraces Graces
	rooms       map[RoomID]*room
	roomsIn     map[string][]*room // by space, oldest first
	visitors    map[string]*visitor
	lastRoom    RoomID
	lastVisit   uint64
}

// NewDirectory returns an empty directory. The graces are those of spaces; each game brings its own.
func NewDirectory(spaceGraces Graces) *Directory {
	return &Directory{
		games: map[string]*ledger{}, atStation: map[string]*ledger{}, seated: map[string]*ledger{},
		spaceGraces: spaceGraces, rooms: map[RoomID]*room{}, roomsIn: map[string][]*room{}, visitors: map[string]*visitor{},
	}
}
