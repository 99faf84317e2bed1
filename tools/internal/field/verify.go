package field

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/streams/interest"
)

// On either axis, in centimetres: what is this near is always in view, and what is further than that never.
const (
	alwaysInView = 2800
	neverInView  = 6800
)

// Verify waits until every observer sees the others where they know themselves to stand, and returns how many each has in
// view on average. It fails if that does not come, or if a walker has been disconnected.
func (f *Field) Verify(ctx context.Context) (inView float64, _ error) {
	truth := map[string]interest.Vec{}
	for _, w := range f.Walkers {
		if truth[w.UserID] = w.Motion.Position; w.Err() != nil {
			return 0, fmt.Errorf("a walker was disconnected: %w", w.Err())
		}
	}
	observers := 0
	for _, w := range f.Walkers {
		for w.Observer {
			view, err := w.View()
			if errors.Is(err, errors.ErrUnsupported) {
				return 0, nil
			} else if err != nil {
				return 0, err
			}
			if err = compare(view, truth[w.UserID], truth); err == nil {
				observers, inView = observers+1, inView+float64(len(view))
				break
			}
			select {
			case <-ctx.Done():
				return 0, err
			case <-time.After(100 * time.Millisecond):
			}
		}
	}
	return inView / float64(observers), nil
}

func compare(view map[string]interest.Vec, own interest.Vec, truth map[string]interest.Vec) error {
	for userID, at := range truth {
		apart := max(own.X-at.X, at.X-own.X, own.Y-at.Y, at.Y-own.Y)
		if seen, inView := view[userID]; inView && (seen != at || apart > neverInView) || !inView && apart <= alwaysInView {
			return fmt.Errorf("an observer at %v has a walker who is at %v in view: %v, at %v", own, at, inView, seen)
		}
	}
	for userID := range view {
		if _, known := truth[userID]; !known {
			return fmt.Errorf("an observer sees %s, who is not on the field", userID)
		}
	}
	return nil
}
