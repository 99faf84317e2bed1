// Package sealed marks public interfaces that only Plaza implements, so that adding a method to one breaks nobody.
package sealed

// Interface is embedded in such an interface.
type Interface interface{ sealed() }

// Mark is embedded in its implementation.
type Mark struct{}

func (Mark) sealed() {}
