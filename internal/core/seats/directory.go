// Package seats counts who has which seat in which game, and who waits for one.
//
// A Directory does no I/O and has no clock. Its lock is held only for its own bookkeeping, so any goroutine may call
// it, a match callback included. Matches do not get calls from it: each polls for its changes once a tick.
package seats

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Graces say how long a directory waits for people.
type Graces struct {
	// Connect is how long a reserved seat waits for its player.
	Connect time.Duration
	// Rejoin is how long the seat of a dropped player is held.
	Rejoin time.Duration
}

// Config describes a Directory.
type Config struct {
	Games map[string]Rules // by name
	// MaxGames caps the rounds that exist at once.
	MaxGames  int
	TicketTTL time.Duration
	NewGameID func() string
	// Waited, if set, is told how long a ticket took to be given seats. It must not call the Directory.
	Waited func(now, waited time.Duration)
	// Random is for the jitter of retries.
	Random *rand.Rand
}

// Directory holds every ledger and ticket of one world.
type Directory struct {
	config Config
	mu     sync.Mutex
	// draining means that nobody new gets a place or a seat.
	draining bool

	ledgers    []*ledger // oldest first
	games      map[string]*ledger
	atStation  map[Stand]*ledger
	seated     map[string]*ledger  // by user id
	shelves    map[shelf][]*ledger // each oldest first
	played     map[string]*past    // by user id
	lastLedger uint64

	queue      []*ticket // in order of asking
	ticketOf   map[string]*ticket
	lastTicket uint64
	news       []News

	// moved has those who have lost a seat since TakeMoved.
	moved map[string]struct{}
}

// NewDirectory returns an empty directory.
func NewDirectory(config Config) *Directory {
	return &Directory{
		config: config, games: map[string]*ledger{}, atStation: map[Stand]*ledger{}, played: map[string]*past{}, seated: map[string]*ledger{},
		shelves: map[shelf][]*ledger{}, ticketOf: map[string]*ticket{}, moved: map[string]struct{}{},
	}
}

// TakeMoved returns the users of whom GameOf may name something else than at the last call, in no set order.
// All who have a seat are among them, since time alone can close a game to newcomers.
func (d *Directory) TakeMoved() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer clear(d.moved)
	return slices.AppendSeq(slices.Collect(maps.Keys(d.moved)), maps.Keys(d.seated))
}
