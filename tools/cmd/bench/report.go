package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"text/tabwriter"
	"time"
)

// table prints a title, and returns what adds a row and what prints the rows.
func table(title string) (row func(name, format string, values ...any), done func()) {
	fmt.Printf("\n%s, on %d cores shared with the server (%s/%s)\n\n", title, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	writer := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	row = func(name, format string, values ...any) { fmt.Fprintf(writer, name+"\t"+format+"\n", values...) }
	return row, func() {
		writer.Flush()
		fmt.Println()
	}
}

// delays collects timings from any goroutine.
type delays struct {
	mu  sync.Mutex
	all []time.Duration
}

func (d *delays) add(delay time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all = append(d.all, delay)
}

func (d *delays) reset() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all = nil
}

func (d *delays) String() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.all) == 0 {
		return "none timed"
	}
	slices.Sort(d.all)
	at := func(share float64) float64 { return d.all[int(share*float64(len(d.all)-1))].Seconds() * 1000 }
	return fmt.Sprintf("p50 %.1f ms, p99 %.1f ms, most %.1f ms (%d timed)", at(0.5), at(0.99), at(1), len(d.all))
}
