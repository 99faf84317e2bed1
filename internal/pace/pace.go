// Package pace lowers the spaces' frame rate while the server has more to do than its CPU can carry. Most of that is
// Nakama's writing of frames, which a tick does not wait for, so the sign is goroutines that wait for a core.
package pace

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	nakama "github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/guard"
)

const (
	sampleInterval = 25 * time.Millisecond
	window         = time.Second
	// After a window that was less busy than idle, samples are restInterval apart, since waking is much of what an idle
	// server costs. That is no multiple of a tick, so the samples do not all fall on one moment of it.
	idle         = 0.25
	restInterval = 170 * time.Millisecond
	// The server is behind if work was waiting for strained of a window. It goes back to a faster rate once that would
	// come to less than easy, for calmWindows in a row.
	strained    = 0.95
	easy        = 0.8
	calmWindows = 3
	// waitingPerCore is more goroutines than wait by chance.
	waitingPerCore = 4
)

// strides are the ticks from one frame to the next.
var strides = []int{1, 2, 3, 5}

// Governor chooses the stride. The zero value is at full rate.
type Governor struct {
	// level is an index of strides. All else belongs to the goroutine that observes.
	level       atomic.Int32
	last        time.Duration
	busy, total time.Duration
	calm        int
	resting     bool
}

// Stride returns the ticks from one frame to the next. It may be called from any goroutine.
func (g *Governor) Stride() int { return strides[g.level.Load()] }

func (g *Governor) interval() time.Duration {
	if g.resting {
		return restInterval
	}
	return sampleInterval
}

// Observe takes a sample. The time by which it is late counts as busy, up to a quarter of a window: the sampler waited too.
func (g *Governor) Observe(now time.Duration, backlog bool) {
	elapsed := min(now-g.last, window/4)
	if g.last, g.total = now, g.total+elapsed; backlog {
		g.busy += elapsed
	} else {
		g.busy += max(0, elapsed-g.interval()-sampleInterval)
	}
	if g.total < window {
		return
	}
	share, level := float64(g.busy)/float64(g.total), g.level.Load()
	g.busy, g.total = 0, 0
	switch {
	case g.resting: // So few samples are no ground for a step.
	case share >= strained:
		level, g.calm = min(level+1, int32(len(strides)-1)), 0
	case level == 0 || share*float64(strides[level])/float64(strides[level-1]) >= easy:
		g.calm = 0
	default:
		if g.calm++; g.calm == calmWindows {
			level, g.calm = level-1, 0
		}
	}
	g.level.Store(level)
	g.resting = level == 0 && share < idle
}

// Run samples Go's scheduler until ctx ends, and logs each change.
func (g *Governor) Run(ctx context.Context, log nakama.Logger) {
	waiting := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	guard.Repeat(ctx, log, "pacing", nil, func() time.Duration {
		before := g.Stride()
		metrics.Read(waiting)
		if g.Observe(clock.Now(), waiting[0].Value.Uint64() > uint64(waitingPerCore*runtime.GOMAXPROCS(0))); g.Stride() != before {
			log.Warn("plaza: to suit the load on the CPU, spaces now send a frame every %d ticks", g.Stride())
		}
		return g.interval()
	})
}
