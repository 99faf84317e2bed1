package storage

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

func (r *rig) former(userIDs ...string) (spaces string) {
	for _, userID := range userIDs {
		place, _ := r.places.Former(userID)
		spaces += cmp.Or(place.Space, "-") + " "
	}
	return strings.TrimSpace(spaces)
}

func TestPlacesWaitForTheirPlayersThroughRestarts(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak := startWorld(t, db, "oak", nil)
		restart := func() {
			pass(5 * time.Second)
			oak.Crash()
			oak = startWorld(t, db, "oak", nil)
		}
		oak.Inject(nakamatest.Fault{About: "plaza_places", Times: 2, Err: nakamatest.ErrDown})
		oak.places.Set(map[string]Place{"ada": {Space: "town"}, "ben": {Space: "town"}, "cy": {Space: "park"}})
		restart()
		want(t, "places", oak.former("ada", "ben", "cy", "di"), "town town park -")
		want(t, "another world's", startWorld(t, db, "elm", nil).former("ada"), "-")

		oak.places.Forget("ben")
		oak.places.Set(map[string]Place{"ada": {Space: "inn"}})
		want(t, "those who are back", oak.former("ada", "ben", "cy"), "- - park")
		restart()
		want(t, "after a second restart", oak.former("ada", "ben", "cy"), "inn - park")

		pass(placeLife)
		oak.places.Set(map[string]Place{})
		restart()
		want(t, "after their time", oak.former("ada", "cy"), "- -")
	})
}

func TestPlacesThatCannotBeReadAreLeftAlone(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		db.Put(placesCollection, "oak", "", `{"version": 99}`)
		oak := startWorld(t, db, "oak", nil)
		oak.places.Set(map[string]Place{"ada": {Space: "town"}})
		pass(time.Minute)
		want(t, "kept", strings.Contains(db.Objects(placesCollection)[0].GetValue(), "99"), true)
		want(t, "complaints", len(oak.Log.Lines("plaza_places/oak is left alone")), 1)
	})
}
