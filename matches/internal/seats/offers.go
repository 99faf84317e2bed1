package seats

import (
	"cmp"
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
func (d *Directory) reshelve(l *ledger) {
	var next shelf
	if taken := l.taken(anyTeam); !l.finished && !l.lapsed && taken < len(l.seats) {
		next = shelf{l.Game, taken}
	}
	if next == l.shelf {
		return
	}
	position := func(s shelf) int {
		at, _ := slices.BinarySearchFunc(d.shelves[s], l, func(a, b *ledger) int { return cmp.Compare(a.serial, b.serial) })
		return at
	}
	if old := l.shelf; old != (shelf{}) {
		at := position(old)
		d.shelves[old] = slices.Delete(d.shelves[old], at, at+1)
	}
	if l.shelf = next; next != (shelf{}) {
		d.shelves[next] = slices.Insert(d.shelves[next], position(next), l)
	}
}

// bestFor picks the fullest round with room for a ticket, and the oldest of those. It returns nil if there is none.
func (d *Directory) bestFor(now time.Duration, t *ticket) (*ledger, int) {
	if t.GameID != "" {
		return firstWithRoom(now, t, []*ledger{d.games[t.GameID]})
	}
	seats := 0
	for _, team := range d.config.Games[t.Game].Teams {
		seats += team.Size
	}
	for taken := seats - len(t.Players); taken > 0; taken-- {
		if l, team := firstWithRoom(now, t, d.shelves[shelf{t.Game, taken}]); l != nil {
			return l, team
		}
	}
	return nil, 0
}

func firstWithRoom(now time.Duration, t *ticket, ledgers []*ledger) (*ledger, int) {
	for _, l := range ledgers {
		if team, refusal := l.teamFor(now, t.Group); refusal == nil {
			return l, team
		}
	}
	return nil, 0
}
