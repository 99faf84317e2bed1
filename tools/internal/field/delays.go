package field

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// Delays collects timings from any goroutine.
type Delays struct {
	mu  sync.Mutex
	all []time.Duration
}

// Add takes one.
func (d *Delays) Add(delay time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all = append(d.all, delay)
}

// Reset forgets them all.
func (d *Delays) Reset() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all = nil
}

// Count returns how many there are.
func (d *Delays) Count() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.all)
}

// Milliseconds returns the delay that a share of them do not exceed, or 0 if there are none.
func (d *Delays) Milliseconds(share float64) float64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	if slices.Sort(d.all); len(d.all) == 0 {
		return 0
	}
	return d.all[int(share*float64(len(d.all)-1))].Seconds() * 1000
}

func (d *Delays) String() string {
	return fmt.Sprintf("p50 %.1f ms, p99 %.1f ms, most %.1f ms (%d timed)", d.Milliseconds(0.5), d.Milliseconds(0.99), d.Milliseconds(1), d.Count())
}
