package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// besidePlaza returns a directory of modules with plaza.so and a script in it.
func besidePlaza(t *testing.T, name, text string) string {
	dir := t.TempDir()
	require.NoError(t, errors.Join(
		os.Symlink(checkout.Built("modules", "plaza.so"), filepath.Join(dir, "plaza.so")), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)))
	return dir
}

func TestNoModuleLosesAHookOrAnRPC(t *testing.T) {
	t.Parallel()
	for language, options := range map[string]stack.Options{
		"Go":         studioOptions("", "STUDIO_OWN_RPC=own_rpc", "PLAZA_SKIP_HOOKS=ListMatches"),
		"Lua":        {Modules: besidePlaza(t, "main.lua", readFile(t, "testdata/neighbour.lua"))},
		"TypeScript": {Modules: besidePlaza(t, "index.js", readFile(t, "testdata/neighbour.js"))},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			options.Settings, options.Flags = append(options.Settings, "PLAZA_FRIEND_REFRESH=1h"), []string{"--matchmaker.interval_sec", "1"}
			server := ownServer(t, options)
			ada, ben := online(t, newAccount(t, server, "ada")), online(t, newAccount(t, server, "ben"))
			ada.mustCall("own_rpc", nil)

			t.Log("Plaza still learns of friend changes, and still serves its spaces.")
			change(t, ada.Account, "add", ben.Account)
			change(t, ben.Account, "add", ada.Account)
			ada.awaitFriend(ben.Account, true)
			ada.enter("")
			ada.sync()
			for _, p := range []player{ada, ben} {
				require.NoError(t, p.Matchmake(bounded(t), 2, "plaza_game", "duel"))
			}
			ada.await("a match", func(s *state) bool { return s.Matched != nil })
			require.Equal(t, language == "Go", read(ada, func(s *state) bool { return s.Matched.MatchID != "" }))
			cy := online(t, friendOf(t, ada.Account, server, "cy"))
			cy.awaitFriend(ada.Account, true)
			change(t, cy.Account, "block", ada.Account)
			cy.awaitFriend(ada.Account, false)

			server.Stop()
			for _, hook := range []string{"AddFriends", "MatchDataSend", "MatchmakerMatched"} {
				require.Contains(t, server.Log(), "own hook: "+hook)
			}
			// Nakama itself loses a Lua module's shutdown hook.
			require.Equal(t, language != "Lua", strings.Contains(server.Log(), "own hook: Shutdown"))
			require.Contains(t, server.Log(), "keeps its hook on MatchmakerMatched")
			require.NotContains(t, server.Log(), "cannot see all other modules")
		})
	}
}

func TestAClashThatPlazaCanSeeStopsStartUp(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]stack.Options{
		"a Go module has an RPC named plaza_leave":   studioOptions("", "STUDIO_OWN_RPC=Plaza_Leave", "PLAZA_SKIP_HOOKS=ListMatches"),
		"a Go module has the hook after ListMatches": studioOptions("", "STUDIO_OWN_RPC=own_rpc"),
		"main.lua has an RPC named plaza_enter":      {Modules: besidePlaza(t, "main.lua", `require("nakama").register_rpc(print, "plaza_enter")`)},
	} {
		options.Dir, options.Settings = t.TempDir(), append(options.Settings, newWorld())
		_, err := checkout.StartNakama(t.Context(), database, options)
		require.ErrorContains(t, err, want)
	}
}

func TestStartUpWarnsAndTheHealthCheckNeedsPlaza(t *testing.T) {
	t.Parallel()
	careless := ownServer(t, stack.Options{Flags: []string{
		"--session.single_match", "--session.single_socket", "--shutdown_grace_sec", "0", "--socket.server_key", "changed",
	}})
	for _, line := range []string{"session.single_match is on", "shutdown_grace_sec is 0", "public defaults: runtime.http_key, session.enc"} {
		require.Contains(t, careless.Log(), line)
	}
	require.NotRegexp(t, "single_match is on|shutdown_grace_sec is 0", stock.Log())
	require.Equal(t, 1, strings.Count(stock.Log(), `plaza: serving 3 spaces`))

	test := readCompose(t).Services["nakama"].Healthcheck.Test
	healthy := func(server *stack.Nakama) bool {
		return exec.Command(test[1], test[2], strings.Replace(test[3], "127.0.0.1/7350", strings.Replace(server.Address, ":", "/", 1), 1)).Run() == nil
	}
	require.True(t, healthy(stock))
	require.False(t, healthy(ownServer(t, stack.Options{Modules: t.TempDir()})))
}
