package e2e

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

type battleView struct {
	Turn      int
	FoeHealth int `json:"foe_health"`
	Fighters  []struct{ Health, From int }
	Items     map[string]int
}

func viewOf[T any](scene *bot.Scene, gameID string) (view T) {
	if round := scene.Round(gameID); round != nil {
		_ = json.Unmarshal(round.State, &view) // There is none before the first tick.
	}
	return view
}

func grump(s *state) *interest.Entity {
	return s.Near.Find(func(e *interest.Entity) bool { return e.Name == "Level 2 Grump" })
}

func (p player) awaitTurn(seat bot.Seat, turn int) {
	p.t.Helper()
	p.await(fmt.Sprint("turn ", turn), func(s *state) bool {
		return viewOf[battleView](&s.Game, seat.GameID).Turn == turn && s.Game.Status(seat.GameID).GetPhase() == api.GameStatus_PLAYING
	})
}

func score(t *testing.T, board, userID string) string {
	value, err := database.SQL(t.Context(), fmt.Sprintf("SELECT score FROM leaderboard_record WHERE leaderboard_id = '%s' AND owner_id = '%s'", board, userID))
	require.NoError(t, err)
	return value
}

func fightABattle(t *testing.T, options stack.Options) {
	world := newWorld()
	options.Settings = []string{world}
	server := ownServer(t, options)
	ada, ben, cy := enter(t, server, "ada", ""), enter(t, server, "ben", ""), enter(t, server, "cy", "")
	store(t, "village_inventories", ada.UserID, `{"anvil": 6}`)
	ada.await("a grump on patrol", func(s *state) bool { return grump(s) != nil && grump(s).Motion.Velocity.X != 0 })

	t.Log("Ada steps into its way, and the battle starts there with her own inventory.")
	ada.tell(api.OpWalkTo, &api.WalkTo{Target: &api.Vec{X: 300, Y: -2000}})
	seat := ada.sit(ada.awaitSeat())
	ada.awaitTurn(seat, 1)
	require.Contains(t, read(ada, func(s *state) string { return string(s.Snapshot.GetView().GetData()) }), `"items":{"anvil":6}`)
	cy.await("the battle, with the grump in it", func(s *state) bool {
		return viewOf[battleView](&s.Near, seat.GameID).FoeHealth == 12 && grump(s).Anchor != 0
	})

	t.Log("Backfill sends nobody. Ben walks in, and fights from the next turn.")
	requireToken(t, api.Forbidden, ben.call("plaza_backfill", object{"game": "battle"}))
	requireToken(t, api.TooFar, ben.call("plaza_play", object{"match_id": seat.MatchID}))
	requireToken(t, api.TooFar, connect(t, server, "nowhere").call("plaza_play", object{"match_id": seat.MatchID}))
	spot := read(ben, func(s *state) vec { return s.Near.Round(seat.GameID).Motion.Position })
	ben.walk(vec{X: spot.X, Y: spot.Y + 200})
	var second bot.Seat
	require.NoError(t, ben.RPC(bounded(t), "plaza_play", object{"match_id": seat.MatchID}, &second))
	ben.sit(second)
	ben.input(1, object{"item": "pie"})
	ben.await("a refusal", func(s *state) bool { return len(s.Refusals) == 1 })
	ada.input(1, object{"item": "anvil"})
	cy.await("the blows", func(s *state) bool { return len(gameEvents(&s.Near)) == 2 })

	t.Log("The server is killed in mid-battle, and it goes on with the same grump.")
	eventually(t, "a checkpoint", func() bool { return savedState(t, seat.GameID, `"foe_health":6`) })
	restart := func() {
		server.Kill()
		server = ownServer(t, options)
	}
	restart()
	ada, ben = connectWith(t, login(t, server, ada.Username), bot.Options{}), connectWith(t, login(t, server, ben.Username), bot.Options{})
	seat.MatchID = ada.reconnect().Game.MatchID
	ben.reconnect()
	cy = enter(t, server, "cy", "")
	cy.await("the grump in the battle", func(s *state) bool { return grump(s) != nil && grump(s).Anchor != 0 })
	for turn, item := range []string{"pie", "custard"} {
		ada.awaitTurn(seat, 2+turn)
		ada.input(1, object{})
		if turn == 1 {
			// The wallets will be paid, and the leaderboard will not answer.
			_, err := database.SQL(t.Context(), fmt.Sprintf("ALTER TABLE leaderboard_record ADD CONSTRAINT \"%s\" CHECK (owner_id <> '%[1]s') NOT VALID", ada.UserID))
			require.NoError(t, err)
		}
		ben.input(1, object{"item": item})
	}
	cy.await("the grump back on patrol", func(s *state) bool { return grump(s).Anchor == 0 && grump(s).Motion.Velocity.X != 0 })

	t.Log("It is killed again between the wallets and the leaderboard. Each winner has one reward.")
	eventually(t, "half a reward", func() bool { return coins(t, ada.Account) != "{}" && score(t, "grumps_beaten", ben.UserID) != "" })
	require.Empty(t, score(t, "grumps_beaten", ada.UserID))
	restart()
	_, err := database.SQL(t.Context(), fmt.Sprintf("ALTER TABLE leaderboard_record DROP CONSTRAINT \"%s\"", ada.UserID))
	require.NoError(t, err)
	eventually(t, "the whole reward", func() bool { return stored(t, database, "plaza_results_unheard", seat.GameID) == "" })
	for _, p := range []player{ada, ben} {
		require.JSONEq(t, `{"coins": 20, "grumps_beaten": 2}`, coins(t, login(t, server, p.Username)))
		require.Equal(t, "2", score(t, "grumps_beaten", p.UserID))
	}
}
