package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// collectRaces has each server that starts from now on write its race reports to a file in dir.
func collectRaces(dir string) error {
	// The reports decide the outcome, so a server's exit status stays its own.
	options := fmt.Sprintf(`log_path="%s" exitcode=0 atexit_sleep_ms=0`, filepath.Join(dir, "race"))
	return errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755), os.Setenv("GORACE", options))
}

// judgeRaces fails for each report that has Plaza's code in a stack. Nakama runs unmodified, so its own are only counted.
func judgeRaces(dir string) error {
	files, err := os.ReadDir(dir)
	var nakamas int
	for _, file := range files {
		text, readErr := os.ReadFile(filepath.Join(dir, file.Name()))
		ours, others := splitRaces(string(text))
		err, nakamas = errors.Join(err, readErr), nakamas+others
		for _, report := range ours {
			err = errors.Join(err, errors.New(report))
		}
	}
	if nakamas > 0 {
		fmt.Fprintf(os.Stderr, "%d races in Nakama's own code are in %s\n", nakamas, dir)
	}
	return err
}

func splitRaces(log string) (ours []string, others int) {
	for report := range strings.SplitSeq(log, "==================\n") {
		if strings.Contains(report, "github.com/nakama-plaza/plaza") {
			ours = append(ours, report)
		} else if strings.TrimSpace(report) != "" && !strings.HasPrefix(report, "Found ") {
			others++
		}
	}
	return ours, others
}

func TestOnlyARaceWithPlazaInItFailsTheRun(t *testing.T) {
	report := func(function string) string {
		return "==================\nWARNING: DATA RACE\nWrite at 0x00c0 by goroutine 7:\n  " + function + "()\n==================\n"
	}
	dir, nakamas := t.TempDir(), report("github.com/heroiclabs/nakama/v3/server.Stop")
	ours, others := splitRaces(nakamas + "Found 1 data race(s)\n")
	require.Empty(t, ours)
	require.Equal(t, 1, others)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "race.1"), []byte(report("github.com/nakama-plaza/plaza/hooks.Look")), 0o644))
	require.ErrorContains(t, judgeRaces(dir), "plaza/hooks.Look")
}
