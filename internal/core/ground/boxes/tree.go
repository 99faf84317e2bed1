package boxes

import (
	"math"

	"github.com/nakama-plaza/plaza/matches/space"
)

// Stop is the limit that a visitor returns to end a query.
const Stop = -1

// Tree is a hierarchy of boxes, each known by its place in the list that the tree was made from. It never changes.
type Tree struct{ nodes []node }

// node is followed by its first child. A leaf has no second, and stands for one box.
type node struct {
	Box
	second, item int32
}

// NewTree indexes boxes.
func NewTree(boxes []Box) Tree {
	leaves := make([]node, len(boxes))
	for i, b := range boxes {
		leaves[i] = node{Box: b, item: int32(i)}
	}
	t := Tree{make([]node, 0, 2*len(boxes))}
	if len(leaves) > 0 {
		t.add(leaves)
	}
	return t
}

func (t *Tree) add(leaves []node) {
	at := len(t.nodes)
	if t.nodes = append(t.nodes, leaves[0]); len(leaves) == 1 {
		return
	}
	centres := Around()
	for _, leaf := range leaves {
		centres = centres.With(space.Vec{X: leaf.MinX + leaf.MaxX, Y: leaf.MinY + leaf.MaxY})
	}
	axis, half := centres.LongAxis(), 0
	least, most := centres.Span(axis)
	for i, leaf := range leaves {
		if low, high := leaf.Span(axis); low+high < (least+most)/2 {
			leaves[half], leaves[i] = leaf, leaves[half]
			half++
		}
	}
	if half == 0 || half == len(leaves) {
		half = len(leaves) / 2
	}
	t.add(leaves[:half])
	second := len(t.nodes)
	t.add(leaves[half:])
	t.nodes[at] = node{Box: t.nodes[at+1].Join(t.nodes[second].Box), second: int32(second)}
}

// Near visits the boxes within a distance of a point, the nearer ones mostly first. The visitor returns the distance
// that holds from then on.
func (t Tree) Near(p space.Vec, within float64, visit func(item int) float64) {
	t.query(within, func(b Box) float64 { return b.Distance(p) }, visit)
}

// Along visits the boxes that a line touches, the earlier ones mostly first. The visitor returns the fraction of the
// line that is still of interest.
func (t Tree) Along(from, to space.Vec, visit func(item int) float64) {
	around := Around(from, to)
	t.query(1, func(b Box) float64 {
		if b.Overlaps(around) {
			if enter, leave := b.Clip(from, to); enter <= leave {
				return enter
			}
		}
		return math.Inf(1)
	}, visit)
}

// Overlapping visits the boxes that share a point with one.
func (t Tree) Overlapping(box Box, visit func(item int)) {
	t.query(0, func(b Box) float64 {
		if b.Overlaps(box) {
			return 0
		}
		return 1
	}, func(item int) float64 { visit(item); return 0 })
}

func (t Tree) query(limit float64, rank func(Box) float64, visit func(int) float64) {
	if len(t.nodes) > 0 && rank(t.nodes[0].Box) <= limit {
		t.descend(0, limit, rank, visit)
	}
}

func (t Tree) descend(at int32, limit float64, rank func(Box) float64, visit func(int) float64) float64 {
	near, far := at+1, t.nodes[at].second
	if far == 0 {
		return visit(int(t.nodes[at].item))
	}
	nearRank, farRank := rank(t.nodes[near].Box), rank(t.nodes[far].Box)
	if farRank < nearRank {
		near, far, nearRank, farRank = far, near, farRank, nearRank
	}
	if nearRank <= limit {
		limit = t.descend(near, limit, rank, visit)
	}
	if farRank <= limit {
		limit = t.descend(far, limit, rank, visit)
	}
	return limit
}
