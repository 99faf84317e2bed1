package e2e

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// drive reports one lap at 35 m/s, with a move at each corner as a client would. It takes the time that the lap does.
func (p player) drive() error {
	const speed = 3500
	at := read(p, func(s *state) vec {
		return interest.VecFromProto(s.GameCorrections[len(s.GameCorrections)-1].GetMotion().GetPosition())
	})
	for _, corner := range []vec{{X: 7000}, {X: 13000}, {X: 13000, Y: 6000}, {X: 7000, Y: 6000}, {X: 1000, Y: 6000}, {X: 1000}} {
		x, y := float64(corner.X-at.X), float64(corner.Y-at.Y)
		seconds := math.Hypot(x, y) / speed
		if err := p.Move(interest.Motion{Position: at, Velocity: vec{X: int32(x / seconds), Y: int32(y / seconds)}}); err != nil {
			return err
		}
		time.Sleep(time.Duration(seconds * float64(time.Second)))
		at = corner
	}
	return p.Move(interest.Motion{Position: at})
}

func runARace(t *testing.T, options stack.Options) {
	server := ownServer(t, options)
	party, partyID := partyOf(t, server, 2)
	ada, ben := party[0], party[1]
	ada.enter("town")
	ben.enter("town")
	ada.walk(vec{X: 800})
	var seat bot.Seat
	require.NoError(t, ada.RPC(bounded(t), "plaza_play", object{"station": "track", "party_id": partyID}, &seat))
	ada.sit(seat)
	ben.sit(ben.awaitSeat())
	requireToken(t, api.NotFound, ada.call("plaza_rematch", nil))
	ben.awaitPhase(seat, api.GameStatus_PLAYING)
	require.True(t, read(ben, func(s *state) bool { return s.Game.Status(seat.GameID).GetSteered() }))

	t.Log("Ben's short cut is refused. He then watches Ada round the far corner, four cells away.")
	require.NoError(t, ben.Move(interest.Motion{Position: vec{X: 3000, Y: 3000}}))
	ben.await("a correction", func(s *state) bool {
		return s.GameCorrections[len(s.GameCorrections)-1].GetReason() == api.Correction_REFUSED
	})
	done := make(chan error, 1)
	go func() { done <- ada.drive() }()
	ben.await("Ada far away", func(s *state) bool { return s.Game.Avatar(ada.UserID).Motion.Position.X == 13000 })
	require.NoError(t, errors.Join(ben.drive(), <-done))
	ada.awaitPhase(seat, api.GameStatus_RESULT)
	standings := read(ada, func(s *state) []*api.Standing { return s.Game.Status(seat.GameID).GetResult().GetStandings() })
	require.Equal(t, "1 2", fmt.Sprint(standings[0].GetRank(), standings[1].GetRank()))
	best := fmt.Sprint(standings[0].GetScore())
	eventually(t, "her time", func() bool { return score(t, "race_times", ada.UserID) == best })

	t.Log("One call seats both again, on the same track, which now has a record.")
	var again, repeated bot.Seat
	require.NoError(t, errors.Join(ben.RPC(bounded(t), "plaza_rematch", nil, &again), ben.RPC(bounded(t), "plaza_rematch", nil, &repeated)))
	require.Equal(t, again, repeated)
	require.NotEqual(t, seat.GameID, again.GameID)
	ben.sit(again)
	ada.await("her seat", func(s *state) bool { return len(s.Seats) > 0 && s.Seats[len(s.Seats)-1].GameID == again.GameID })
	ada.sit(again)
	ada.awaitPhase(again, api.GameStatus_PLAYING)
	ada.await("the track and its record", func(s *state) bool {
		return s.Near.Status(again.GameID).GetStation() == "track" && viewOf[struct{ Record int }](&s.Game, again.GameID).Record > 0
	})

	t.Log("Twelve ask in the same instant, and backfill makes one full round for each league.")
	askers := connectMany(t, server, 12)
	league := func(p player) string { return fmt.Sprint("league ", slices.Index(askers, p)%2) }
	seats, errs := atOnce(t, askers, func(p player) (*bot.Seat, error) {
		return p.Backfill(bounded(t), object{"game": "race", "attributes": object{"league": league(p)}})
	})
	require.NoError(t, errors.Join(errs...))
	for i := range askers {
		require.Equal(t, seats[i%2].GameID, seats[i].GameID)
	}
	require.NotEqual(t, seats[0].GameID, seats[1].GameID)
}
