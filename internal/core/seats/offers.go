package seats

import (
	"iter"
	"slices"
	"time"
)

// shelf names the rounds of one game that have a seat to give and the same number taken.
type shelf struct {
	game  string
	taken int
}

// reshelve files a ledger by what its seats say now. The shelves only narrow the search, so that its time does not grow
// with the number of games: the ledger itself decides whether it has room.
func (h *hall) reshelve(l *ledger) {
	var next shelf
	if taken := l.taken(anyTeam); !l.finished && !l.lapsed && !l.Private() && taken < len(l.seats) {
		next = shelf{l.Game, taken}
	}
	if next == l.shelf {
		return
	}
	position := func(s shelf) int {
		at, _ := slices.BinarySearchFunc(h.shelves[s], l, byAge)
		return at
	}
	if old := l.shelf; old != (shelf{}) {
		at := position(old)
		h.shelves[old] = slices.Delete(h.shelves[old], at, at+1)
	}
	if l.shelf = next; next != (shelf{}) {
		h.shelves[next] = slices.Insert(h.shelves[next], position(next), l)
	}
}

// withRoom yields the rounds with room for a ticket, each with the team to join: the fullest first, then the oldest.
func (h *hall) withRoom(now time.Duration, t *ticket) iter.Seq2[*ledger, int] {
	return func(yield func(*ledger, int) bool) {
		offer := func(ledgers ...*ledger) bool {
			for _, l := range ledgers {
				if team, refusal := l.teamFor(now, t.Group); refusal == nil && !yield(l, team) {
					return false
				}
			}
			return true
		}
		if t.GameID != "" {
			offer(h.games[t.GameID])
			return
		}
		taken := -len(t.Players)
		for _, team := range h.config.Games[t.Game].Teams {
			taken += team.Size
		}
		for taken > 0 && offer(h.shelves[shelf{t.Game, taken}]...) {
			taken--
		}
	}
}
