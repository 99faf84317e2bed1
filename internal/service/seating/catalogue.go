package seating

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Catalogue is the games and stations of a world. Nothing changes it after start-up.
type Catalogue struct {
	Definitions map[string]minigame.Definition // by game
	Rules       map[string]seats.Rules         // by game
	Places      map[string]minigame.Place      // by station
	stations    map[string]station
}

type station struct {
	game      string
	instanced bool
}

// Defaults are the settings that a game's own can override.
type Defaults struct{ ConnectGrace, RejoinGrace, AdmissionPeriod time.Duration }

// NewCatalogue checks and completes the games.
func NewCatalogue(plan *layout.Layout, games []minigame.Definition, settings Defaults) (Catalogue, error) {
	c := Catalogue{
		Definitions: map[string]minigame.Definition{}, Rules: map[string]seats.Rules{},
		Places: map[string]minigame.Place{}, stations: map[string]station{},
	}
	stations := map[string][]seats.Station{}
	for _, s := range plan.Spaces {
		for _, at := range s.Stations {
			c.stations[at.Name], c.Places[at.Name] = station{at.Game, s.Instanced}, minigame.Place{
				Space: space.ID{Name: s.Name}, Station: at.Name,
				Position: at.At, Radius: at.Radius, Facing: at.Facing, Props: at.Props,
			}
			if !s.Instanced {
				stations[at.Game] = append(stations[at.Game], seats.Station{Name: at.Name, Space: s.Name})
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
		rules.Stations = stations[d.Name]
		c.Definitions[d.Name], c.Rules[d.Name] = d, rules
	}
	return c, nil
}

// NewGameID returns a random id.
func NewGameID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}
