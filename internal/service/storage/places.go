package storage

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/guard"
)

const (
	placesCollection = "plaza_places" // by world
	// placeLife is the least time for which places from before a restart wait for their players.
	placeLife = 10 * time.Minute
)

// Place is where an avatar stands, in centimetres and degrees.
type Place struct {
	Space    string   `json:"space"`
	Instance string   `json:"instance,omitempty"`
	At       [3]int32 `json:"at"`
	Facing   uint32   `json:"facing"`
}

// storedPlaces has all of a world's places in one object, so that a crowd of walkers costs one write.
type storedPlaces struct {
	header
	Places map[string]Place `json:"places"`
}

// LastPlaces stores where avatars stand, for after a restart.
type LastPlaces struct {
	store       *Store
	wake        guard.Wake
	formerUntil time.Duration
	// leftAlone means that the stored object cannot be read, and must not be overwritten.
	leftAlone bool
	// stored belongs to Flush.
	stored map[string]Place

	mu sync.Mutex
	// former are from before the restart, of those who have not come back. wanted is not changed once set.
	former, wanted map[string]Place
}

// LoadLastPlaces reads the places that an earlier run of this world left.
func LoadLastPlaces(ctx context.Context, store *Store, rejoinGrace time.Duration) (*LastPlaces, error) {
	p := &LastPlaces{store: store, wake: guard.NewWake(), formerUntil: clock.Now() + max(placeLife, rejoinGrace)}
	object, err := store.get(ctx, placesCollection, store.header.World)
	if stored := (storedPlaces{}); store.parse(object, &stored) {
		p.former, p.wanted, p.stored = maps.Clone(stored.Places), stored.Places, stored.Places
	} else {
		p.leftAlone = object != nil
	}
	return p, err
}

// Run writes until ctx ends.
func (p *LastPlaces) Run(ctx context.Context) { p.store.keepWriting(ctx, "places", p.wake, p.Flush) }

// Set stores where all avatars are now, soon. It keeps the map.
func (p *LastPlaces) Set(places map[string]Place) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.former, func(userID string, _ Place) bool {
		_, back := places[userID]
		return back || clock.Now() >= p.formerUntil
	})
	maps.Copy(places, p.former)
	p.wanted = places
	p.wake.Signal()
}

// Former returns where a user stood before the restart, unless they have had an avatar since.
func (p *LastPlaces) Former(userID string) (place Place, found bool) {
	locked(&p.mu, func() { place, found = p.former[userID] })
	return place, found
}

// Forget is for a user who has chosen another place than their former one.
func (p *LastPlaces) Forget(userID string) { locked(&p.mu, func() { delete(p.former, userID) }) }

// Flush writes what waits. It must not be called beside Run.
func (p *LastPlaces) Flush(ctx context.Context) error {
	var wanted map[string]Place
	if locked(&p.mu, func() { wanted = p.wanted }); p.leftAlone || p.store.worlds.Duplicate() || maps.Equal(wanted, p.stored) {
		return nil
	}
	_, err := p.store.write(ctx, put(placesCollection, p.store.header.World, "", storedPlaces{p.store.header, wanted}))
	if err == nil {
		p.stored = wanted
	}
	return err
}
