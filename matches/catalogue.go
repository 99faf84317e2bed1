package matches

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"

	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/matches/internal/round"
	"github.com/nakama-plaza/plaza/matches/internal/seats"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// catalogue is the games and stations of a world. Nothing changes it after start-up.
type catalogue struct {
	definitions map[string]minigame.Definition // by game
	rules       map[string]seats.Rules         // by game
	places      map[string]minigame.Place      // by station
	gameAt      map[string]string              // by station
}

func newCatalogue(settings wiring.Settings) (catalogue, error) {
	c := catalogue{map[string]minigame.Definition{}, map[string]seats.Rules{}, map[string]minigame.Place{}, map[string]string{}}
	stations := map[string][]seats.Station{}
	for _, s := range settings.Layout.Spaces {
		for _, station := range s.Stations {
			c.gameAt[station.Name], c.places[station.Name] = station.Game, minigame.Place{
				Space: s.Name, Station: station.Name, Position: station.At, Radius: station.Radius, Facing: station.Facing, Props: station.Props,
			}
			stations[station.Game] = append(stations[station.Game], seats.Station{Name: station.Name, Space: s.Name})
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
		d.RejoinGrace = cmp.Or(d.RejoinGrace, settings.RejoinGrace)
		rules := seats.Rules{
			Graces:          seats.Graces{Connect: cmp.Or(d.ConnectGrace, settings.ConnectGrace), Rejoin: d.RejoinGrace},
			AdmissionPeriod: cmp.Or(d.AdmissionPeriod, settings.AdmissionPeriod), NoBackfill: d.NoBackfill, Stations: stations[d.Name],
		}
		for _, team := range d.Teams {
			rules.Teams = append(rules.Teams, seats.Team(team))
		}
		c.definitions[d.Name], c.rules[d.Name] = d, rules
	}
	return c, nil
}

func newGameID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}
