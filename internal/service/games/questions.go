package games

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/round"
)

const (
	// maxQuestions bounds those that wait for one game.
	maxQuestions = 256
	// answerTimeout is long enough for any game that is not stuck.
	answerTimeout = 2 * time.Second
)

var errNoAnswer = api.Unavailable.Errorf("the game is not answering; try again")

// Ask returns a user's view of a game. It waits for the game, so only RPCs may call it.
func (h *Host) Ask(ctx context.Context, matchID string, asked round.Question) (round.Answer, error) {
	g, err := h.running(matchID)
	if err != nil {
		return round.Answer{}, err
	}
	seat := h.config.HoldingOf(clock.Now(), asked.UserID).Seat
	if err := g.checkRemote(); err != nil && (seat == nil || seat.GameID != g.listed.GameID) {
		return round.Answer{}, err
	}
	var answer round.Answer
	done := make(chan struct{})
	select {
	case g.questions <- func(now time.Duration) { // Only the game's goroutine may call the Game.
		answer, err = g.round.Answer(asked)
		g.recorder.record(now, g.round, g.players, false) // If that has ended the round, the asker finds its result.
		close(done)
	}:
	default:
		return round.Answer{}, errNoAnswer
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	// The signal only spares the wait for the next tick, which answers if it fails.
	_, _ = h.config.Post.Nakama.MatchSignal(ctx, matchID, "")
	select {
	case <-done:
		return answer, err
	case <-g.ended.Done():
		return round.Answer{}, ErrNoGame
	case <-ctx.Done():
		return round.Answer{}, errNoAnswer
	}
}

// Wake answers the questions that wait.
func (g *game) Wake(now time.Duration) {
	for len(g.questions) > 0 && g.readLedger(now) {
		(<-g.questions)(now)
	}
}

// checkRemote returns why the game cannot be seen from afar, or nil.
func (g *game) checkRemote() error {
	switch {
	case g.listed.Private():
		return ErrNoGame
	case g.definition.NoRemoteWatch:
		return api.Forbidden.Errorf("this game can only be watched from nearby")
	}
	return nil
}
