package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/internal/nakamatest/contract"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// The test of the same name in internal/nakamatest runs these checks against the stand-in.
func TestNakamaKeepsTheContract(t *testing.T) {
	t.Parallel()
	modules := checkout.Built("contract-modules")
	require.NoError(t, checkout.BuildPlugin(t.Context(), "contract", filepath.Join(modules, "contract.so")))
	server := ownServer(t, stack.Options{Modules: modules})
	for name := range contract.Checks {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, connect(t, server, "checker").call("contract", name))
		})
	}
}
