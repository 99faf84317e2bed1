package match

import (
	"math/rand/v2"
	"sync/atomic"
)

// Epochs are short on the wire. They start at random, so that a restart is all but sure to change them.
const epochRange = 1<<28 - 1

var (
	firstEpoch = rand.Uint32N(epochRange)
	epochs     atomic.Uint32
)

// NewEpoch returns an epoch that no other space or game has. It is never 0.
func NewEpoch() uint32 { return (firstEpoch+epochs.Add(1))%epochRange + 1 }
