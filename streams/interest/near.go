package interest

// Near calls visit for each entity within a distance of a point at a time, in no set order. It leaves out those that
// have an anchor, and can miss one that has moved more than 2 m since the last tick. visit must not change the grid.
func (g *Grid) Near(at Vec, radius int32, now int64, visit func(ID)) {
	look := func(entities []*entity) {
		for _, e := range entities {
			p := e.motion.At(now)
			x, y, z := float64(p.X-at.X), float64(p.Y-at.Y), float64(p.Z-at.Z)
			if e.anchor == nil && x*x+y*y+z*z <= float64(radius)*float64(radius) {
				visit(e.id)
			}
		}
	}
	reach := min(radius, 4*MaxCoordinate) + 2*margin
	low, high := g.keyAt(Vec{X: at.X - reach, Y: at.Y - reach}), g.keyAt(Vec{X: at.X + reach, Y: at.Y + reach})
	if int64(high.x-low.x+1)*int64(high.y-low.y+1) > int64(len(g.entities)) {
		look(g.entities)
		return
	}
	for y := low.y; y <= high.y; y++ {
		for x := low.x; x <= high.x; x++ {
			if c := g.cells[cellKey{x, y}]; c != nil {
				look(c.entities)
			}
		}
	}
}
