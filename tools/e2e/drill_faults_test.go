package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/field"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// playPuppets starts some rounds with one player each.
func playPuppets(d drill, count int) (players []player, seats []bot.Seat) {
	for _, p := range connectMany(d.t, d.server, count) {
		p.enter("lobby")
		p.have(object{"do": "start", "text": "puppet"})
		players, seats = append(players, p), append(seats, p.sit(p.awaitSeat()))
		p.awaitPhase(seats[len(seats)-1], api.GameStatus_PLAYING)
	}
	return players, seats
}

func (p player) provePlaying() {
	p.t.Helper()
	before := read(p, func(s *state) int { return len(s.GameEvents) })
	p.input(1, "emit")
	p.await("the game goes on", func(s *state) bool { return len(s.GameEvents) > before })
}

func TestDrillDatabase(t *testing.T) {
	db, stop, err := stack.StartScratchPostgres(t.Context())
	require.NoError(t, err)
	t.Cleanup(stop)
	d := startDrill(t, db, field.New(sized(50, 1000)))
	players, seats := playPuppets(d, sized(5, 100))
	m := startDuel(t, d.server)
	d.walking(field.Kit, func() {
		db.Stop()
		m.playTurn()
		m.players[0].mustCall("plaza_leave", nil)
		m.players[1].awaitRemoval(m.seat.MatchID, api.GameOver)
		for i, p := range players {
			p.provePlaying()
			if i%2 == 0 {
				p.input(0, "end")
			}
		}
		t.Logf("With no database, from input to seen p99 is %.0f ms.", d.watch(sized(time.Second, 30*time.Second)))
		for i := 1; i < len(players); i += 2 {
			players[i].provePlaying()
			players[i].input(0, "end")
		}
		require.NoError(t, db.Start(t.Context()))
		began := time.Now()
		eventually(t, "every result is stored, and has been heard", func() bool {
			counts, err := db.SQL(t.Context(), "SELECT count(*) FILTER (WHERE collection = 'plaza_results'), count(*) FILTER (WHERE collection = 'plaza_results_unheard') FROM storage")
			return err == nil && counts == fmt.Sprint(len(players)+1, "|0")
		})
		t.Logf("All %d results were recorded %v after it was back.", len(players)+1, time.Since(began).Round(time.Millisecond))
	})
	for _, seat := range seats {
		require.NotEmpty(t, stored(t, db, "plaza_results", seat.GameID))
	}
	require.Equal(t, `{"coins": 10}`, coins(t, m.players[1].Account))
}

func TestDrillBadGames(t *testing.T) {
	d := startDrill(t, database, field.New(sized(50, 1000)))
	players, seats := playPuppets(d, 3)
	d.walking(field.Kit, func() {
		players[0].input(0, "panic")
		players[1].input(0, "block")
		players[0].awaitRemoval(seats[0].MatchID, api.Internal)
		t.Logf("While a game blocks, from input to seen p99 is %.0f ms.", d.watch(sized(0, time.Minute)))
		players[1].awaitRemoval(seats[1].MatchID, api.Unavailable)
		for _, p := range players[:2] {
			p.await("the avatar is free", func(s *state) bool { return s.Self().Anchor == 0 })
			p.sit(p.reserve("tag"))
		}
		players[2].provePlaying()
		players[2].mustCall("studio_do", object{"do": "unblock", "space": "lobby"})
		players[2].provePlaying()
	})
}
