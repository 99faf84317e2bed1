package storage

import (
	"context"
	"maps"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/clock"
)

// placeLife is the least time for which places from before a restart wait for their players.
const placeLife = 10 * time.Minute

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

type placeBook struct {
	// former are from before the restart, of those who have not come back.
	former      map[string]Place
	formerUntil time.Duration
	// The maps that are wanted in storage and that are there. Neither is changed once set.
	wanted, stored map[string]Place
	// leftAlone means that the stored object cannot be read, and must not be overwritten.
	leftAlone bool
}

func (k *Keeper) loadPlaces(ctx context.Context) error {
	object, err := k.get(ctx, placesCollection, k.World)
	var stored storedPlaces
	if k.parse(object, &stored) {
		k.places = placeBook{
			former: maps.Clone(stored.Places), formerUntil: clock.Now() + max(placeLife, k.RejoinGrace), wanted: stored.Places, stored: stored.Places,
		}
	} else {
		k.places.leftAlone = object != nil
	}
	return err
}

// SetPlaces stores where all avatars are now, soon. It keeps the map.
func (k *Keeper) SetPlaces(places map[string]Place) {
	k.locked(func() {
		maps.DeleteFunc(k.places.former, func(userID string, _ Place) bool {
			_, back := places[userID]
			return back || clock.Now() >= k.places.formerUntil
		})
		maps.Copy(places, k.places.former)
		k.places.wanted = places
	})
	k.wake.Signal()
}

// CountPlaces returns how many were last set.
func (k *Keeper) CountPlaces() (count int) {
	k.locked(func() { count = len(k.places.wanted) })
	return count
}

// FormerPlace returns where a user stood before the restart, unless they have had an avatar since.
func (k *Keeper) FormerPlace(userID string) (place Place, found bool) {
	k.locked(func() { place, found = k.places.former[userID] })
	return place, found
}

// ForgetFormerPlace is for a user who has chosen another place.
func (k *Keeper) ForgetFormerPlace(userID string) {
	k.locked(func() { delete(k.places.former, userID) })
}

func (k *Keeper) writePlaces(ctx context.Context) error {
	var book placeBook
	if k.locked(func() { book = k.places }); book.leftAlone || k.Worlds.Duplicate() || maps.Equal(book.wanted, book.stored) {
		return nil
	}
	_, err := k.Nakama.StorageWrite(ctx, []*runtime.StorageWrite{put(placesCollection, k.World, "", storedPlaces{k.header(), book.wanted})})
	if err == nil {
		k.locked(func() { k.places.stored = book.wanted })
	}
	return err
}
