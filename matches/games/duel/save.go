package duel

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/nakama-plaza/plaza/matches/minigame"
)

const version = 1

// saved is the game's own state. Plaza saves the clock, timers, randomness, seats and entities.
type saved struct {
	Table      View                     `json:"table"`
	Hands      [teams * teamSize][]Card `json:"hands"`
	TurnsTaken [teams]int               `json:"turns_taken"`
	LastCard   int                      `json:"last_card"`
}

func (g *game) Save() []byte {
	return minigame.JSON(0, saved{g.table, g.hands, g.turnsTaken, g.lastCard}).Data
}

func restore(round minigame.Round, savedVersion uint32, data []byte) (minigame.Game, error) {
	if savedVersion != version {
		return nil, fmt.Errorf("it was saved by version %d of duel, and this is version %d", savedVersion, version)
	}
	var s saved
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	if !s.playable(round.Players()) {
		return nil, errors.New("it is not a state that a duel can be in")
	}
	return &game{round: round, table: s.Table, hands: s.Hands, turnsTaken: s.TurnsTaken, lastCard: s.LastCard}, nil
}

// playable checks what the rules take for granted, so that a damaged state is refused before anyone plays on.
func (s saved) playable(players []minigame.Player) bool {
	const maxTurns = 1 << 20
	odd := func(card Card) bool { return beats[card.Element] == "" || card.Power < 1 || card.Power > maxPower }
	var seated [teams]bool
	var hasTurn bool
	for _, player := range players {
		if len(s.Hands[player.Seat]) != handSize {
			return false
		}
		seated[player.Team], hasTurn = true, hasTurn || player.Seat == s.Table.Turn
	}
	return hasTurn && !slices.Contains(seated[:], false) && s.Table.Hand == nil &&
		s.Table.Clashes >= 0 && s.Table.Clashes < maxClashes &&
		slices.Min(s.TurnsTaken[:]) >= 0 && slices.Max(s.TurnsTaken[:]) < maxTurns &&
		!slices.ContainsFunc(slices.Concat(s.Hands[:]...), odd) && (s.Table.Attack == nil || !odd(*s.Table.Attack))
}
