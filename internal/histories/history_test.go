package histories

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

var (
	count   = flag.Int("histories", 40, "how many histories to play")
	first   = flag.Uint64("from", 1, "the first seed")
	oneSeed = flag.Uint64("seed", 0, "play this seed alone, and print its script")
)

const (
	stepCount = 60
	// patience is how long all may take to settle once the faults have ended. OnResult's pauses are the longest wait.
	patience = 30 * time.Second
	// maxFailures keeps a fault that spoils every history from printing them all.
	maxFailures = 5
)

func TestHistories(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1600)) // Little stays alive, so collections would come every few histories.
	modules, from, end := t.TempDir(), *first, *first+uint64(*count)
	if *oneSeed != 0 {
		from, end = *oneSeed, *oneSeed+1
	}
	var taken, failures atomic.Uint64
	var workers sync.WaitGroup
	var total tally
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for seed := from + taken.Add(1) - 1; seed < end && failures.Load() < maxFailures; seed = from + taken.Add(1) - 1 {
				if !t.Run(fmt.Sprint(seed), func(t *testing.T) { synctest.Test(t, func(t *testing.T) { play(t, seed, modules, &total) }) }) {
					failures.Add(1)
				}
			}
		})
	}
	workers.Wait()
	t.Log(&total)
}

// history is one play of one seed.
type history struct {
	t     *testing.T
	began time.Time
	// random belongs to the goroutine that takes the steps.
	random *rand.Rand
	db     *nakamatest.Database
	rules  rules
	tally  *tally
	over   chan struct{}
	actors sync.WaitGroup

	// mu guards all that changes in a history, in its devices, runs and rounds too. Each goroutine holds it except while it waits.
	mu      sync.Mutex
	script  []string
	faults  []string
	players []*player
	runs    []*run
	rounds  []*round
	inputs  []*input
	// calmFrom is when the last stall or fault of the database ends.
	calmFrom time.Time
}

func play(t *testing.T, seed uint64, modules string, total *tally) {
	h := &history{
		t: t, began: time.Now(), random: rand.New(rand.NewPCG(seed, 0)), db: nakamatest.NewDatabase(t), tally: total, over: make(chan struct{}),
	}
	h.mu.Lock()
	defer h.finish(seed)
	h.rules = drawRules(h.random)
	h.note("%+v", h.rules)
	h.spawn(func() { h.supervise(modules) })
	for _, name := range []string{"ann", "ben", "cat", "dan", "eve"} {
		p := h.addPlayer(name)
		if h.players = append(h.players, p); h.random.IntN(2) == 0 {
			h.note("%s asks for backfill", p.newest().name)
			p.newest().orders <- (*device).backfill
		}
	}
	bag := fillBag(h.random)
	for taken := 0; taken < stepCount && len(h.faults) == 0; taken++ {
		if pause := pick(h.random, pauses); pause > 0 {
			h.sleep(pause)
			h.check()
		}
		pick(h.random, bag).take(h)
	}
	h.sleep(time.Until(h.calmFrom))
	h.note("the faults have ended")
	for deadline := time.Now().Add(patience); len(h.faults) == 0; {
		h.sleep(700 * time.Millisecond)
		h.check()
		unsettled := h.unsettled()
		if len(unsettled) == 0 {
			return
		} else if time.Now().After(deadline) {
			h.faults = append(h.faults, unsettled...)
		}
	}
}

// pauses come between steps. Many are none, so that steps race.
var pauses = []time.Duration{0, 0, 0, time.Millisecond, 30 * time.Millisecond, 100 * time.Millisecond, 170 * time.Millisecond, 400 * time.Millisecond}

func (h *history) finish(seed uint64) {
	faults, script := h.faults, strings.Join(h.script, "\n")
	close(h.over)
	for _, r := range h.runs {
		r.Crash()
	}
	h.mu.Unlock()
	h.actors.Wait()
	for _, fault := range faults {
		h.t.Error(fault)
	}
	if h.t.Failed() || *oneSeed != 0 {
		h.t.Logf("go test ./internal/histories -v -seed %d\n%s", seed, script)
	}
}

// note adds a line to the script.
func (h *history) note(format string, values ...any) {
	h.script = append(h.script, fmt.Sprintf("%7.3f  ", time.Since(h.began).Seconds())+fmt.Sprintf(format, values...))
}

// fail ends the history at its next step.
func (h *history) fail(format string, values ...any) {
	h.faults = append(h.faults, fmt.Sprintf(format, values...))
	h.note("WRONG: "+format, values...)
}

// spawn runs a function on a goroutine of its own, which holds the lock.
func (h *history) spawn(act func()) {
	h.actors.Go(func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		act()
	})
}

// await gives up the lock for a call that may wait.
func (h *history) await(call func()) {
	h.mu.Unlock()
	defer h.mu.Lock()
	call()
}

// sleep reports whether the history still goes on.
func (h *history) sleep(period time.Duration) bool {
	h.await(func() { time.Sleep(period) })
	return !h.ended()
}

func (h *history) ended() bool {
	select {
	case <-h.over:
		return true
	default:
		return false
	}
}

// tally counts what all histories have come upon, which shows whether the checks had anything to look at.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[what]++
}

func (t *tally) String() string { return fmt.Sprint(t.counts) }
