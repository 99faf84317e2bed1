package main

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/internal/layout"
)

// screen is what the watcher has printed.
type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

// take waits for the watcher, and clears the screen.
func (s *screen) take() string {
	time.Sleep(10 * stillness)
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.text.Reset()
	return s.text.String()
}

func TestEachSaveOfAnyFileReloadsOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	const floor = "v 0 0 0\nv 9 0 0\nv 0 0 -9\nf 1 2 3\n"
	on := func(mesh string) string {
		return `{"version": 1, "spaces": [{"name": "a", "navmesh": "` + mesh + `", "spawns": [{"at": [1, 1]}]}]}`
	}
	synctest.Test(t, func(t *testing.T) {
		save := func(name, text string) {
			require.NoError(t, os.WriteFile("draft", []byte(text), 0o644))
			require.NoError(t, os.Rename("draft", name))
		}
		save("level.json", on("first.obj"))
		out := &screen{}
		w := &watcher{path: "level.json", out: out}
		go func() {
			if w.awaitSound(t.Context()) == nil {
				_, _ = out.Write([]byte("started"))
				w.follow(t.Context(), func(context.Context) (string, error) {
					_, err := layout.Load(w.path, nil)
					return "reloaded", err
				})
			}
		}()
		require.Contains(t, out.take(), "cannot read first.obj")
		save("first.obj", "v 0 0 0\nv x\n")
		require.Contains(t, out.take(), "first.obj:2")
		save("first.obj", floor)
		require.Equal(t, "started", out.take())

		// The old file is moved away, and the new one is written bit by bit.
		require.NoError(t, os.Rename("first.obj", "first.obj~"))
		for length := range len(floor) + 1 {
			time.Sleep(stillness * 7 / 10)
			require.NoError(t, os.WriteFile("first.obj", []byte(floor[:length]), 0o644))
		}
		require.Regexp(t, `^\S+  The level is reloaded.\n$`, out.take())

		save("level.json", on("second.obj"))
		require.Regexp(t, `^\S+  Not reloaded: level.json:1:.*second.obj.*\n$`, out.take())
		save("second.obj", floor)
		require.Contains(t, out.take(), "is reloaded")
		save("first.obj", "no longer in use")
		require.Empty(t, out.take())
	})
}
