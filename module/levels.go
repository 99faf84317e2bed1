package module

import (
	"slices"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/service/levels"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/service/seating"
	"github.com/nakama-plaza/plaza/matches/space"
)

// layoutLoader reads the layout, by the same rules at start-up and at each reload.
type layoutLoader func() (*layout.Layout, map[string]space.Rules, error)

// layoutLoader refuses instanced spaces with unhidden, if that is not nil.
func (c *Config) layoutLoader(games []string, unhidden error) layoutLoader {
	return func() (*layout.Layout, map[string]space.Rules, error) {
		plan, rules, err := c.loadLayout(games)
		if err == nil && slices.ContainsFunc(plan.Spaces, func(s *layout.Space) bool { return s.Instanced }) {
			err = unhidden
		}
		return plan, rules, err
	}
}

// serveLayout makes the first layout the current one.
func serveLayout(plan *layout.Layout, book *rooms.Book, stations *seats.Stations) *levels.Current {
	stations.Set(seating.StationsOf(plan))
	return levels.New(plan, func(name string) bool {
		avatars, _ := book.Census()
		return avatars[name] > 0
	})
}

func (load layoutLoader) reloader(log runtime.Logger, current *levels.Current, spaces *places.Places, stations *seats.Stations) *levels.Reloader {
	return levels.NewReloader(levels.ReloaderConfig{
		Current: current, Log: log, Load: load, SetSpaces: spaces.SetLayout,
		SetStations: func(plan *layout.Layout) { stations.Set(seating.StationsOf(plan)) },
	})
}
