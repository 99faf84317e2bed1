package round

import (
	"fmt"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// maxLeavers bounds the players who left that a result lists. With it, a status always fits a frame.
const maxLeavers = 32

var outcomes = map[minigame.Outcome]api.Standing_Outcome{
	minigame.Won: api.Standing_WON, minigame.Lost: api.Standing_LOST, minigame.Drew: api.Standing_DREW,
}

func standingOf(player minigame.Player) *api.Standing {
	return &api.Standing{UserId: player.UserID, Seat: uint32(player.Seat), Team: uint32(player.Team), Bot: player.Bot}
}

func (r *Round) noteLeaver(player minigame.Player) {
	if r.started && !player.Bot {
		standing := standingOf(player)
		standing.Outcome = api.Standing_LEFT
		r.leavers = slices.DeleteFunc(r.leavers, func(s *api.Standing) bool { return s.GetUserId() == player.UserID })
		r.leavers = append(r.leavers[max(0, len(r.leavers)-maxLeavers+1):], standing)
	}
}

func (r *Round) end(given minigame.Result) {
	result := &api.Result{Data: payloadOf("a result", minigame.Message{Data: given.Data}, interest.MaxEvent).GetData()}
	for _, g := range given.Standings {
		s := r.seat(g.Seat)
		if !s.taken() || lists(result, standingOf(s.Player)) || g.Rank < 0 {
			panic(fmt.Sprintf("the standing of seat %d is for no player, is given twice, or has a negative rank", g.Seat))
		}
		standing := standingOf(s.Player)
		standing.Rank, standing.Score, standing.Outcome = uint32(g.Rank), g.Score, outcomes[g.Outcome]
		result.Standings = append(result.Standings, standing)
	}
	r.finish(result, false)
}

func (r *Round) abort(why api.Token, requeue bool) {
	r.finish(&api.Result{Aborted: string(why)}, requeue)
}

// finish gives the round its result, unless it has one.
func (r *Round) finish(result *api.Result, requeue bool) {
	if r.result != nil {
		return
	}
	var others []*api.Standing
	for _, s := range r.seats {
		if s.taken() {
			others = append(others, standingOf(s.Player))
		}
	}
	for _, standing := range append(others, r.leavers...) {
		if !lists(result, standing) {
			result.Standings = append(result.Standings, standing)
		}
	}
	r.result, r.admitting = result, false
	r.enter(api.GameStatus_RESULT, r.now+r.setup.Definition.ShowResult)
	r.setup.Ledger.Finish(r.now, r.setup.GameID, requeue)
}

// lists tells people by their ids, and bots by their seats.
func lists(result *api.Result, wanted *api.Standing) bool {
	return slices.ContainsFunc(result.GetStandings(), func(s *api.Standing) bool {
		return s.GetUserId() == wanted.GetUserId() && (!s.GetBot() || s.GetSeat() == wanted.GetSeat())
	})
}
