package seats

import (
	"cmp"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
)

// Reservation names a seat that a player has.
type Reservation struct {
	Round
	Seat, Team int
}

var errCap = api.Full.Errorf("the server runs as many games as it may; try again later")

// ReserveAtStation gives a group seats in the round at a station, and opens one if there is none. It returns the seat
// of the one who asks; the others get theirs as news.
func (d *Directory) ReserveAtStation(now time.Duration, group Group, game string, station Stand) (Reservation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.serveQueueFirst(now, d.atStation[station])
	if l := d.atStation[station]; l != nil {
		return d.reserve(now, group, l, true)
	}
	if err := d.checkFree(now, group, game); err != nil {
		return Reservation{}, err
	}
	if len(d.games) >= d.config.MaxGames {
		return Reservation{}, errCap
	}
	return d.reserve(now, group, d.open(now, Round{Game: game, Stand: station}), true)
}

// Reserve gives a group seats in a round, as ReserveAtStation does.
func (d *Directory) Reserve(now time.Duration, group Group, gameID string) (Reservation, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.games[gameID]
	if l == nil {
		return Reservation{}, errEnded
	}
	d.serveQueueFirst(now, l)
	return d.reserve(now, group, l, true)
}

// serveQueueFirst keeps someone who picks a round, which may be nil, from passing those who wait.
func (d *Directory) serveQueueFirst(now time.Duration, l *ledger) {
	if l != nil {
		d.expire(now, l)
	}
	d.plan(now)
}

// reserve gives a player who asks again the same seat, and extends nothing.
func (d *Directory) reserve(now time.Duration, group Group, l *ledger, answered bool) (Reservation, error) {
	asker := group.Players[0].UserID
	if seat := l.seatOf(asker); seat != nil && !l.finished && (group.Party == "" || group.Party == seat.Party) {
		return l.reservation(seat), nil
	}
	if err := d.checkFree(now, group, l.Game); err != nil {
		return Reservation{}, err
	}
	team, refusal := l.teamFor(now, group)
	if refusal != nil {
		return Reservation{}, refusal
	}
	d.seatGroup(now, l, team, group, nil, answered)
	return l.reservation(l.seatOf(asker)), nil
}

// ReserveTogether opens a round for groups that someone else has matched. A group with a player who has a seat or a
// ticket already is left out. The caller tells the players, so there is no news.
func (d *Directory) ReserveTogether(now time.Duration, game string, groups []Group) (Round, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	rules, err := d.rulesFor(game)
	if err != nil {
		return Round{}, err
	}
	d.plan(now)
	groups = slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return d.busyPlayer(now, g) != "" })
	if len(groups) == 0 {
		return Round{}, api.AlreadySeated.Errorf("all who were matched were refused, or have a seat or a ticket already")
	}
	told := len(d.news)
	round, err := d.openWith(now, Round{Game: game, Stand: d.freeStation(rules, "")}, groups, true)
	d.news = d.news[:told]
	return round, err
}

// Start opens a round for server code, with a seat for each player. They are told as news.
func (d *Directory) Start(now time.Duration, round Round, players []Player) (Round, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if userID := d.busyPlayer(now, Group{Players: players}); userID != "" {
		return Round{}, api.AlreadySeated.Errorf("user %s has another seat or ticket", userID)
	}
	groups := make([]Group, len(players))
	for i := range players {
		groups[i].Players = players[i : i+1]
	}
	return d.openWith(now, round, groups, false)
}

// Invite gives a player a seat in a round, and tells them as news.
func (d *Directory) Invite(now time.Duration, player Player, gameID string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.games[gameID]
	if l == nil {
		return errEnded
	}
	d.expire(now, l)
	_, err := d.reserve(now, Group{Players: []Player{player}}, l, false)
	return err
}

// openWith opens a round with seats for groups that are free. With anyRound, another will do if this one falls through.
func (d *Directory) openWith(now time.Duration, round Round, groups []Group, anyRound bool) (Round, error) {
	slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Players) - len(a.Players) })
	teams, steps := make([]int, len(groups)), maxPackingSteps
	switch {
	case d.draining:
		return Round{}, ErrDraining
	case !newLedger(now, Round{}, d.config.Games[round.Game]).pack(groups, teams, &steps):
		return Round{}, api.PartyTooLarge.Errorf("those players do not fit the teams of %s", round.Game)
	case len(d.games) >= d.config.MaxGames:
		return Round{}, errCap
	}
	l := d.open(now, round)
	for i, group := range groups {
		var origin *ticket
		if anyRound {
			origin = &ticket{Ask: Ask{Game: round.Game, Group: group}}
		}
		d.seatGroup(now, l, teams[i], group, origin, false)
	}
	return l.Round, nil
}

