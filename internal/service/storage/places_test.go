package storage

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/wire"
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

// crowd stands in the town, but for those who are given other spaces.
func crowd(size int, others map[string]Place) map[string]Place {
	places := map[string]Place{}
	for i := range size {
		places[fmt.Sprint("user", i)] = Place{Space: "town"}
	}
	maps.Copy(places, others)
	return places
}

func TestAStepCostsTheSameInAnyCrowd(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		// The release kept any crowd in one row.
		db.Put(placesCollection, "oak", "", string(wire.JSON(map[string]any{"version": 1, "world": "oak", "places": crowd(2000, nil)})))
		oak := startWorld(t, db, "oak", nil)
		oak.Inject(lostAnswer(placesCollection))
		oak.places.Set(map[string]Place{})
		pass(time.Minute)
		for _, user := range []string{"user0", "user1999", "newcomer"} {
			stepped := time.Now()
			oak.places.Set(map[string]Place{user: {Space: "inn"}})
			pass(time.Minute)
			written := 0
			for _, row := range db.Objects(placesCollection) {
				if !row.GetUpdateTime().AsTime().Before(stepped) {
					written += len(row.GetValue())
				}
			}
			if written == 0 || written > 2500 {
				t.Fatalf("%s moves, and %d bytes are written", user, written)
			}
		}
		oak.Crash()
		oak = startWorld(t, db, "oak", nil)
		for user := range crowd(1999, nil) {
			want(t, user+" is kept", oak.former(user) == "town", user != "user0")
		}
		want(t, "those who moved", oak.former("user0", "user1999", "newcomer"), "- - inn")
	})
}

func TestAStepThatIsTakenBackAfterALostAnswerIsStored(t *testing.T) {
	withDatabase(t, func(t *testing.T, db *nakamatest.Database) {
		oak := startWorld(t, db, "oak", nil)
		for _, space := range []string{"town", "inn", "town"} {
			if space == "inn" {
				oak.Inject(lostAnswer(placesCollection))
			}
			oak.places.Set(map[string]Place{"ada": {Space: space}})
			pass(time.Millisecond)
		}
		pass(time.Minute)
		want(t, "her place", startWorld(t, db, "oak", nil).former("ada"), "town")
	})
}
