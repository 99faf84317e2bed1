package mesh

import (
	"errors"
	"maps"
	"slices"

	"github.com/nakama-plaza/plaza/internal/core/ground/boxes"
	"github.com/nakama-plaza/plaza/internal/core/ground/plane"
	"github.com/nakama-plaza/plaza/matches/space"
)

// ErrTooIntricate means that cutting would take more than its budget.
var ErrTooIntricate = errors.New("the walls are too many, or cross too often, to find paths among")

const (
	// fewBlocks is how many blocks are cut out of a face without halving it first.
	fewBlocks = 6
	// testsPerFace is how many tests of a corner against a side cost as much of the budget as a new face.
	testsPerFace = 500
)

// Block is a convex piece of space to cut out of a mesh: what is inside all its sides.
type Block struct {
	Box   boxes.Box
	Sides []Side
	// Covers, if set, narrows the block down to a shape of any kind, whose whole outline other blocks cut out. What
	// those leave of a face is wholly in the shape or out of it, so one point decides.
	Covers func(space.Vec) bool
}

// Carved returns the mesh without some blocks, packed anew. It makes at most about budget faces.
func (m *Mesh) Carved(blocks []Block, budget int) (*Mesh, error) {
	if len(blocks) == 0 {
		return m, nil
	}
	d, err := m.without(blocks, budget)
	if err != nil {
		return nil, err
	}
	return d.pack(), nil
}

// Patched is like Carved, but shares the faces that it leaves alone, and so is quick for a few blocks in a large
// mesh. Its result cannot be cut again.
func (m *Mesh) Patched(blocks []Block, budget int) (*Mesh, error) {
	d, err := m.without(blocks, budget)
	if err != nil {
		return nil, err
	}
	d.regroup()
	return &d.Mesh, nil
}

type carver struct {
	*draft
	// tests is what remains of the budget.
	tests         int
	shared, spare []space.Vec
}

func (m *Mesh) without(blocks []Block, budget int) (*draft, error) {
	touching := map[int32][]*Block{}
	for _, covering := range []bool{false, true} {
		for i := range blocks {
			if block := &blocks[i]; (block.Covers != nil) == covering {
				m.groups.tree.Overlapping(block.Box, func(group int) {
					for f := m.groups.first[group]; f < m.groups.first[group+1]; f++ {
						if m.boxes[f].Overlaps(block.Box) {
							touching[f] = append(touching[f], block)
						}
					}
				})
			}
		}
	}
	c := carver{draft: m.draft(), tests: budget * testsPerFace}
	for _, f := range slices.Sorted(maps.Keys(touching)) {
		c.carve(f, touching[f])
	}
	if c.tests < 0 {
		return nil, ErrTooIntricate
	}
	for _, f := range slices.Sorted(maps.Keys(c.changed)) {
		c.numberTurns(f)
	}
	for i := range c.added {
		c.numberTurns(int32(len(c.boxes) + i))
	}
	return c.draft, nil
}

// carve cuts blocks out of a face. Those with Covers come last in the list.
func (c *carver) carve(f int32, all []*Block) {
	if f == None || c.tests < 0 {
		return
	}
	c.tests -= testsPerFace + len(all)
	box := c.Face(f).box()
	var few [2 * fewBlocks]*Block
	blocks := few[:0]
	for _, block := range all {
		if block.Box.Overlaps(box.Grown(-onCut)) {
			blocks = append(blocks, block)
		}
	}
	if side, ok := halving(box, blocks); ok {
		if inside, outside := c.split(f, side); inside != None && outside != None {
			c.carve(inside, blocks)
			c.carve(outside, blocks)
			return
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block *Block) bool { return c.apart(c.Face(f), block) })
	for len(blocks) > 0 && c.tests >= 0 {
		// Starting from the middle keeps the recursion shallow for walls that are listed in a row.
		pick := len(blocks) / 2
		for pick > 0 && blocks[pick].Covers != nil {
			pick /= 2
		}
		block := blocks[pick]
		blocks = slices.Delete(blocks, pick, pick+1)
		if c.overlap(c.Face(f), block) {
			c.cutOut(f, block, blocks)
			return
		}
	}
}

// cutOut removes the shared part of a face and a block, and carves the rest of the blocks out of what is left.
func (c *carver) cutOut(f int32, block *Block, rest []*Block) {
	var few [12]int32
	left := few[:0]
	for _, side := range block.Sides {
		// A side that does not border the shared part would only make needless faces.
		touches := 0
		for _, p := range c.shared {
			if side.beyond(p) >= -onCut {
				touches++
			}
		}
		if touches >= 2 && f != None {
			var outside int32
			f, outside = c.split(f, side)
			left = append(left, outside)
		}
	}
	if f != None {
		c.remove(f)
	}
	for _, piece := range left {
		c.carve(piece, rest)
	}
}

// apart reports whether one side of a block has all of a face outside it.
func (c *carver) apart(face Face, block *Block) bool {
	c.tests -= len(block.Sides) + len(face)
	return slices.ContainsFunc(block.Sides, func(side Side) bool {
		return !slices.ContainsFunc(face, func(e Edge) bool { return side.beyond(e.At) < -onCut })
	})
}

// overlap reports whether a face and a block share any ground, and leaves its corners in c.shared.
func (c *carver) overlap(face Face, block *Block) bool {
	c.shared = face.Corners(c.shared[:0])
	for _, side := range block.Sides {
		c.tests -= len(c.shared)
		c.shared, c.spare = clip(c.spare[:0], c.shared, side), c.shared
		if len(c.shared) < 3 {
			return false
		}
	}
	if block.Covers == nil {
		return true
	}
	var sum space.Vec
	for _, p := range c.shared {
		sum = sum.Add(p)
	}
	c.tests -= testsPerFace / 2
	return block.Covers(sum.Scale(1 / float64(len(c.shared))))
}

// clip appends the part of a convex polygon that is inside a side, or nothing if that is only a sliver.
func clip(kept, corners []space.Vec, side Side) []space.Vec {
	from, deep := corners[len(corners)-1], false
	for _, to := range corners {
		start, end := side.beyond(from), side.beyond(to)
		if min(start, end) < -onCut && max(start, end) > onCut {
			kept = append(kept, plane.Between(from, to, start/(start-end)))
		}
		if end <= onCut {
			kept = append(kept, to)
		}
		from, deep = to, deep || end < -onCut
	}
	if !deep {
		return kept[:0]
	}
	return kept
}

// halving looks for a cut along x or y that parts many blocks into two lots. That keeps faces compact, and the work
// near the number of blocks.
func halving(box boxes.Box, blocks []*Block) (side Side, ok bool) {
	if len(blocks) <= fewBlocks {
		return side, false
	}
	for _, axis := range [...]int{box.LongAxis(), 1 - box.LongAxis()} {
		var sample [15]float64
		for i := range sample {
			// Steps of the golden ratio do not fall in with the rows of a tile map.
			sample[i], _ = blocks[int(float64(i*len(blocks))*0.618034)%len(blocks)].Box.Span(axis)
		}
		slices.Sort(sample[:])
		cut, below, above := sample[len(sample)/2], 0, 0
		for _, block := range blocks {
			if low, high := block.Box.Span(axis); high <= cut {
				below++
			} else if low >= cut {
				above++
			}
		}
		if below > 0 && above > 0 && below+above >= len(blocks)/2 {
			return Side{space.Vec{X: float64(1 - axis), Y: float64(axis)}, cut}, true
		}
	}
	return side, false
}
