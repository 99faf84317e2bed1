package levels_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/internal/service/levels"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

func table(name, game string, x int) string {
	return fmt.Sprintf(`"stations": [{"name": %q, "game": %q, "at": [%d, 0], "radius": 20}]`, name, game, x)
}

const wallAtTen = `"blocked": [{"rect": {"min": [9, -1], "max": [11, 1]}}]`

func (w world) enter(names ...string) (players []*plazatest.Player) {
	for _, name := range names {
		p := w.Player(name)
		p.Enter("")
		players = append(players, p)
	}
	return players
}

func (w world) hash(p *plazatest.Player) any { return w.fetch(p, "")["layout_hash"] }

func (w world) spaces() (names []string) {
	var overview struct{ Spaces map[string]any }
	w.MustAdmin("plaza_admin_overview", nil, &overview)
	return slices.Sorted(maps.Keys(overview.Spaces))
}

func TestAReloadThrowsNobodyOutAndNeedsNoDatabase(t *testing.T) {
	story(t, stock, layoutOf(open("yard"), open("shed")), func(w world) {
		players := w.enter("ann", "ben")
		ann, ben, cat := players[0], players[1], w.Player("cat")
		ann.WalkTo(1000, 0)
		ben.WalkTo(1000, 50)
		ben.Drop()
		cat.Enter("shed")
		old := w.hash(ann)

		w.DB.Down()
		hash := w.reload(layoutOf(open("porch"), open("yard", wallAtTen)))
		w.DB.Up()
		ann.Await("a way out of the wall", func(told *plazatest.Told) bool { return len(told.Corrections) > 0 })
		w.want("why", ann.Told().Corrections[0].GetReason(), api.Correction_DISPLACED)
		w.want("the new wall", len(w.fetch(ann, "yard")["walls"].([]any)), 1)
		time.Sleep(5 * time.Second)
		w.want("where the one who dropped returns", ben.Reconnect().Space.Space, "yard")
		w.want("the hash that he is told", ben.Told().Welcome.GetLayoutHash(), hash)
		w.want("the first space", w.Player("dan").Enter("").Space, "porch")
		w.want("the operator's spaces", w.spaces(), []string{"porch", "shed", "yard"})
		w.want("the level of the space that is gone", w.fetch(cat, "shed")["layout_hash"], old)
		w.want("who is out of a match", len(ann.Told().Removed)+len(cat.Told().Removed), 0)

		w.reload(layoutOf(open("porch"), open("yard")))
		w.want("that level after another reload", w.fetch(cat, "shed")["layout_hash"], old)
		cat.WalkTo(100, 0)
		cat.Drop()
		w.want("where she returns", cat.Reconnect().Space.Space, "porch")
		w.wantRefusal(cat.Call("plaza_layout", object{"space": "shed"}, nil), api.NotFound, "shed")
	})
}

func TestALayoutThatIsRefusedChangesNothing(t *testing.T) {
	options := plazatest.Options{
		Plaza: module.Config{Spaces: map[string]space.Rules{"yard": {}, "*": {Open: func(_ context.Context, s space.Space) error {
			return errors.New("the studio says no to " + s.ID().Name)
		}}}},
	}
	good, changed := layoutOf(open("yard", table("table", "duel", 0))), open("yard", wallAtTen, table("other", "tag", 0))
	story(t, options, good, func(w world) {
		ann := w.enter("ann")[0]
		ann.WalkTo(1000, 0)
		hash := w.hash(ann)
		for text, cause := range map[string]string{
			good[:len(good)-20]: "level.json:2:",
			"":                  "level.json",
			layoutOf(changed, `{"name": "hill", "navmesh": "bad.obj", "spawns": [{"at": [0, 0]}]}`): "bad.obj:2",
			layoutOf(changed, `{"name": "hill", "map": "missing.tmx"}`):                             "missing.tmx",
			layoutOf(open("yard", table("table", "chess", 0))):                                      `level.json:2:`,
			layoutOf(open("garden")):          `no space "yard", which Config.Spaces names`,
			layoutOf(changed, open("cellar")): `space "cellar"`,
		} {
			_, err := w.tryReload(text)
			w.wantRefusal(err, api.BadRequest, cause)
			time.Sleep(time.Second)
			w.want("the hash", w.hash(ann), hash)
			w.want("corrections", len(ann.Told().Corrections), 0)
			w.want("the spaces", w.spaces(), []string{"yard"})
			w.wantRefusal(ann.Call("plaza_play", object{"station": "other"}, nil), api.NotFound, "other")
		}
		ann.Play("table")
		outcome, err := w.tryReload("// the same\n" + good)
		w.want("the same layout again", []any{err, outcome.Status, outcome.LayoutHash}, []any{nil, "unchanged", hash})

		w.save("level.json", layoutOf(changed))
		for _, request := range []string{``, `{"layout": false}`} {
			w.MustAdmin("plaza_admin_reload", request, nil)
		}
		w.wantRefusal(ann.Call("plaza_admin_reload", object{"layout": true}, nil), api.Forbidden, "operators")
		w.want("the hash after those", w.hash(ann), hash)
	}, "bad.obj", "v 0 0 0\nv 1 x 0\n")
}

