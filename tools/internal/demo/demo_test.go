package demo

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func TestHandler(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte("the page"), 0o644))
	get := func(host, path string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		request.Host = host
		Handler(dir, 7450, `a "key"`).ServeHTTP(response, request)
		return response
	}

	page := get("town.test:8080", "/")
	require.Equal(t, "the page", page.Body.String())
	require.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'self'; connect-src 'self' http://town.test:7450 ws://town.test:7450;")
	require.JSONEq(t, `{"host": "127.0.0.1", "port": 7450, "key": "a \"key\""}`, get("127.0.0.1:80", "/server.json").Body.String())
	require.Equal(t, http.StatusNotFound, get("localhost", "/missing.js").Code)
	for _, host := range []string{"", "*", "a; script-src *", "[::1]:8080"} {
		require.Equal(t, http.StatusBadRequest, get(host, "/").Code, host)
	}
}

func TestBuild(t *testing.T) {
	checkout, programs := stack.Checkout(t.TempDir()), t.TempDir()
	source := checkout.Path("clients", "demo")
	t.Setenv("PATH", programs)
	_, err := Build(t.Context(), checkout)
	require.ErrorIs(t, err, ErrNoNPM)

	require.NoError(t, os.MkdirAll(source+"/node_modules", 0o755))
	require.NoError(t, os.WriteFile(source+"/package-lock.json", nil, 0o644))
	require.NoError(t, os.Chtimes(source+"/package-lock.json", time.Time{}, time.Now().Add(-time.Hour)))
	require.NoError(t, os.WriteFile(programs+"/npm", []byte("#!/bin/sh\necho $1 >>calls; : >node_modules/.package-lock.json\n"), 0o755))
	for range 2 {
		dir, err := Build(t.Context(), checkout)
		require.NoError(t, err)
		require.Equal(t, source+"/dist", dir)
	}
	calls, err := os.ReadFile(source + "/calls")
	require.NoError(t, err)
	require.Equal(t, "ci\nrun\nrun\n", string(calls))

	require.NoError(t, os.WriteFile(programs+"/npm", []byte("#!/bin/sh\necho the disk is full; exit 1\n"), 0o755))
	_, err = Build(t.Context(), checkout)
	require.ErrorContains(t, err, "the disk is full")
}
