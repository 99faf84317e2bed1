package nakamatest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	// ErrDown is the error of a call to a database that is down.
	ErrDown = errors.New("nakamatest: the database is down")
	// ErrExited is the error of a call to or from a server whose process has ended.
	ErrExited = errors.New("nakamatest: the server has exited")
)

// Fault is what goes wrong with some calls. Of several that fit a call, the newest applies.
type Fault struct {
	// Call is a method of runtime.NakamaModule, or "SQL". Empty means all of them. It can also be "SessionStart",
	// "SessionEnd" or "MatchLeave", which Nakama passes through queues: those are then late, or with Err, lost.
	Call string
	// About narrows it to calls with this text in a "collection/key", a query, or the id of a user, socket or match.
	About string
	// Times is how many calls it befalls. Zero means all, until it is lifted.
	Times int

	// Delay holds the call up, and Hang does until the fault is lifted. Both end with the call's context.
	Delay time.Duration
	Hang  bool
	// Err is then returned. Nil lets the call go on.
	Err error
	// AfterEffect lets the call take effect first, as when a write commits and its answer is late or lost.
	AfterEffect bool
}

type injected struct {
	Fault
	lifted chan struct{}
}

// Faults are those of a server or a database.
type Faults struct {
	mu     sync.Mutex
	active []*injected
	calls  map[string]int
}

// Inject starts a fault, and returns what lifts it.
func (f *Faults) Inject(fault Fault) (lift func()) {
	added := &injected{fault, make(chan struct{})}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.active = append(f.active, added)
	return sync.OnceFunc(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.remove(added)
		close(added.lifted)
	})
}

// Calls returns how often a call has been made, whatever came of it.
func (f *Faults) Calls(call string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.calls[call]
}

func (f *Faults) remove(fault *injected) {
	f.active = slices.DeleteFunc(f.active, func(other *injected) bool { return other == fault })
}

// take counts a call, and returns the fault that befalls it, or nil.
func (f *Faults) take(call, about string, byNameOnly bool) *injected {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.calls == nil {
		f.calls = map[string]int{}
	}
	f.calls[call]++
	for _, fault := range slices.Backward(f.active) {
		if (fault.Call == call || fault.Call == "" && !byNameOnly) && strings.Contains(about, fault.About) {
			if fault.Times--; fault.Times == 0 {
				f.remove(fault)
			}
			return fault
		}
	}
	return nil
}

// around runs a call's effect as the fault, which may be nil, lets it.
func (f *injected) around(ctx context.Context, exited <-chan struct{}, effect func() error) error {
	if f == nil {
		return effect()
	}
	if f.AfterEffect {
		err := effect()
		if suffered := f.suffer(ctx, exited); suffered != nil {
			return suffered
		}
		return err
	}
	if err := f.suffer(ctx, exited); err != nil {
		return err
	}
	return effect()
}

func (f *injected) suffer(ctx context.Context, exited <-chan struct{}) error {
	var over <-chan time.Time
	var lifted <-chan struct{}
	switch {
	case f.Hang:
		lifted = f.lifted
	case f.Delay > 0:
		over = time.After(f.Delay)
	default:
		return f.Err
	}
	select {
	case <-over:
	case <-lifted:
	case <-ctx.Done():
		return ctx.Err()
	case <-exited:
		return ErrExited
	}
	return f.Err
}
