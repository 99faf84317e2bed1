package reconnect

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
)

// mirror is a relay in which the world "elm" has all that this one shares.
type mirror struct{ entries sync.Map }

func (*mirror) Shared() bool                      { return true }
func (*mirror) Find(world string) *model.Redirect { return &model.Redirect{World: world} }
func (m *mirror) Set(key, value string)           { m.entries.Store(key, value) }

func (m *mirror) Lookup(key string, visit func(world, value string)) {
	if value, found := m.entries.Load(key); found && value != "" {
		visit("elm", value.(string))
	}
}

func TestSeatsAreSharedForAsLongAsTheyAreHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		e := Elsewhere{Worlds: &mirror{}, Seated: func() []string { return []string{"ada"} }, Awaited: func() []string {
			if time.Since(began) > time.Second {
				return nil
			}
			return []string{"ben"}
		}}
		go e.Run(t.Context())
		for _, wanted := range [][]string{{"ada", "ben"}, {"ada"}} {
			time.Sleep(time.Second)
			got := slices.DeleteFunc([]string{"ada", "ben", "cy"}, func(userID string) bool { return e.SeatOf(userID) == nil })
			if !slices.Equal(got, wanted) {
				t.Fatalf("%v have a seat elsewhere, and not %v", got, wanted)
			}
		}
	})
}
