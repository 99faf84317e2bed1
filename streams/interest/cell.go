package interest

import (
	"cmp"
	"slices"
)

// margin is how far past a border an entity goes before it changes cell, so that one on the border does not flicker.
const margin = 200

type cellKey struct{ x, y int32 }

func (k cellKey) sees(other cellKey) bool {
	return max(k.x-other.x, other.x-k.x, k.y-other.y, other.y-k.y) <= 1
}

// number names the cell on the wire. It interleaves the two axes, so cells near the origin get short numbers.
// It is never 0.
func (k cellKey) number() uint32 {
	x, y := uint32(k.x<<1^k.x>>31), uint32(k.y<<1^k.y>>31)
	var number uint32
	for bit := range 16 {
		number |= (x>>bit&1)<<(2*bit) | (y>>bit&1)<<(2*bit+1)
	}
	return number + 1
}

// cell exists while it holds an entity or a channel sees it.
type cell struct {
	key      cellKey
	entities []*entity
	seenBy   []*channel
}

func (g *Grid) keyAt(position Vec) cellKey {
	floor := func(coordinate int32) int32 {
		if coordinate < 0 {
			coordinate -= g.config.CellSize - 1
		}
		return coordinate / g.config.CellSize
	}
	return cellKey{floor(position.X), floor(position.Y)}
}

func (g *Grid) centre(key cellKey) Vec {
	size := g.config.CellSize
	return Vec{X: key.x*size + size/2, Y: key.y*size + size/2}
}

// rehome moves an entity's home once its position is past the margin.
func (g *Grid) rehome(e *entity, now int64) {
	position, size := e.motion.At(now), g.config.CellSize
	x, y := position.X-e.home.x*size, position.Y-e.home.y*size
	if min(x, y) < -margin || max(x, y) >= size+margin {
		e.home = g.keyAt(position)
	}
}

// shownAt returns the cell whose viewers should see the entity.
func (e *entity) shownAt() cellKey {
	if e.anchor != nil && !e.anchor.removed {
		return e.anchor.home
	}
	return e.home
}

// file moves an entity to another cell, or out of the grid if that is nil, and updates the channels that see either.
func (g *Grid) file(e *entity, to *cell) {
	from := e.cell
	e.cell = to
	if to != nil {
		to.entities = append(to.entities, e)
		for _, c := range to.seenBy {
			if from == nil || !c.key.sees(from.key) {
				c.near, c.stale = insertRecord(c.near, &e.record), true
			}
		}
	}
	if from != nil {
		from.entities = without(from.entities, e)
		for _, c := range from.seenBy {
			if to == nil || !c.key.sees(to.key) {
				at, _ := findRecord(c.near, e.id)
				c.near, c.stale = slices.Delete(c.near, at, at+1), true
			}
		}
		g.releaseCell(from)
	}
}

func (g *Grid) cellAt(key cellKey) *cell {
	c := g.cells[key]
	if c == nil {
		c = g.spareCells.take()
		c.key = key
		g.cells[key] = c
	}
	return c
}

func (g *Grid) releaseCell(c *cell) {
	if len(c.entities) == 0 && len(c.seenBy) == 0 {
		delete(g.cells, c.key)
		g.spareCells.give(c, g.maxSpares())
	}
}

func findRecord(records []*record, id ID) (int, bool) {
	return slices.BinarySearchFunc(records, id, func(r *record, id ID) int { return cmp.Compare(r.id, id) })
}

// insertRecord keeps records sorted by id, with no id twice.
func insertRecord(records []*record, r *record) []*record {
	at, found := findRecord(records, r.id)
	if found {
		return records
	}
	return slices.Insert(records, at, r)
}

func without[T comparable](items []T, item T) []T {
	at := slices.Index(items, item)
	return slices.Delete(items, at, at+1)
}

// maxSpares bounds a pool, so that the memory of a crowd is given back when the crowd has gone.
func (g *Grid) maxSpares() int { return 32 + len(g.viewers)/16 }

// pool keeps used values for the capacity of their slices, which is why a steady tick allocates nothing.
type pool[T any] []*T

func (p *pool[T]) take() *T {
	if len(*p) == 0 {
		return new(T)
	}
	last := len(*p) - 1
	value := (*p)[last]
	*p = slices.Delete(*p, last, last+1)
	return value
}

func (p *pool[T]) give(value *T, limit int) {
	if *p = append(*p, value); len(*p) > limit {
		*p = slices.Delete(*p, limit, len(*p))
	}
}
