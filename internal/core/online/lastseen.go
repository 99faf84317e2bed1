package online

import "time"

const (
	// saveInterval is how often the last_seen of a player who is online is stored, in case the server crashes.
	saveInterval = 5 * time.Minute
	// maxUnsaved bounds the times that wait for a database that is down.
	maxUnsaved = 200_000
)

// LastSeen has the last_seen times that are yet to be stored, in Unix seconds.
type LastSeen struct{ byUser map[string]int64 }

func (l LastSeen) note(userID string, at int64) {
	if len(l.byUser) < maxUnsaved {
		l.byUser[userID] = at
	}
}

// Unsaved returns some of them.
func (l LastSeen) Unsaved(most int) map[string]int64 {
	batch := map[string]int64{}
	for id, at := range l.byUser {
		if batch[id] = at; len(batch) == most {
			break
		}
	}
	return batch
}

// Saved reports times as stored. A later one goes on waiting.
func (l LastSeen) Saved(batch map[string]int64) {
	for id, at := range batch {
		if l.byUser[id] == at {
			delete(l.byUser, id)
		}
	}
}