func TestInstancesThatAReloadBringsAreHidden(t *testing.T) {
	story(t, stock, layoutOf(open("yard")), func(w world) {
		w.reload(layoutOf(open("yard"), open("house", `"instanced": true`, table("table", "duel", 0))))
		ann := w.Player("ann")
		ann.Enter("house")
		ann.Play("table")
		listed, err := w.API.ListMatches(ann.User)
		w.want("the matches that a client sees", []any{len(listed), err}, []any{0, nil})
	})
}

func TestAGamePlaysToItsEndWhateverBecomesOfItsStation(t *testing.T) {
	for name, c := range map[string]struct{ layout, station, game string }{
		"it is gone":          {layoutOf(open("yard", table("new", "duel", 0))), "new", "duel"},
		"it has moved":        {layoutOf(open("yard", table("table", "duel", 9))), "table", "duel"},
		"it has another game": {layoutOf(open("yard", table("table", "tag", 0))), "table", "tag"},
		"its space is gone":   {layoutOf(open("park", table("table", "duel", 0))), "table", "duel"},
	} {
		for _, restart := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", restart ", restart), func(t *testing.T) {
				story(t, stock, layoutOf(open("yard", table("table", "duel", 0))), func(w world) {
					players := w.enter("ann", "ben")
					ann, ben := players[0], players[1]
					seat := ann.Play("table")
					ben.Play("table")
					ann.AwaitPhase(api.GameStatus_PLAYING)

					if w.reload(c.layout); restart {
						w.Restart()
					}
					ben.Drop()
					for _, p := range players {
						w.want("the game to go back to", p.Reconnect().Game.GameID, seat.GameID)
					}
					cat := w.enter("cat")[0]
					fresh := cat.Play(c.station)
					status := cat.Told().Game.Status()
					w.want("a newcomer's round", []any{fresh.GameID != seat.GameID, status.GetGame(), status.GetStation()}, []any{true, c.game, c.station})

					for ann.Told().Game.Result == nil {
						time.Sleep(time.Second) // A duel plays a card for whoever waits too long.
					}
					w.want("why the first was aborted", ann.Told().Game.Result.GetAborted(), "")
					w.want("its station", ann.Told().Game.Status().GetStation(), "table")
				})
			})
		}
	}
}

func TestAStationThatStaysOrComesBackKeepsItsRound(t *testing.T) {
	yard := func(keys ...string) string { return layoutOf(open("yard", keys...)) }
	story(t, stock, yard(table("table", "tag", 0)), func(w world) {
		players := w.enter("ann", "ben", "cat", "dan")
		seat := players[0].Play("table")
		w.reload(yard(table("table", "tag", 0), wallAtTen))
		w.want("the round at a station that has stayed", players[1].Play("table").GameID, seat.GameID)
		w.reload(yard(table("bench", "duel", 5)))
		w.wantRefusal(players[2].Call("plaza_play", object{"station": "table"}, nil), api.NotFound, "table")
		var found plazatest.Seat
		players[3].MustCall("plaza_backfill", object{"game": "duel"}, &found)
		players[3].Sit(found)
		w.want("where backfill opens a round", players[3].Told().Game.Status().GetStation(), "bench")
		w.reload(yard(table("table", "tag", 0)))
		w.want("the round at a station that is back", players[2].Play("table").GameID, seat.GameID)
	})
}

func TestASlowReloadIsAskedAboutAgainAndThoseMeanwhileShareTheNext(t *testing.T) {
	story(t, stock, layoutOf(open("yard")), func(w world) {
		ann := w.enter("ann")[0]
		before := w.slow(20 * time.Second)
		outcomeOf := func(first levels.Outcome) (outcome levels.Outcome, err error) {
			for outcome = first; err == nil && outcome.Status == "loading"; {
				err = w.Admin("plaza_admin_reload", object{"reload_id": first.ReloadID}, &outcome)
			}
			return outcome, err
		}
		broken, err := w.tryReload("{")
		w.want("a slow reload", []any{broken.Status, err}, []any{"loading", nil})
		ann.WalkTo(100, 0)

		w.save("level.json", layoutOf(open("yard"), open("shed")))
		var later [5]levels.Outcome
		var asking sync.WaitGroup
		for i := range later {
			asking.Go(func() { _ = w.Admin("plaza_admin_reload", object{"layout": true}, &later[i]) })
		}
		asking.Wait()
		for _, first := range later {
			outcome, err := outcomeOf(first)
			w.want("a later reload", []any{outcome.Status, outcome.LayoutHash, err}, []any{"reloaded", w.hash(ann), nil})
		}
		w.want("the readings", w.slow(0)-before, 2)
		w.want("the spaces", w.spaces(), []string{"shed", "yard"})
		_, err = outcomeOf(broken)
		w.wantRefusal(err, api.BadRequest, "level.json:1")

		for i := range 16 {
			w.reload(layoutOf(open("yard", `"props": "`+strings.Repeat("a", i)+`"`)))
		}
		_, err = outcomeOf(broken)
		w.wantRefusal(err, api.NotFound, "last 16")
	})
}
