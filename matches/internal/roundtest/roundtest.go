// Package roundtest plays a round on a fake clock, with a real ledger and no server.
package roundtest

import (
	"cmp"
	"encoding/json"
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
	epoch     uint32
	players   map[int]*Player
}

// Player is a seated player, and all that its seat has been sent.
type Player struct {
	seats.Reservation
	UserID string
	// SessionID is the socket that joins and leaves. Change it for a new one.
	SessionID string
	Updates   []*api.GameUpdate

	table *Table
}

// New opens a round.
func New(t testing.TB, definition minigame.Definition, seed byte) *Table {
	table := &Table{Now: time.Second, t: t, players: map[int]*Player{}}
	table.Round = round.New(table.Now, table.boot(definition, seed))
	return table
}

// boot starts with an empty directory, as a server does.
func (t *Table) boot(definition minigame.Definition, seed byte) round.Setup {
	definition, err := round.Complete(definition)
	if err != nil {
		t.t.Fatal(err)
	}
	definition.RejoinGrace = cmp.Or(definition.RejoinGrace, time.Hour)
	rules := seats.Rules{Graces: seats.Graces{Connect: time.Minute, Rejoin: definition.RejoinGrace}, AdmissionPeriod: cmp.Or(definition.AdmissionPeriod, -1)}
	for _, team := range definition.Teams {
		rules.Teams = append(rules.Teams, seats.Team(team))
	}
	t.directory = seats.NewDirectory(seats.Config{
		Games: map[string]seats.Rules{gameID: rules}, MaxGames: 1, TicketTTL: time.Minute, NewGameID: func() string { return gameID },
	})
	t.interval = time.Second / time.Duration(max(10, definition.TickRate))
	t.epoch++
	return round.Setup{
		Definition: definition, GameID: gameID, Place: minigame.Place{Radius: 8}, Epoch: t.epoch, Seed: [32]byte{seed},
		Ledger: t.directory, Log: logger{t},
	}
}

// Restart saves the round as JSON and restores it under a definition, with all its players away.
func (t *Table) Restart(definition minigame.Definition) {
	var c round.Checkpoint
	if err := json.Unmarshal(delivery.JSON(t.Checkpoint()), &c); err != nil || !c.Fits(definition) {
		t.t.Fatalf("the checkpoint does not fit: %v", err)
	}
	t.Round = round.Restore(t.Now, t.boot(definition, 0), &c)
	terms, held := c.Ledger(t.Now)
	t.directory.Restore(t.Now, seats.Round{GameID: gameID, Game: gameID}, terms, held)
}

// Seat reserves a seat and joins it.
func (t *Table) Seat(userID string) *Player {
	t.t.Helper()
	reservation, err := t.directory.ReserveAtStation(t.Now, seats.Group{Players: []seats.Player{{UserID: userID}}}, gameID, "station")
	if err != nil {
		t.t.Fatal(err)
	}
	p := &Player{Reservation: reservation, UserID: userID, SessionID: userID, table: t}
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
		for _, event := range events {
			t.Events = append(t.Events, event.GetPayload())
		}
		if changed != nil {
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
	return delivery.Client{UserID: p.UserID, SessionID: p.SessionID}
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
