// Package levels owns the layout that a world serves. Current has it, gives it to clients in pages, and finds an
// operator's paths in it. A Reloader reads it again while people play.
package levels

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Current is the layout that is served now. Any goroutine may ask it, and none waits for a reload.
type Current struct {
	edition  atomic.Pointer[edition]
	occupied func(space string) bool
}

// edition is one reading of the layout.
type edition struct {
	plan *layout.Layout
	// pages are by space, and are encoded when they are first asked for. They include those of spaces that the layout
	// no longer has, for players who are still there.
	pages map[string]func() pages
}

// New returns a Current that serves a layout. occupied reports whether a space has any avatar.
func New(plan *layout.Layout, occupied func(space string) bool) *Current {
	c := &Current{occupied: occupied}
	c.edition.Store(&edition{})
	c.set(plan)
	return c
}

func (c *Current) set(plan *layout.Layout) {
	next := &edition{plan, map[string]func() pages{}}
	for _, s := range plan.Spaces {
		next.pages[s.Name] = sync.OnceValue(func() pages { return paginate(plan.Hash, s) })
	}
	for name, kept := range c.edition.Load().pages {
		if plan.Space(name) == nil && c.occupied(name) {
			next.pages[name] = kept
		}
	}
	c.edition.Store(next)
}

// Layout returns the layout. Ask once for each piece of work, since the next answer may be another.
func (c *Current) Layout() *layout.Layout { return c.edition.Load().plan }

// Page returns a page of a space's level, as JSON. The empty name is the first space, and the empty cursor the first page.
func (c *Current) Page(name, cursor string) (json.RawMessage, error) {
	now := c.edition.Load()
	name = cmp.Or(name, now.plan.Spaces[0].Name)
	all := now.pages[name]
	if all == nil || now.plan.Space(name) == nil && !c.occupied(name) {
		return nil, errNoSpace(name)
	}
	return all().at(cursor)
}

func errNoSpace(name string) error { return api.NotFound.Errorf("there is no space %.64q", name) }

// Path finds the shortest way in a space as the layout has it, with none of server code's obstacles.
func (c *Current) Path(name string, from, to space.Vec) (ground.Path, error) {
	plan := c.Layout()
	in := plan.Space(cmp.Or(name, plan.Spaces[0].Name))
	if in == nil {
		return ground.Path{}, errNoSpace(name)
	}
	if slices.ContainsFunc([]float64{from.X, from.Y, from.Z, to.X, to.Y, to.Z}, func(v float64) bool { return math.Abs(v) > ground.MaxMetres }) {
		return ground.Path{}, api.BadRequest.Errorf("from and to must lie within %d m of the origin", ground.MaxMetres)
	}
	// A height only picks the storey, so that it can be left out.
	if height, ok := in.Ground.Floor(from); ok && in.Ground.Gravity() {
		from.Z = height
	}
	path, err := in.Ground.Path(from, to)
	switch {
	case errors.Is(err, ground.ErrOffGround):
		return path, api.NotFound.Errorf("there is no way: from is not on walkable ground")
	case err != nil:
		return path, api.BadRequest.Errorf("no path can be searched for in %q: %v", in.Name, err)
	case path.Outcome == ground.Unfinished:
		return path, api.BadRequest.Errorf("there is a way, but it is too long for one search; ask for it in parts")
	case path.Outcome == ground.Unreachable:
		end := units.Metres(units.Centimetres(path.Points[len(path.Points)-1]))
		return path, api.NotFound.Errorf("there is no way; the nearest that one can get is [%g, %g, %g]", end.X, end.Y, end.Z)
	}
	return path, nil
}
