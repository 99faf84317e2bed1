package relay

import "context"

// Worlds is the former name of Relay.
type Worlds = Relay

// Start is the former name of New.
func Start(_ context.Context, config Config) (*Relay, error) { return New(config) }
