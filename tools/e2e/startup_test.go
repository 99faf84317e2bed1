package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func TestPluginLoadsAndBotConnects(t *testing.T) {
	server, err := checkout.StartNakama(t.Context(), database, stack.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	defer server.Stop()
	require.Contains(t, server.Log(), "plaza: serving")
	account, err := bot.Server{Address: server.Address, Key: "defaultkey"}.Login(t.Context(), "ada")
	require.NoError(t, err)
	ada, err := account.Connect(t.Context(), bot.Options{})
	require.NoError(t, err)
	defer ada.Close()
	require.ErrorContains(t, ada.RPC(t.Context(), "no_such_rpc", nil, nil), "not found")
}
