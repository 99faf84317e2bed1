// Package stats counts what the server does, cheaply enough for any tick.
package stats

import (
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
)

// maxLabels bounds the values of a label, since a studio can make up error tokens. Further ones count as "other".
const maxLabels = 64

// Stats are the counts since they were last taken, and the timings of the last minute.
type Stats struct {
	// Frames and FrameBytes are counted once for each recipient. The bytes are those of the protobuf.
	Frames, FrameBytes atomic.Int64
	// Refusals are by token, and Reconnects by what the player came back to.
	Refusals, Reconnects              Labelled
	SpaceTick, GameTick, BackfillWait Timing
}

// Timings returns the timings by name.
func (s *Stats) Timings() map[string]*Timing {
	return map[string]*Timing{"space_tick": &s.SpaceTick, "game_tick": &s.GameTick, "backfill_wait": &s.BackfillWait}
}

// Sent counts a frame for some recipients.
func (s *Stats) Sent(recipients int, frame []byte) {
	s.Frames.Add(int64(recipients))
	s.FrameBytes.Add(int64(recipients * len(frame)))
}

// Refused counts a refused call, join or message.
func (s *Stats) Refused(token api.Token) { s.Refusals.Add(string(token)) }

// Labelled is a count for each value of a label. The zero value is ready.
type Labelled struct {
	mu     sync.Mutex
	counts map[string]int64
}

// Add counts one.
func (l *Labelled) Add(label string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.counts[label]; !known && len(l.counts) >= maxLabels {
		label = "other"
	} else if l.counts == nil {
		l.counts = map[string]int64{}
	}
	l.counts[label]++
}

// Take returns the counts, and starts them again from zero.
func (l *Labelled) Take() map[string]int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := maps.Clone(l.counts)
	for label := range l.counts {
		l.counts[label] = 0
	}
	return taken
}

const (
	windowLength = 10 * time.Second
	windows      = 6
)

// Timing is the durations of about the last minute. The zero value is ready.
type Timing struct {
	mu      sync.Mutex
	windows [windows]window
}

type window struct {
	number, count int64
	total, most   time.Duration
}

// Add takes a duration that ended at a time.
func (t *Timing) Add(now, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	number := int64(now / windowLength)
	w := &t.windows[number%windows]
	if w.number != number {
		*w = window{number: number}
	}
	w.count, w.total, w.most = w.count+1, w.total+took, max(w.most, took)
}

// Since takes the time from a server time until now.
func (t *Timing) Since(began time.Duration) {
	now := clock.Now()
	t.Add(now, now-began)
}

// Summary returns the mean and the longest, which are 0 if there were none.
func (t *Timing) Summary(now time.Duration) (mean, most time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var count int64
	for _, w := range t.windows {
		if int64(now/windowLength)-w.number < windows {
			count, mean, most = count+w.count, mean+w.total, max(most, w.most)
		}
	}
	return mean / time.Duration(max(count, 1)), most
}
