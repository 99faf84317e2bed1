package match

import (
	"iter"
	"slices"

	"github.com/nakama-plaza/plaza/internal/model"
)

// RollCall compares a match's roster with Nakama's tracker, which can lose a leave. The zero value is ready.
type RollCall struct {
	// missed has the session ids of the members whom the last call did not find.
	missed []string
}

// Take has the members' session ids. It returns those who have gone, and the tracked sockets that are no members.
func (call *RollCall) Take(members iter.Seq[string], track func() ([]model.Client, error)) (gone []string, strays []model.Client, _ error) {
	tracked, err := track()
	if err != nil {
		return nil, nil, err
	}
	missed := slices.Sorted(members)
	for _, client := range tracked {
		if at := slices.Index(missed, client.SessionID); at >= 0 {
			missed = slices.Delete(missed, at, at+1)
		} else {
			strays = append(strays, client)
		}
	}
	// One miss proves nothing: a join or a leave may be under way.
	gone = slices.DeleteFunc(slices.Clone(missed), func(sessionID string) bool { return !slices.Contains(call.missed, sessionID) })
	call.missed = missed
	return gone, strays, nil
}
