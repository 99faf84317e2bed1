package storage

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/guard"
)

const (
	// placesCollection has a world's first page under its name, and the others under that with "#1", "#2" and so on.
	placesCollection = "plaza_places"
	// placeLife is the least time for which places from before a restart wait for their players.
	placeLife = 10 * time.Minute
	// A player stays on one page, and only pages that change are written. So one walker costs under 2 KB in any crowd,
	// and a crowd of walkers does not cost a row each.
	placesPerPage = 16
)

// Place is where an avatar stands, in centimetres and degrees.
type Place struct {
	Space    string   `json:"space"`
	Instance string   `json:"instance,omitempty"`
	At       [3]int32 `json:"at"`
	Facing   uint32   `json:"facing"`
}

type storedPlaces struct {
	header
	Places map[string]Place `json:"places"`
}

// LastPlaces stores where avatars stand, for after a restart.
type LastPlaces struct {
	store       *Store
	wake        guard.Wake
	flushing    turn
	formerUntil time.Duration

	mu sync.Mutex
	// former are from before the restart, of those who have not come back.
	former map[string]Place
	// pages are by key. One that cannot be read is nil, and is not overwritten.
	pages   map[string]map[string]Place
	changed map[string]bool
}

// LoadLastPlaces reads the places that an earlier run of this world left.
func LoadLastPlaces(ctx context.Context, store *Store, rejoinGrace time.Duration) (*LastPlaces, error) {
	p := &LastPlaces{
		store: store, wake: guard.NewWake(), flushing: make(turn, 1), formerUntil: clock.Now() + max(placeLife, rejoinGrace),
		former: map[string]Place{}, pages: map[string]map[string]Place{}, changed: map[string]bool{},
	}
	err := store.each(ctx, placesCollection, func(object *nakama.StorageObject) {
		key, world := object.GetKey(), store.header.World
		if key != world && !strings.HasPrefix(key, world+"#") {
			return
		}
		var stored storedPlaces
		if p.pages[key] = nil; !store.parse(object, &stored) || stored.World != world {
			return
		}
		// Any crowd was once kept on the first page. Those who do not fit move to others in the next write.
		p.pages[key] = map[string]Place{}
		for userID, place := range stored.Places {
			if _, twice := p.former[userID]; !twice {
				if p.former[userID] = place; len(p.pages[key]) < placesPerPage {
					p.pages[key][userID] = place
				}
			}
		}
		if len(p.pages[key]) < len(stored.Places) {
			p.changed[key] = true
		}
	})
	p.file(maps.Clone(p.former))
	return p, err
}

// Run writes until ctx ends.
func (p *LastPlaces) Run(ctx context.Context) { p.store.keepWriting(ctx, "places", p.wake, p.Flush) }

// Set stores where all avatars are now, soon. It uses the map up.
func (p *LastPlaces) Set(places map[string]Place) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.former, func(userID string, _ Place) bool {
		_, back := places[userID]
		return back || clock.Now() >= p.formerUntil
	})
	maps.Copy(places, p.former)
	p.file(places)
	p.wake.Signal()
}

// file makes the pages hold exactly these places.
func (p *LastPlaces) file(places map[string]Place) {
	for key, page := range p.pages {
		for userID, old := range page {
			if place, stays := places[userID]; !stays {
				p.changed[key] = true
				delete(page, userID)
			} else if place != old {
				p.changed[key], page[userID] = true, place
			}
			delete(places, userID)
		}
	}
	key, number := p.store.header.World, 0
	for userID, place := range places {
		for page, exists := p.pages[key]; exists && (page == nil || len(page) >= placesPerPage); page, exists = p.pages[key] {
			number++
			key = fmt.Sprint(p.store.header.World, "#", number)
		}
		if p.pages[key] == nil {
			p.pages[key] = map[string]Place{}
		}
		p.changed[key], p.pages[key][userID] = true, place
	}
}

// Former returns where a user stood before the restart, unless they have had an avatar since.
func (p *LastPlaces) Former(userID string) (place Place, found bool) {
	locked(&p.mu, func() { place, found = p.former[userID] })
	return place, found
}

// Forget is for a user who has chosen another place than their former one.
func (p *LastPlaces) Forget(userID string) { locked(&p.mu, func() { delete(p.former, userID) }) }

func (p *LastPlaces) erase(userIDs []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	kept := map[string]Place{}
	for _, page := range p.pages {
		maps.Copy(kept, page)
	}
	for _, userID := range userIDs {
		delete(p.former, userID)
		delete(kept, userID)
	}
	p.file(kept)
}

// Flush writes the pages that have changed, in one transaction.
func (p *LastPlaces) Flush(ctx context.Context) error {
	if p.store.worlds.Duplicate() {
		return nil
	}
	return p.flushing.take(ctx, func() (err error) {
		var writes []*runtime.StorageWrite
		locked(&p.mu, func() {
			for key := range p.changed {
				writes = append(writes, put(placesCollection, key, "", storedPlaces{p.store.header, p.pages[key]}))
			}
			clear(p.changed)
		})
		if len(writes) == 0 {
			return nil
		}
		if _, err = p.store.nakama.StorageWrite(ctx, writes); err != nil {
			locked(&p.mu, func() {
				for _, write := range writes {
					p.changed[write.Key] = true
				}
			})
		}
		return err
	})
}
