package online

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

// stranger is another world, which says one thing of user1.
type stranger struct {
	value     string
	malformed bool
}

func (*stranger) Set(string, string) {}
func (s *stranger) Malformed(error)  { s.malformed = true }

func (s *stranger) Lookup(key string, visit func(world, value string)) {
	if key == SightingKey+"user1" {
		visit("elm", s.value)
	}
}

func FuzzSighting(f *testing.F) {
	f.Add(`{"n":"ben","t":"<b>hi</b>","s":"town","g":"duel","j":true,"c":17}`)
	f.Add(`{"n":7}`)
	f.Add(`null`)
	f.Add(`{"t":"` + strings.Repeat("<", maxSightingBytes-10) + `"}`)
	f.Fuzz(func(t *testing.T, value string) {
		w, other := newWorld(t, 2), &stranger{value: value}
		w.core.config.World, w.core.worlds.Worlds = "oak", other
		w.befriendAll()
		viewer := w.connect(w.people[0])
		w.pass(time.Second)
		var seen wireEntry
		shown := json.Unmarshal([]byte(viewer.online["user1"]), &seen) == nil
		if shown == other.malformed || shown && (seen.UserID != "user1" || seen.World != "elm") {
			t.Fatalf("malformed: %v, and the viewer has %v", other.malformed, viewer.online)
		}
	})
}
