package search

// entry is a view, and the least length of a path through it.
type entry struct {
	length float64
	view   int32
}

// queue gives out the shortest entry first. It is a binary heap with one entry held aside: a view that has just been
// made is often the next to be taken, and then never enters the heap.
type queue struct {
	heap    []entry
	aside   entry
	isAside bool
}

func (q *queue) reset() { q.heap, q.isAside = q.heap[:0], false }

func (q *queue) empty() bool { return len(q.heap) == 0 && !q.isAside }

func (q *queue) push(e entry) {
	if !q.isAside {
		q.aside, q.isAside = e, true
		return
	}
	if e.length < q.aside.length {
		e, q.aside = q.aside, e
	}
	q.heap = append(q.heap, e)
	at := len(q.heap) - 1
	for ; at > 0 && e.length < q.heap[(at-1)/2].length; at = (at - 1) / 2 {
		q.heap[at] = q.heap[(at-1)/2]
	}
	q.heap[at] = e
}

func (q *queue) pop() int32 {
	e := q.aside
	if !q.isAside {
		e, q.heap = q.heap[len(q.heap)-1], q.heap[:len(q.heap)-1]
	}
	if q.isAside = false; len(q.heap) == 0 || e.length <= q.heap[0].length {
		return e.view
	}
	first, at := q.heap[0].view, 0
	for child := 1; child < len(q.heap); child = 2*at + 1 {
		if child+1 < len(q.heap) && q.heap[child+1].length < q.heap[child].length {
			child++
		}
		if e.length <= q.heap[child].length {
			break
		}
		q.heap[at], at = q.heap[child], child
	}
	q.heap[at] = e
	return first
}
