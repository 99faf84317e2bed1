package e2e

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func readGoMod(t *testing.T, path string) (goLine string, versions map[string]string) {
	t.Helper()
	file, err := modfile.ParseLax(path, []byte(readFile(t, path)), nil)
	require.NoError(t, err)
	versions = map[string]string{}
	for _, required := range file.Require {
		versions[required.Mod.Path] = required.Mod.Version
	}
	return file.Go.Version, versions
}

func TestImagesPluginAndServerAgreeOnVersions(t *testing.T) {
	server, err := buildinfo.ReadFile(checkout.Path("build", "nakama"))
	require.NoError(t, err)
	plugin, err := buildinfo.ReadFile(checkout.Path("build", "modules", "plaza.so"))
	require.NoError(t, err)
	require.Equal(t, server.GoVersion, plugin.GoVersion)

	images := map[string]bool{}
	dockerfiles := readFile(t, checkout.Path("Dockerfile")) + readFile(t, checkout.Path("examples", "tutorial", "Dockerfile")) +
		readFile(t, checkout.Path("module", "new", "templates", "server", "Dockerfile"))
	require.Contains(t, readFile(t, checkout.Path("module", "run", "server.go")), `nakamaVersion = "`+server.Main.Version+`"`)
	require.Contains(t, readFile(t, checkout.Path("module", "check", "main.go")), `nakamaVersion = "`+server.Main.Version+`"`)
	for _, from := range regexp.MustCompile(`(?m)^FROM heroiclabs/(\S+):(\S+)`).FindAllStringSubmatch(dockerfiles, -1) {
		images[from[1]] = true
		require.Equal(t, server.Main.Version, "v"+from[2], from[0])
	}
	require.Equal(t, map[string]bool{"nakama": true, "nakama-pluginbuilder": true}, images)

	// The official image is built from Nakama's own go.mod, by the Go that its Dockerfile names.
	source, err := stack.Go(t.Context(), checkout.Path("tools", "server"), "list", "-m", "-f", "{{.Dir}}", server.Main.Path)
	require.NoError(t, err)
	_, official := readGoMod(t, filepath.Join(source, "go.mod"))
	builderGo := regexp.MustCompile(`FROM golang:([\d.]+)`).FindStringSubmatch(readFile(t, filepath.Join(source, "build", "pluginbuilder", "Dockerfile")))[1]

	for _, module := range server.Deps {
		require.Equal(t, official[module.Path], module.Version, "%s in the local server", module.Path)
	}
	var shared []string
	for _, module := range plugin.Deps {
		if want, ok := official[module.Path]; ok {
			require.Equal(t, want, module.Version, "%s in the plugin", module.Path)
			shared = append(shared, module.Path)
		}
	}
	require.Contains(t, shared, "github.com/heroiclabs/nakama-common")
	for _, path := range []string{"go.mod", "tools/go.mod", "tools/server/go.mod", "examples/tutorial/go.mod", "examples/village/go.mod", "examples/football/go.mod"} {
		goLine, versions := readGoMod(t, checkout.Path(path))
		require.LessOrEqual(t, version.Compare("go"+goLine, "go"+builderGo), 0, "%s needs a newer Go than the builder's", path)
		for _, module := range shared {
			if pinned, ok := versions[module]; ok {
				require.Equal(t, official[module], pinned, "%s in %s", module, path)
			}
		}
	}
}

func composeCommand(t *testing.T, args ...string) *exec.Cmd {
	if exec.Command("docker", "compose", "version").Run() == nil {
		return exec.Command("docker", append([]string{"compose"}, args...)...)
	}
	if _, err := exec.LookPath("docker-compose"); err != nil && os.Getenv("CI") == "" {
		t.Skip("Docker Compose is not installed")
	}
	return exec.Command("docker-compose", args...)
}

type composeProject struct {
	Services map[string]struct {
		Build       struct{ Target string }
		Command     []string
		Healthcheck struct{ Test []string }
		DependsOn   map[string]struct{ Condition string } `yaml:"depends_on"`
		PullPolicy  string                                `yaml:"pull_policy"`
		Volumes     []struct{ Type, Source, Target string }
		Ports       []struct {
			HostIP    string `yaml:"host_ip"`
			Target    int
			Published string
		}
	}
}

// awkwardPassword has what generated passwords have, and what URLs, shells and SQL give a meaning.
const awkwardPassword = `a/b+c=d@e:f,g#h%i'j"k l`

func readCompose(t *testing.T, flags ...string) composeProject {
	return readComposeIn(t, checkout.Path(), flags...)
}

func readComposeIn(t *testing.T, dir string, flags ...string) (project composeProject) {
	cmd := composeCommand(t, append(flags, "config")...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, os.Stderr, append(os.Environ(), "NATS_PASSWORD="+awkwardPassword)
	resolved, err := cmd.Output()
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(resolved, &project))
	return project
}

