package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func layoutSetting(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "my town.json")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o644))
	return "PLAZA_LAYOUT=" + path
}

const smallLayout = `{"spaces": [{
  "stations": [{"at": [0, 0], "game": "duel", "name": "table"}],
  "spawns": [{"at": [1.5, 2]}], "bounds": {"max": [9, 9], "min": [0, 0]}, "name": "plaça"
}], "version": 1}`

func TestAFailureAtStartUpIsLoggedWithItsCauseAndFailsTheServer(t *testing.T) {
	t.Parallel()
	for cause, options := range map[string]stack.Options{
		"unknown setting PLAZA_REJION_GRACE": {Settings: []string{"PLAZA_REJION_GRACE=5"}},
		"PLAZA_TICKET_TTL is":                {Settings: []string{"PLAZA_TICKET_TTL=soon"}},
		"missing.json: no such file":         {Settings: []string{"PLAZA_LAYOUT=missing.json"}},
		"my town.json:2:31: spaces[0].stations[0].game: unknown game": {
			Settings: []string{layoutSetting(t, strings.Replace(smallLayout, "duel", "chess", 1))},
		},
		"panic in Register": studioOptions("", "STUDIO_FORGETS_INITIALIZER=1"),
	} {
		options.Dir = t.TempDir()
		_, err := checkout.StartNakama(t.Context(), database, options)
		require.ErrorContains(t, err, "exit status 1")
		require.ErrorContains(t, err, cause)
	}
}

func TestADesignersLayoutIsServedAndShutdownTellsThePlayers(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{Settings: []string{layoutSetting(t, smallLayout)}})
	ada := connect(t, server, "ada")
	entry := ada.enter("")
	require.Equal(t, "plaça", entry.Space)
	require.Equal(t, vec{X: 150, Y: 200}, ada.position())
	seat := ada.play("table")

	server.Stop()
	ada.awaitRemoval(entry.MatchID, api.Draining)
	ada.awaitRemoval(seat.MatchID, api.Draining)
	require.NotContains(t, server.Log(), "grace period expired")
}
