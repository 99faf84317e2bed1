package round

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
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

func (r *Round) note(format string, values ...any) {
	if j := r.setup.Journal; j != nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		entry := &j.entries[j.count%journalLength]
		*entry = Entry{At: r.now, format: format}
		copy(entry.values[:], values)
		j.count, j.phase, j.phaseEnds = j.count+1, r.phase, r.phaseEnds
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

var changeNames = map[minigame.Change]string{minigame.Joined: "joined", minigame.Dropped: "dropped", minigame.Returned: "returned", minigame.Left: "left"}
