package round

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

const journalLength = 40

// Journal is what has lately happened in a round, for an operator. It holds none of the game's data, and can be read
// from any goroutine, even while the game is stuck. A nil Journal keeps nothing.
type Journal struct {
	mu        sync.Mutex
	entries   [journalLength]Entry
	count     int
	phase     api.GameStatus_Phase
	phaseEnds time.Duration
}

// Entry is one thing that happened, at a server time. Formatting waits for a reader, since most never get one.
type Entry struct {
	At     time.Duration
	format string
	values [3]any
}

func (e Entry) String() string {
	return fmt.Sprintf(e.format, e.values[:strings.Count(e.format, "%")]...)
}

func (t *timeline) note(format string, values ...any) {
	if j := t.journal; j != nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		entry := &j.entries[j.count%journalLength]
		*entry = Entry{At: t.now, format: format}
		copy(entry.values[:], values)
		j.count, j.phase, j.phaseEnds = j.count+1, t.phase, t.ends
	}
}

// Read returns the phase, when that ends or 0, and the entries, oldest first.
func (j *Journal) Read() (phase api.GameStatus_Phase, ends time.Duration, entries []Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i := max(0, j.count-journalLength); i < j.count; i++ {
		entries = append(entries, j.entries[i%journalLength])
	}
	return j.phase, j.phaseEnds, entries
}
