package seats

import (
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
)

// Reservation names a seat that a player has.
type Reservation struct {
	Round
	Seat, Team int
}

// In completes a reservation with the id of its round's match.
func (r Reservation) In(matchID string) model.Seat {
	return model.Seat{MatchID: matchID, GameID: r.GameID, Seat: r.Seat, Team: r.Team}
}

// Usher gives seats to those who have chosen their round, and so need no ticket.
type Usher struct {
	directory *Directory
	hall      *hall
	planner   *Planner
	rematches *Rematches
}

// ReserveAtStation gives a group seats in the round at a station, and opens one if there is none. It returns the seat
// of the one who asks; the others get theirs as news.
func (u *Usher) ReserveAtStation(now time.Duration, group Group, game string, station Stand) (Reservation, error) {
	defer u.directory.lock().Unlock()
	u.serveQueueFirst(now, u.hall.atStation[station])
	if l := u.hall.atStation[station]; l != nil {
		return u.reserve(now, group, l, true)
	}
	if err := u.hall.checkFree(now, group, game); err != nil {
		return Reservation{}, err
	}
	if u.hall.atCap() {
		return Reservation{}, errCap
	}
	return u.reserve(now, group, u.hall.open(now, Round{Game: game, Stand: station}), true)
}

// Reserve gives a group seats in a round, as ReserveAtStation does.
func (u *Usher) Reserve(now time.Duration, group Group, gameID string) (Reservation, error) {
	defer u.directory.lock().Unlock()
	l := u.hall.games[gameID]
	if l == nil {
		return Reservation{}, errEnded
	}
	u.serveQueueFirst(now, l)
	return u.reserve(now, group, l, true)
}

// serveQueueFirst keeps someone who picks a round, which may be nil, from passing those who wait.
func (u *Usher) serveQueueFirst(now time.Duration, l *ledger) {
	if l != nil {
		u.hall.expire(now, l)
	}
	u.planner.plan(now)
}

// reserve gives a player who asks again the same seat, and extends nothing.
func (u *Usher) reserve(now time.Duration, group Group, l *ledger, answered bool) (Reservation, error) {
	asker := group.Players[0].UserID
	if seat := l.seatOf(asker); seat != nil && !l.finished && (group.Party == "" || group.Party == seat.Party) {
		return l.reservation(asker), nil
	}
	if err := u.hall.checkFree(now, group, l.Game); err != nil {
		return Reservation{}, err
	}
	team, refusal := l.teamFor(now, group)
	if refusal != nil {
		return Reservation{}, refusal
	}
	u.hall.seatGroup(now, l, team, group, nil, answered)
	return l.reservation(asker), nil
}

// ReserveTogether opens a round for groups that someone else has matched. A group with a player who has a seat or a
// ticket already is left out. The caller tells the players, so there is no news.
func (u *Usher) ReserveTogether(now time.Duration, game string, groups []Group) (Round, error) {
	defer u.directory.lock().Unlock()
	if err := u.planner.CheckBackfill(game); err != nil {
		return Round{}, err
	}
	u.planner.plan(now)
	groups = slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return u.hall.busyPlayer(now, g) != "" })
	if len(groups) == 0 {
		return Round{}, api.AlreadySeated.Errorf("all who were matched were refused, or have a seat or a ticket already")
	}
	told := len(u.directory.news)
	round, err := u.hall.openWith(now, Round{Game: game, Stand: u.hall.freeStation(u.hall.config.Games[game], "")}, groups, true)
	u.directory.news = u.directory.news[:told]
	return round, err
}

// Invite gives a player a seat in a round, and tells them as news.
func (u *Usher) Invite(now time.Duration, player Player, gameID string) error {
	defer u.directory.lock().Unlock()
	l := u.hall.games[gameID]
	if l == nil {
		return errEnded
	}
	u.hall.expire(now, l)
	_, err := u.reserve(now, Group{Players: []Player{player}}, l, false)
	return err
}

// Rematch seats a group from Played in the rematch of that round, on its old team if there is room. The first to ask
// opens it, with a site. A member who has gone on to something else is left out.
func (u *Usher) Rematch(now time.Duration, group Group, gameID string, site *Site) (Reservation, error) {
	defer u.directory.lock().Unlock()
	asker := group.Players[0].UserID
	p := u.rematches.of(asker)
	if p == nil || p.GameID != gameID {
		return Reservation{}, errNoRematch
	}
	if l := u.hall.liveLedgerOf(now, asker); l != nil && l.GameID == p.next {
		return l.reservation(asker), nil
	}
	group.Players = slices.DeleteFunc(slices.Clone(group.Players), func(member Player) bool {
		return member.UserID != asker && (u.rematches.of(member.UserID) != p || u.hall.busyPlayer(now, Group{Players: []Player{member}}) != "")
	})
	if err := u.hall.checkFree(now, group, p.Game); err != nil {
		return Reservation{}, err
	}
	l, err := u.rematchOf(now, p, site)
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
	u.hall.seatGroup(now, l, team, group, nil, true)
	return l.reservation(asker), nil
}

// rematchOf gives a new round the old one's station, unless another is being played there.
func (u *Usher) rematchOf(now time.Duration, p *past, site *Site) (*ledger, error) {
	if l := u.hall.games[p.next]; l != nil && !l.finished {
		return l, nil
	}
	if u.hall.atCap() {
		return nil, errCap
	}
	round := Round{Game: p.Game, Stand: Stand{site.Place.Station, p.Instance}, Site: site}
	if there := u.hall.atStation[round.Stand]; there != nil && !there.finished {
		round.Station = ""
	}
	l := u.hall.open(now, round)
	p.next = l.GameID
	return l, nil
}