// TestComposeWorlds starts the two worlds here, with the settings that the override gives their containers.
func TestComposeWorlds(t *testing.T) {
	t.Parallel()
	project := readCompose(t, "-f", "docker-compose.yml", "-f", "docker-compose.worlds.yml")
	broker, err := checkout.StartNATS(t.Context(), t.TempDir(), project.Services["nats"].Command...)
	require.NoError(t, err)
	defer broker.Stop()
	var server *stack.Nakama
	var want []listing
	for _, name := range []string{"nakama", "nakama2"} {
		service := project.Services[name]
		require.Contains(t, service.DependsOn, "nats")
		require.Contains(t, service.DependsOn, "migrate")
		var options stack.Options
		for _, flag := range service.Command {
			if setting, is := strings.CutPrefix(flag, "--runtime.env="); is {
				options.Settings = append(options.Settings, strings.NewReplacer("nats:4222", broker.Address, "WORLD=", "WORLD=compose-").Replace(setting))
			}
		}
		server = ownServer(t, options)
		require.Len(t, service.Ports, 2)
		want = append(want, listing{Address: "http://127.0.0.1:" + service.Ports[0].Published})
	}
	lister := newAccount(t, server, "lister")
	eventually(t, "both worlds, at their published ports", func() bool {
		return slices.EqualFunc(listWorlds(t, lister), want, func(a, b listing) bool { return a.Address == b.Address })
	})
}

func TestComposeFile(t *testing.T) {
	project := checkCompose(t, checkout.Path())
	require.Contains(t, strings.Join(project.Services["bots"].Command, " "), "Demo: http://127.0.0.1:"+project.Services["demo"].Ports[0].Published)
}

func TestComposeLeavesTheDemosServerCodeOutIfToldTo(t *testing.T) {
	t.Parallel()
	env := filepath.Join(t.TempDir(), "env")
	for content, want := range map[string]string{"": "DEMO_TOWN=true", "DEMO_TOWN=false\n": "DEMO_TOWN=false"} {
		require.NoError(t, os.WriteFile(env, []byte(content), 0o644))
		require.Contains(t, readCompose(t, "--env-file", env).Services["nakama"].Command, want)
		worlds := readCompose(t, "--env-file", env, "-f", "docker-compose.yml", "-f", "docker-compose.worlds.yml")
		for _, name := range []string{"nakama", "nakama2"} {
			require.Contains(t, worlds.Services[name].Command, "--runtime.env="+want)
		}
	}
}

// checkCompose checks what Plaza's own compose file and a studio's have in common.
func checkCompose(t *testing.T, dir string) composeProject {
	project := readComposeIn(t, dir)
	postgres, migrate, nakama := project.Services["postgres"], project.Services["migrate"], project.Services["nakama"]
	require.Contains(t, postgres.Healthcheck.Test, "pg_isready")
	require.Equal(t, "volume", postgres.Volumes[0].Type)
	require.Equal(t, []string{"migrate", "up"}, migrate.Command[:2])
	require.Equal(t, "service_healthy", migrate.DependsOn["postgres"].Condition)
	require.Equal(t, "service_completed_successfully", nakama.DependsOn["migrate"].Condition)
	require.Equal(t, "service_completed_successfully", migrate.DependsOn["password"].Condition)
	require.Equal(t, "build", nakama.PullPolicy, "an old image would keep old keys")
	require.Equal(t, filepath.Join(dir, "local.yml"), nakama.Volumes[0].Source)
	require.Contains(t, nakama.Command, nakama.Volumes[0].Target)
	for _, volume := range nakama.Volumes {
		require.False(t, strings.HasPrefix("/nakama/data/modules/", volume.Target), "%s would hide the plugin", volume.Target)
	}

	var open []int
	for _, service := range project.Services {
		for _, port := range service.Ports {
			if port.HostIP != "127.0.0.1" {
				open = append(open, port.Target)
			}
		}
		if service.Build.Target != "" {
			require.Contains(t, readFile(t, filepath.Join(dir, "Dockerfile")), " AS "+service.Build.Target+"\n")
		}
	}
	require.Equal(t, []int{7350}, open)
	return project
}

func TestComposeSetsThePasswordOfADatabaseThatExists(t *testing.T) {
	t.Parallel()
	command := readCompose(t).Services["password"].Command
	db, stop, err := stack.StartScratchPostgres(t.Context())
	require.NoError(t, err)
	defer stop()
	run := func(script string, settings ...string) error {
		cmd := exec.CommandContext(t.Context(), command[0], command[1], strings.ReplaceAll(script, "$$", "$"))
		cmd.Env = append(db.Environment(), settings...)
		return cmd.Run()
	}
	const signIn = "psql -h 127.0.0.1 -U postgres -c 'SELECT 1'"
	require.Error(t, run(signIn, "PGPASSWORD="+awkwardPassword))
	require.NoError(t, run(command[2], "POSTGRES_PASSWORD="+awkwardPassword))
	require.NoError(t, run(signIn, "PGPASSWORD="+awkwardPassword))
}

func TestComposeLeavesEachWorldItsConnections(t *testing.T) {
	t.Parallel()
	db, stop, err := stack.StartScratchPostgres(t.Context())
	require.NoError(t, err)
	defer stop()
	// A slow sign-up makes a rush take every connection that it may.
	worlds := []*stack.Nakama{ownServerOn(t, db, stack.Options{}), ownServerOn(t, db, stack.Options{})}
	_, err = db.SQL(t.Context(), `CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.3); RETURN NEW; END';
		CREATE TRIGGER slow BEFORE INSERT ON users FOR EACH ROW EXECUTE FUNCTION slow();`)
	require.NoError(t, err)
	for _, world := range worlds {
		_, errs := atOnce(t, make([]player, 120), func(player) (*bot.Account, error) {
			return clientOf(world).Login(bounded(t), fmt.Sprint("rusher", serial.Add(1)))
		})
		require.NoError(t, errors.Join(errs...))
		defer world.Stop()
	}
}
