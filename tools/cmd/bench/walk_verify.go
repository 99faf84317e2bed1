package main

import (
	"context"
	"errors"
	"time"

	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

// On either axis, in centimetres: what is this near is always in view, and what is further than that never.
const (
	alwaysInView = 2800
	neverInView  = 6800
)

// verdict counts bots, except for gaps and corrections.
type verdict struct{ connected, truthful, gaps, corrections int }

func (v verdict) failure() error {
	if v != (verdict{connected: *players, truthful: *players}) {
		return errors.New("the run is not clean: see the last four rows")
	}
	return nil
}

// verify compares every bot's view with where the others, who all stand now, know themselves to be.
func (f *field) verify(ctx context.Context) (v verdict) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	truth := map[string]interest.Vec{}
	for _, w := range f.walkers {
		truth[w.UserID] = w.turns[len(w.turns)-1].motion.Position
	}
	for _, w := range f.walkers {
		if w.Await(ctx, func(s *bot.State) bool { return isTruth(&s.Near, truth[w.UserID], truth) }) == nil {
			v.truthful++
		}
		if w.Err() == nil {
			v.connected++
		}
		w.Read(func(s *bot.State) { v.gaps, v.corrections = v.gaps+s.Gaps, v.corrections+len(s.Corrections) })
	}
	return v
}

func isTruth(view *bot.Scene, own interest.Vec, truth map[string]interest.Vec) bool {
	apart := func(other interest.Vec) int32 { return max(own.X-other.X, other.X-own.X, own.Y-other.Y, other.Y-own.Y) }
	missing := 0
	for _, at := range truth {
		if apart(at) <= alwaysInView {
			missing++
		}
	}
	for _, seen := range view.Entities {
		at := truth[seen.UserID]
		if seen.Motion.Position != at || seen.Motion.Velocity != (interest.Vec{}) || apart(at) > neverInView {
			return false
		}
		if apart(at) <= alwaysInView {
			missing--
		}
	}
	return missing == 0
}