const maxPackingSteps = 2000

// pack finds a team for each group, in a ledger that is only for trying.
func (l *ledger) pack(groups []Group, teams []int, steps *int) bool {
	if len(groups) == 0 {
		return true
	}
	before := slices.Clone(l.seats)
	for _, teams[0] = range l.teamsFor(len(groups[0].Players)) {
		for range groups[0].Players {
			l.openSeatIn(teams[0]).State = api.Seat_RESERVED
		}
		if *steps--; *steps > 0 && l.pack(groups[1:], teams[1:], steps) {
			return true
		}
		copy(l.seats, before)
	}
	return false
}

// checkFree makes sure that a group can ever fit the game, and that none of it has a seat or a ticket.
func (d *Directory) checkFree(now time.Duration, group Group, game string) error {
	if d.draining {
		return ErrDraining
	}
	largest := slices.MaxFunc(d.config.Games[game].Teams, func(a, b Team) int { return a.Size - b.Size }).Size
	if len(group.Players) > largest {
		return api.PartyTooLarge.Errorf("the party has %d players, and the largest team of %s has %d seats", len(group.Players), game, largest)
	}
	switch d.busyPlayer(now, group) {
	case "":
		return nil
	case group.Players[0].UserID:
		return api.AlreadySeated.Errorf("you have another seat or ticket; call plaza_leave first")
	}
	return api.AlreadySeated.Errorf("someone in the party has another seat or ticket, and must call plaza_leave first")
}

func (d *Directory) busyPlayer(now time.Duration, group Group) (userID string) {
	for _, p := range group.Players {
		if d.liveLedgerOf(now, p.UserID) != nil || d.ticketOf[p.UserID] != nil {
			return p.UserID
		}
	}
	return ""
}

// liveLedgerOf returns the unfinished round in which a user has a seat, or nil.
func (d *Directory) liveLedgerOf(now time.Duration, userID string) *ledger {
	if l := d.seated[userID]; l != nil {
		d.expire(now, l)
	}
	if l := d.seated[userID]; l != nil && !l.finished {
		return l
	}
	return nil
}

// open adds a ledger under a new game id. The caller seats someone in it at once.
func (d *Directory) open(now time.Duration, round Round) *ledger {
	round.GameID = d.config.NewGameID()
	l := newLedger(now, round, d.config.Games[round.Game])
	d.add(l)
	return l
}

func (d *Directory) add(l *ledger) {
	d.lastLedger++
	l.serial = d.lastLedger
	d.reshelve(l)
	if d.ledgers, d.games[l.GameID] = append(d.ledgers, l), l; l.Station != "" {
		d.atStation[l.Stand] = l
	}
}

// freeStation picks a station with no round, in the preferred space if it can. It returns none if there is none.
func (d *Directory) freeStation(rules Rules, preferred string) (free Stand) {
	for _, station := range rules.Stations {
		if stand := (Stand{Station: station.Name}); d.atStation[stand] == nil {
			if station.Space == preferred {
				return stand
			}
			free = cmp.Or(free, stand)
		}
	}
	return free
}

// seatGroup reserves seats that are known to be open. answered means that the first player learns of it from a reply.
func (d *Directory) seatGroup(now time.Duration, l *ledger, team int, group Group, t *ticket, answered bool) {
	for i, player := range group.Players {
		d.leaveFinished(player.UserID)
		seat := l.openSeatIn(team)
		l.change(seat, Seat{State: api.Seat_RESERVED, Player: player, Party: group.Party, Until: now + l.rules.Connect, ticket: t}, nil)
		d.seated[player.UserID] = l
		reservation := l.reservation(seat)
		d.news = append(d.news, News{UserID: player.UserID, Game: l.Game, Seat: &reservation, Answered: answered && i == 0})
	}
	d.reshelve(l)
}

// leaveFinished takes a free user out of the round whose result they are still being shown.
func (d *Directory) leaveFinished(userID string) {
	if l := d.seated[userID]; l != nil {
		d.vacate(l, l.seatOf(userID), api.Left.Errorf("you asked for another game"))
	}
}

func (l *ledger) reservation(seat *Seat) Reservation {
	return Reservation{l.Round, seat.Number, seat.Team}
}
