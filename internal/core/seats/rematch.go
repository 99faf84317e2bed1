package seats

import (
	"maps"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

// rematchWindow is how long after its end a round can be played again.
const rematchWindow = 2 * time.Minute

// past is a round that has ended, for those who were in it at the end.
type past struct {
	Round
	seats []Seat
	until time.Duration
	// next is the game id of its rematch, once someone has asked.
	next string
}

var errNoRematch = api.NotFound.Errorf("you have not just finished a game that has rematches")

// remember makes a round the one that its players would play again.
func (d *Directory) remember(now time.Duration, l *ledger) {
	p := &past{Round: l.Round, until: now + rematchWindow}
	for _, seat := range l.seats {
		if !seat.hasPerson() {
			continue
		}
		if delete(d.played, seat.UserID); l.rules.Rematch {
			p.seats = append(p.seats, Seat{Team: seat.Team, Party: seat.Party, Player: Player{UserID: seat.UserID, Attributes: seat.Attributes}})
			d.played[seat.UserID] = p
		}
	}
}

// Played returns the round that a user could play again, and the party that they played it with: the user first.
func (d *Directory) Played(now time.Duration, userID string) (round Round, party Group, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.played[userID]
	if p == nil || now >= p.until {
		return round, party, errNoRematch
	}
	own := p.seatOf(userID)
	party = Group{Party: own.Party, Players: []Player{own.Player}}
	for _, seat := range p.seats {
		if own.Party != "" && seat.Party == own.Party && seat.UserID != userID {
			party.Players = append(party.Players, seat.Player)
		}
	}
	return p.Round, party, nil
}

func (p *past) seatOf(userID string) Seat {
	return p.seats[slices.IndexFunc(p.seats, func(s Seat) bool { return s.UserID == userID })]
}

// Rematch seats a group from Played in the rematch of that round, on its old team if there is room. The first to ask
// opens it, with a site. A member who has gone on to something else is left out.
func (d *Directory) Rematch(now time.Duration, group Group, gameID string, site *Site) (Reservation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	asker := group.Players[0].UserID
	p := d.played[asker]
	if p == nil || p.GameID != gameID {
		return Reservation{}, errNoRematch
	}
	if l := d.liveLedgerOf(now, asker); l != nil && l.GameID == p.next {
		return l.reservation(l.seatOf(asker)), nil
	}
	group.Players = slices.DeleteFunc(slices.Clone(group.Players), func(member Player) bool {
		return member.UserID != asker && (d.played[member.UserID] != p || d.busyPlayer(now, Group{Players: []Player{member}}) != "")
	})
	if err := d.checkFree(now, group, p.Game); err != nil {
		return Reservation{}, err
	}
	l, err := d.rematchOf(now, p, site)
	if err != nil {
		return Reservation{}, err
	}
	team, refusal := l.teamFor(now, group)
	if refusal != nil {
		return Reservation{}, refusal
	}
	if old := p.seatOf(asker).Team; slices.Contains(l.teamsFor(len(group.Players)), old) {
		team = old
	}
	d.seatGroup(now, l, team, group, nil, true)
	return l.reservation(l.seatOf(asker)), nil
}

// rematchOf gives a new round the old one's station, unless another is being played there.
func (d *Directory) rematchOf(now time.Duration, p *past, site *Site) (*ledger, error) {
	if l := d.games[p.next]; l != nil && !l.finished {
		return l, nil
	}
	if len(d.games) >= d.config.MaxGames {
		return nil, errCap
	}
	round := Round{Game: p.Game, Stand: Stand{site.Place.Station, p.Instance}, Site: site}
	if there := d.atStation[round.Stand]; there != nil && !there.finished {
		round.Station = ""
	}
	l := d.open(now, round)
	p.next = l.GameID
	return l, nil
}

// SweepRematches forgets the rounds that can no longer be played again.
func (d *Directory) SweepRematches(now time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.played, func(_ string, p *past) bool { return now >= p.until })
}
