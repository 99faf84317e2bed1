// Package guard turns panics into logged errors. Nakama recovers from none, so an unguarded one ends the server.
package guard

import (
	"fmt"
	"runtime/debug"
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
