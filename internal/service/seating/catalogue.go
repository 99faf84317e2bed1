package seating

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Catalogue is the games and stations of a world. Nothing changes it after start-up.
type Catalogue struct {
	Definitions map[string]minigame.Definition // by game
	Rules       map[string]seats.Rules         // by game
	Ranks       map[string]seats.Rank          // by game, for those that have one
	guards      map[string]*seatGuards         // by game
	Places      map[string]minigame.Place      // by station
	gameAt      map[string]string              // by station
}

// Defaults are the settings that a game's own can override.
type Defaults struct{ ConnectGrace, RejoinGrace, AdmissionPeriod time.Duration }

// NewCatalogue checks and completes the games.
func NewCatalogue(plan *layout.Layout, games []minigame.Definition, settings Defaults, log guard.Logger) (Catalogue, error) {
	c := Catalogue{
		Definitions: map[string]minigame.Definition{}, Rules: map[string]seats.Rules{}, guards: map[string]*seatGuards{},
		Places: map[string]minigame.Place{}, gameAt: map[string]string{}, Ranks: map[string]seats.Rank{},
	}
	stations := map[string][]seats.Station{}
	for _, s := range plan.Spaces {
		for _, station := range s.Stations {
			c.gameAt[station.Name], c.Places[station.Name] = station.Game, minigame.Place{
				Space: space.ID{Name: s.Name}, Station: station.Name,
				Position: station.At, Radius: station.Radius, Facing: station.Facing, Props: station.Props,
			}
			if !s.Instanced {
				stations[station.Game] = append(stations[station.Game], seats.Station{Name: station.Name, Space: s.Name})
			}
		}
	}
	for _, given := range games {
		d, err := round.Complete(given)
		if err != nil {
			return c, err
		}
		if _, twice := c.Definitions[d.Name]; twice {
			return c, fmt.Errorf("two games are named %q", d.Name)
		}
		d.ConnectGrace, d.RejoinGrace = cmp.Or(d.ConnectGrace, settings.ConnectGrace), cmp.Or(d.RejoinGrace, settings.RejoinGrace)
		d.AdmissionPeriod = cmp.Or(d.AdmissionPeriod, settings.AdmissionPeriod)
		rules := round.SeatRules(d)
		if rules.Stations = stations[d.Name]; d.Rank != nil {
			c.Ranks[d.Name] = d.Rank
		}
		c.Definitions[d.Name], c.Rules[d.Name], c.guards[d.Name] = d, rules, newSeatGuards(d.Name, log)
	}
	return c, nil
}

// NewGameID returns a random id.
func NewGameID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}
