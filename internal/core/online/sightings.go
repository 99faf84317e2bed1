package online

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/nakama-plaza/plaza/internal/core/legible"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// Worlds is the other worlds, as far as presence goes. Its calls read and write memory.
type Worlds interface {
	// Set shares a JSON value, or takes it away if it is empty. Lookup visits those of the other worlds.
	Set(key, value string)
	Lookup(key string, visit func(world, value string))
	// Malformed is told of a value that cannot be read.
	Malformed(cause error)
}

// SightingKey and a user id make the key of how that user looks to their friends.
const SightingKey = "u:"

// sighting is an entry as it goes between worlds. Its keys are only ever added.
type sighting struct {
	Name     string `json:"n"`
	Text     string `json:"t,omitempty"`
	Space    string `json:"s,omitempty"`
	Game     string `json:"g,omitempty"`
	Joinable bool   `json:"j,omitempty"`
	Since    int64  `json:"c,omitempty"`
}

// maxSightingBytes is above what any player has, and keeps an entry well inside one message to a client.
const maxSightingBytes = 2048

// sightings tell the other worlds how users look here, and read how they look there.
type sightings struct{ Worlds }

func (w sightings) alone() bool { return w.Worlds == nil }

func (w sightings) share(userID string, e *entry) {
	if w.alone() {
		return
	}
	var value json.RawMessage
	if e != nil {
		value = wire.JSON(sighting{e.name, e.text, e.place.Space, e.place.Game, e.place.Joinable, e.since})
	}
	w.Set(SightingKey+userID, string(value))
}

// best returns a user's best entry among the other worlds, or nil.
func (w sightings) best(userID string) (best *entry) {
	if w.alone() {
		return nil
	}
	w.Lookup(SightingKey+userID, func(world, value string) {
		var s sighting
		if err := json.Unmarshal([]byte(value), &s); err != nil || len(value) > maxSightingBytes {
			w.Malformed(cmp.Or(err, errors.New("a presence is too large")))
			return
		}
		// A world of an earlier release shares text as it was typed.
		best = better(best, newEntry(userID, facts{legible.Name(s.Name), legible.Text(s.Text, legible.ShortLines), world, model.Place{Space: s.Space, Game: s.Game, Joinable: s.Joinable}}, s.Since))
	})
	return best
}

// better chooses between two worlds' entries of one user, either of which may be nil. Every world chooses alike: the
// one with a socket, then the one with a place, then the one with the newer socket.
func better(a, b *entry) *entry {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	rank := func(e *entry) (points int) {
		if e.since != 0 {
			points += 2
		}
		if e.place != (model.Place{}) {
			points++
		}
		return points
	}
	if cmp.Or(rank(a)-rank(b), cmp.Compare(a.since, b.since), cmp.Compare(a.world, b.world)) > 0 {
		return a
	}
	return b
}
