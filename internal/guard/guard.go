// Package guard keeps one call's fault from becoming the server's. Nakama recovers from no panic, so every entry point
// and goroutine is under [Run]. A studio's code is called in one of three ways:
//
//   - [Callback], for a function that may block: it has a goroutine and a time limit, and can take turns;
//   - [Prompt], for one that a tick waits for;
//   - [Run], for a Game's methods, which run on their own match's goroutine.
package guard

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// Logger is the part of Nakama's logger that Run needs.
type Logger interface {
	Error(format string, v ...any)
}

// Run calls work. If that panics, Run logs the name, the cause and the stack, and returns an error with the first two.
func Run(log Logger, name string, work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in %s: %v", name, cause)
			log.Error("plaza: %v\n%s", err, debug.Stack())
		}
	}()
	work()
	return nil
}

// Every calls work at an interval, and on each signal from wake, until ctx ends. A panic costs one call.
func Every(ctx context.Context, log Logger, name string, interval time.Duration, wake Wake, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for awaitTurn(ctx, wake, ticker.C) {
		_ = Run(log, name, work) // Run logs a panic.
	}
}

// Repeat is Every for work that says how long to wait for its next call. It begins at once, and a second after a panic.
func Repeat(ctx context.Context, log Logger, name string, wake Wake, work func() time.Duration) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for awaitTurn(ctx, wake, timer.C) {
		wait := time.Second
		_ = Run(log, name, func() { wait = work() }) // Run logs a panic.
		timer.Reset(wait)
	}
}

// awaitTurn returns false once ctx has ended.
func awaitTurn(ctx context.Context, wake Wake, due <-chan time.Time) bool {
	select {
	case <-ctx.Done():
		return false
	case <-wake:
	case <-due:
	}
	return true
}
