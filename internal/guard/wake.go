package guard

// Wake tells a loop that there is work. Signals that come before the loop looks are folded into one.
type Wake chan struct{}

// NewWake returns a Wake with no signal waiting.
func NewWake() Wake { return make(Wake, 1) }

// Signal never waits.
func (w Wake) Signal() {
	select {
	case w <- struct{}{}:
	default:
	}
}
