// Package shutdown is where Plaza's matches and its module meet as the server shuts down. Only matches learn of that, and
// Nakama waits only for them, so that its one shutdown hook can stay the studio's.
package shutdown

import (
	"sync"

	"github.com/nakama-plaza/plaza/api"
)

// Stages are passed in order: a match asks, the module lets the matches close, and the module is done.
type Stages struct {
	Asked, MatchesClose, Done Stage
}

// Stage has a channel that Reach closes.
type Stage struct {
	Reached <-chan struct{}
	Reach   func()
}

// New returns the Stages of a server that is running.
func New() *Stages { return &Stages{newStage(), newStage(), newStage()} }

func newStage() Stage {
	reached := make(chan struct{})
	return Stage{reached, sync.OnceFunc(func() { close(reached) })}
}

// Begin is for a match that is told to end. It returns when the match may close.
func (s *Stages) Begin() {
	s.Asked.Reach()
	<-s.MatchesClose.Reached
}

// End is for a match that has closed. It keeps Nakama waiting until all is stored.
func (s *Stages) End() { <-s.Done.Reached }

// Err is the answer to every call once a shutdown has begun, since what it has saved no longer shows. Until then it is nil.
func (s *Stages) Err() error {
	select {
	case <-s.Asked.Reached:
		return api.Unavailable.Errorf("the server is shutting down; try again")
	default:
		return nil
	}
}
