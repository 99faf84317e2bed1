// Package clock gives the server time that all spaces and games share.
package clock

import "time"

// start lies a second back, because 0 means "no time" on the wire.
var start = time.Now().Add(-time.Second)

// Now returns the server time. It is monotonic, and begins again when the server does.
func Now() time.Duration { return time.Since(start) }
