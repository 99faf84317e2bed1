package duel

import (
	"bytes"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/roundtest"
)

// FuzzRestore wants a saved state to be refused as unrestorable, or else played to its end with no panic.
func FuzzRestore(f *testing.F) {
	table := roundtest.New(f, Definition(), 1)
	table.Seat("ada")
	table.Seat("ben")
	table.Pass(20 * time.Second)
	checkpoint := *table.Checkpoint()
	f.Add(checkpoint.State)
	f.Add(bytes.Replace(checkpoint.State, []byte(`"turn":`), []byte(`"turn":7,"was":`), 1))
	f.Add(bytes.Replace(checkpoint.State, []byte(`"turns_taken":`), []byte(`"turns_taken":[-1,-1],"was":`), 1))
	f.Add([]byte(`{}`))

	f.Fuzz(func(t *testing.T, state []byte) {
		table, c := roundtest.New(t, Definition(), 1), checkpoint
		c.State = state
		table.Resume(Definition(), &c)
		if table.Step(); table.Phase() == api.GameStatus_RESULT {
			if bytes.Equal(state, checkpoint.State) || table.Over().Token != api.Unrestorable {
				t.Fatalf("it ended with %v: %q", table.Over(), table.Logged)
			}
			return
		}
		// Nobody comes back, so once the pause is over every turn runs out.
		for range 2*maxClashes + 10 {
			table.Now += turnLength
			table.Step()
		}
		if over := table.Over(); over == nil || over.Token != api.GameOver || len(table.Logged) > 0 {
			t.Fatalf("it ended with %v: %q", over, table.Logged)
		}
	})
}
