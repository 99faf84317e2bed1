package games

import (
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// Report is what an operator can see of a round without its goroutine.
type Report struct {
	seats.Round
	MatchID   string
	Place     minigame.Place
	Phase     api.GameStatus_Phase
	PhaseEnds time.Duration
	Journal   []round.Entry
	Watchers  int
}

// find takes a game id or a match id.
func (h *Host) find(id string) (*game, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if g := h.games[id]; g != nil {
		return g, nil
	}
	if g, err := h.running(id); err == nil {
		return g, nil
	}
	return nil, api.NotFound.Errorf("no game with that id is running on this world; plaza_admin_overview lists them")
}

// Report describes a round.
func (h *Host) Report(id string) (report Report, _ error) {
	g, err := h.find(id)
	if err != nil {
		return report, err
	}
	report = Report{Round: g.listed, Place: g.site.Place, Watchers: len(g.watchers.list())}
	report.MatchID, _ = g.matchID.Load().(string)
	report.Phase, report.PhaseEnds, report.Journal = g.journal.Read()
	return report, nil
}

// End aborts a round, whether or not it still ticks, and returns its game id.
func (h *Host) End(id string, cause *api.Error) (string, error) {
	g, err := h.find(id)
	if err != nil {
		return "", err
	}
	g.Close(cause)
	return g.listed.GameID, nil
}
