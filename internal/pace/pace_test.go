package pace

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestTheRateSettlesWhereTheLoadFitsAndComesBack(t *testing.T) {
	var g Governor
	var now time.Duration
	// run has a load that needs some share of the CPU at full rate, and returns the strides that it sees.
	run := func(load float64, length time.Duration) string {
		var seen []int
		for end := now + length; now < end; {
			now += g.interval()
			g.Observe(now, float64(now%time.Second) < load/float64(g.Stride())*float64(time.Second))
			seen = slices.Compact(append(seen, g.Stride()))
		}
		return fmt.Sprint(seen)
	}
	for _, phase := range []struct {
		load float64
		want string
	}{{0.1, "[1]"}, {0.9, "[1]"}, {0.1, "[1]"}, {1.5, "[1 2]"}, {9, "[2 3 5]"}, {2, "[5 3]"}, {0.5, "[3 2 1]"}} {
		if got := run(phase.load, time.Minute); got != phase.want {
			t.Fatalf("a load of %v gave the strides %s, want %s", phase.load, got, phase.want)
		}
	}
	if run(0, time.Minute); g.interval() != restInterval {
		t.Fatalf("an idle server is sampled every %v", g.interval())
	}
	run(0.5, time.Minute)
	now += time.Hour
	if got := run(0.5, time.Minute); got != "[1]" {
		t.Fatalf("one standstill gave the strides %s", got)
	}
}
