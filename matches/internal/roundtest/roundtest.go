// Package roundtest plays a round on a fake clock, with a real ledger and no server.
package roundtest

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/matches/internal/round"
	"github.com/nakama-plaza/plaza/matches/internal/scene"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const gameID = "game"

// Table is one round, and all that it has sent. Its station is at the origin, with a radius of 8 m.
type Table struct {
	*round.Round
	Now time.Duration
	// Scene and Events are what spectators have.
	Scene  *scene.Scene
	Events []*api.Payload
	// Logged has the errors that the round has logged.
	Logged []string

	t         testing.TB
	directory *seats.Directory
	interval  time.Duration
	players   map[int]*Player
}

// Player is a seated player, and all that its seat has been sent.
type Player struct {
	seats.Reservation
	UserID  string
	Updates []*api.GameUpdate

	table *Table
}

// New opens a round.
func New(t testing.TB, definition minigame.Definition, seed byte) *Table {
	definition, err := round.Complete(definition)
	if err != nil {
		t.Fatal(err)
	}
	rules := seats.Rules{Graces: seats.Graces{Connect: time.Minute, Rejoin: time.Hour}, AdmissionPeriod: cmp.Or(definition.AdmissionPeriod, -1)}
	for _, team := range definition.Teams {
		rules.Teams = append(rules.Teams, seats.Team(team))
	}
	table := &Table{
		Now: time.Second, t: t, players: map[int]*Player{}, interval: time.Second / time.Duration(max(10, definition.TickRate)),
		directory: seats.NewDirectory(seats.Config{
			Games: map[string]seats.Rules{gameID: rules}, MaxGames: 1, TicketTTL: time.Minute, NewGameID: func() string { return gameID },
		}),
	}
	table.Round = round.New(table.Now, round.Setup{
		Definition: definition, GameID: gameID, Place: minigame.Place{Radius: 8}, Seed: [32]byte{seed},
		Ledger: table.directory, Log: logger{table},
	})
	return table
}

// Seat reserves a seat and joins it.
func (t *Table) Seat(userID string) *Player {
	t.t.Helper()
	reservation, err := t.directory.ReserveAtStation(t.Now, seats.Group{Players: []seats.Player{{UserID: userID}}}, gameID, "station")
	if err != nil {
		t.t.Fatal(err)
	}
	p := &Player{Reservation: reservation, UserID: userID, table: t}
	t.players[p.Seat] = p
	p.Return()
	return p
}

// Pass lets time go by, tick by tick.
func (t *Table) Pass(length time.Duration) {
	for end := t.Now + length; t.Now < end; {
		t.Now += t.interval
		t.readLedger()
		t.Tick(t.Now)
		changed, events := t.TakePublic()
		if t.Events = append(t.Events, events...); changed != nil {
			t.Scene = changed
		}
		for seat, p := range t.players {
			for update := t.TakeUpdate(seat); update != nil; update = t.TakeUpdate(seat) {
				p.Updates = append(p.Updates, update)
			}
		}
	}
}

// Step lets one tick go by.
func (t *Table) Step() { t.Pass(t.interval) }

func (t *Table) readLedger() {
	poll, _ := t.directory.PollGame(t.Now, gameID)
	t.Apply(t.Now, poll)
}

func (p *Player) client() delivery.Client {
	return delivery.Client{UserID: p.UserID, SessionID: p.UserID}
}

// Return joins the seat again.
func (p *Player) Return() {
	if err := p.table.directory.Join(p.table.Now, gameID, p.client()); err != nil {
		p.table.t.Fatal(err)
	}
	p.table.readLedger()
}

// Drop loses the connection.
func (p *Player) Drop() { p.part(true) }

// Leave gives up the seat.
func (p *Player) Leave() { p.part(false) }

func (p *Player) part(dropped bool) {
	p.table.directory.Part(p.table.Now, gameID, p.client(), dropped)
	p.table.readLedger()
}

// Send sends an input with a number, which may be 0.
func (p *Player) Send(number uint64, inputType uint32, data string) error {
	return p.table.Input(p.table.Now, p.Seat, &api.GameInput{Number: number, Payload: &api.Payload{Type: inputType, Data: []byte(data)}})
}

// Queued reports whether the player has a ticket.
func (p *Player) Queued() bool { return p.table.directory.StandingOf(p.table.Now, p.UserID).Queued }

// Events returns the events that the seat has been sent.
func (p *Player) Events() (events []*api.GameEvent) {
	for _, update := range p.Updates {
		events = append(events, update.GetEvents()...)
	}
	return events
}

type logger struct{ *Table }

func (l logger) Error(format string, v ...any) {
	l.Logged = append(l.Logged, fmt.Sprintf(format, v...))
}
