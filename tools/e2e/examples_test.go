package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const plazaModule = "github.com/nakama-plaza/plaza"

// runIn runs a command as a studio would, in a directory of its own.
func runIn(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "GOWORK=off", "CGO_ENABLED=1"), env...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// commitCheckout makes a git repository of the checkout's files as they are now.
func commitCheckout(t *testing.T) (repository, commit string) { return commitFiles(t, checkout.Path()) }

func commitFiles(t *testing.T, dir string) (repository, commit string) {
	repository = t.TempDir()
	// With a fixed date, the same files are the same version, and Go's module cache does not grow.
	git := []string{"GIT_DIR=" + repository, "GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z"}
	runIn(t, repository, git, "git", "init", "--bare")
	git = append(git, "GIT_WORK_TREE="+dir)
	// Many people have git ignore *~ everywhere, which would leave out Unity's Samples~.
	runIn(t, dir, git, "git", "-c", "core.excludesFile="+os.DevNull, "add", "--all")
	runIn(t, dir, git, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "Plaza")
	return repository, runIn(t, repository, git, "git", "rev-parse", "HEAD")
}

// buildExample builds an example outside the checkout, and returns the directory of its plugin. It gets Plaza through
// a replace, or from a git repository of the checkout's files as they are now.
func buildExample(t *testing.T, name string, fromGit bool) string {
	dir, modules := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(checkout.Path("examples", name))))
	var env []string
	if fromGit {
		repository, commit := commitCheckout(t)
		env = []string{
			"GOPRIVATE=" + plazaModule, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + plazaModule,
			"GONOPROXY=" + plazaModule, "GONOSUMDB=" + plazaModule,
		}
		runIn(t, dir, env, "go", "mod", "edit", "-dropreplace="+plazaModule, "-require="+plazaModule+"@"+commit)
		runIn(t, dir, env, "go", "mod", "tidy")
	} else {
		runIn(t, dir, env, "go", "mod", "edit", "-replace="+plazaModule+"="+checkout.Path())
	}
	runIn(t, dir, env, "go", "build", "-trimpath", "-buildmode=plugin", "-o", filepath.Join(modules, name+".so"), ".")
	return modules
}

var villageBuild struct {
	sync.Mutex
	modules string
}

// builtVillage returns the directory of the village's plugin, which is built for the first test that asks.
func builtVillage(t *testing.T) string {
	villageBuild.Lock()
	defer villageBuild.Unlock()
	if villageBuild.modules == "" {
		kept := checkout.Built("e2e-village")
		require.NoError(t, os.RemoveAll(kept))
		require.NoError(t, os.CopyFS(kept, os.DirFS(buildExample(t, "village", false))))
		villageBuild.modules = kept
	}
	return villageBuild.modules
}

// TestTheVillage is not parallel, because its builds and its 10,000 houses would starve the other tests.
func TestTheVillage(t *testing.T) {
	builds := map[string]stack.Options{
		"replace": {Modules: builtVillage(t)}, "git": {Modules: buildExample(t, "village", true)},
	}
	t.Run("houses leave nothing behind", func(t *testing.T) { visitManyHouses(t, builds["replace"]) })
	t.Run("ferry", func(t *testing.T) {
		t.Parallel()
		rideTheFerry(t, ownServer(t, builds["replace"]))
	})
	for how, options := range builds {
		for name, story := range map[string]func(*testing.T, stack.Options){"battle": fightABattle, "house": keepAHouse, "race": runARace} {
			t.Run(name+" through "+how, func(t *testing.T) {
				t.Parallel()
				story(t, options)
			})
		}
	}
}
