package duel

import (
	"encoding/json"
	"fmt"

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
	return &game{round: round, table: s.Table, hands: s.Hands, turnsTaken: s.TurnsTaken, lastCard: s.LastCard}, nil
}
