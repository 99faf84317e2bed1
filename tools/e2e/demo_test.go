package e2e

import (
	"cmp"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/internal/demo"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// TestTheDemo is not parallel, because three pages that are drawn in software would starve the other tests.
func TestTheDemo(t *testing.T) {
	typescriptNeeds(t, "npm")
	browser := typescriptNeeds(t, cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	dir, err := demo.Build(t.Context(), checkout)
	require.NoError(t, err)
	server := ownServer(t, stack.Options{})
	site := httptest.NewServer(demo.Handler(dir, typescriptPort(t, server), "defaultkey"))
	defer site.Close()

	source := checkout.Path("clients", "demo")
	runIn(t, source, nil, "npm", "run", "build:tests")
	t.Log(runIn(t, source, []string{"DEMO_URL=" + site.URL, "NAKAMA_HOST=" + server.Address, "CHROMIUM=" + browser},
		"node", "--test", "--test-reporter=spec", "build/demo.test.js"))
}
