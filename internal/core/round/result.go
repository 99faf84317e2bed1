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

// leaver is someone who played and has gone. timedOut means that they never chose to.
type leaver struct {
	minigame.Player
	timedOut bool
}

// Ending is a result as it is recorded.
type Ending struct {
	GameID, Game, Station string
	Result                *api.Result
	// Concerned are the users who may come back to ask how it ended.
	Concerned []string
}

func endingOf(gameID, game, station string, result *api.Result, seated []minigame.Player, leavers []leaver) Ending {
	e := Ending{GameID: gameID, Game: game, Station: station, Result: result}
	for _, l := range leavers {
		if l.timedOut {
			seated = append(seated, l.Player)
		}
	}
	for _, player := range seated {
		if !player.Bot && !slices.Contains(e.Concerned, player.UserID) {
			e.Concerned = append(e.Concerned, player.UserID)
		}
	}
	return e
}

// Ending returns the round's ending, and whether it has come. Until then, it is what to record if the round is cut
// short, less the cause. It is nil for a round that never began to play.
func (r *Round) Ending() (ending *Ending, ended bool) {
	if !r.started {
		return nil, false
	}
	if r.ending != nil {
		return r.ending, true
	}
	return r.endingWith(complete(&api.Result{}, r.players(), r.leavers)), false
}

func (r *Round) endingWith(result *api.Result) *Ending {
	return new(endingOf(r.setup.GameID, r.setup.Definition.Name, r.setup.Place.Station, result, r.players(), r.leavers))
}

// MarkFinal shows that the result has been stored.
func (r *Round) MarkFinal() {
	if old := r.result; !old.GetFinal() {
		r.result = &api.Result{Standings: old.GetStandings(), Data: old.GetData(), Aborted: old.GetAborted(), Final: true}
		r.changed = true
	}
}

func standingOf(player minigame.Player) *api.Standing {
	return &api.Standing{UserId: player.UserID, Seat: uint32(player.Seat), Team: uint32(player.Team), Bot: player.Bot}
}

func (r *Round) noteLeaver(gone leaver) {
	if r.started && !gone.Bot {
		r.leavers = slices.DeleteFunc(r.leavers, func(l leaver) bool { return l.UserID == gone.UserID })
		r.leavers = append(r.leavers[max(0, len(r.leavers)-maxLeavers+1):], gone)
	}
}

func (r *Round) end(given minigame.Result) {
	result := &api.Result{Data: payloadOf("a result", minigame.Message{Data: given.Data}, interest.MaxEvent).GetData()}
	for _, g := range given.Standings {
		s := r.seat(g.Seat)
		standing := standingOf(s.Player)
		if !s.taken() || lists(result, standing) || g.Rank < 0 {
			panic(fmt.Sprintf("the standing of seat %d is for no player, is given twice, or has a negative rank", g.Seat))
		}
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
	r.result, r.admitting = complete(result, r.players(), r.leavers), false
	r.ending = r.endingWith(r.result)
	r.enter(api.GameStatus_RESULT, r.now+r.setup.Definition.ShowResult)
	r.setup.Ledger.Finish(r.now, r.setup.GameID, requeue)
}

// complete adds all who took part and are not listed.
func complete(result *api.Result, seated []minigame.Player, leavers []leaver) *api.Result {
	add := func(player minigame.Player, outcome api.Standing_Outcome) {
		if standing := standingOf(player); !lists(result, standing) {
			standing.Outcome, result.Standings = outcome, append(result.Standings, standing)
		}
	}
	for _, player := range seated {
		add(player, api.Standing_OUTCOME_UNSPECIFIED)
	}
	for _, l := range leavers {
		add(l.Player, api.Standing_LEFT)
	}
	return result
}

// lists tells people by their ids, and bots by their seats.
func lists(result *api.Result, wanted *api.Standing) bool {
	return slices.ContainsFunc(result.GetStandings(), func(s *api.Standing) bool {
		return s.GetUserId() == wanted.GetUserId() && (!s.GetBot() || s.GetSeat() == wanted.GetSeat())
	})
}
