package matches

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"

	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// catalogue is the games and stations of a world. Nothing changes it after start-up.
type catalogue struct {
	definitions map[string]minigame.Definition // by game
	rules       map[string]seats.Rules         // by game
	ranks       map[string]seats.Rank          // by game, for those that have one
	guards      map[string]*seatGuards         // by game
	places      map[string]minigame.Place      // by station
	gameAt      map[string]string              // by station
}

func newCatalogue(settings wiring.Settings, log guard.Logger) (catalogue, error) {
	c := catalogue{
		definitions: map[string]minigame.Definition{}, rules: map[string]seats.Rules{}, guards: map[string]*seatGuards{},
		places: map[string]minigame.Place{}, gameAt: map[string]string{}, ranks: map[string]seats.Rank{},
	}
	stations := map[string][]seats.Station{}
	for _, s := range settings.Layout.Spaces {
		for _, station := range s.Stations {
			c.gameAt[station.Name], c.places[station.Name] = station.Game, minigame.Place{
				Space: space.ID{Name: s.Name}, Station: station.Name,
				Position: station.At, Radius: station.Radius, Facing: station.Facing, Props: station.Props,
			}
			if !s.Instanced {
				stations[station.Game] = append(stations[station.Game], seats.Station{Name: station.Name, Space: s.Name})
			}
		}
	}
	for _, given := range settings.Games {
		d, err := round.Complete(given)
		if err != nil {
			return c, err
		}
		if _, twice := c.definitions[d.Name]; twice {
			return c, fmt.Errorf("two games are named %q", d.Name)
		}
		d.ConnectGrace, d.RejoinGrace = cmp.Or(d.ConnectGrace, settings.ConnectGrace), cmp.Or(d.RejoinGrace, settings.RejoinGrace)
		d.AdmissionPeriod = cmp.Or(d.AdmissionPeriod, settings.AdmissionPeriod)
		rules := round.SeatRules(d)
		if rules.Stations = stations[d.Name]; d.Rank != nil {
			c.ranks[d.Name] = d.Rank
		}
		c.definitions[d.Name], c.rules[d.Name], c.guards[d.Name] = d, rules, newSeatGuards(d.Name, log)
	}
	return c, nil
}

func newGameID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}
