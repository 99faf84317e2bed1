package e2e

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/internal/demo"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// buildPatience bounds a wait that has a build in it.
const buildPatience = 5 * time.Minute

// TestAProjectOfYourOwn does what docs/project.md says, with Plaza from a git URL. It is not parallel, because its builds would
// starve the other tests.
func TestAProjectOfYourOwn(t *testing.T) {
	repository, commit := commitCheckout(t)
	env := []string{
		"GOPRIVATE=" + plazaModule, "GONOPROXY=" + plazaModule, "GONOSUMDB=" + plazaModule, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + plazaModule,
	}
	// Not t.TempDir, which is closed to the user that PostgreSQL runs as.
	home, err := os.MkdirTemp("", "plaza-project-")
	require.NoError(t, err)
	defer os.RemoveAll(home)
	require.NoError(t, os.Chmod(home, 0o755))
	create := func(t *testing.T, engine string) string {
		runIn(t, home, env, "go", "run", "-trimpath", plazaModule+"/module/new@"+commit, "-client", engine, "My "+engine)
		return filepath.Join(home, "My "+engine)
	}

	dir := create(t, "web")
	require.NotContains(t, readFile(t, filepath.Join(dir, "go.mod")), "replace")
	goLine, pins := readGoMod(t, filepath.Join(dir, "go.mod"))
	ownLine, _ := readGoMod(t, checkout.Path("go.mod"))
	require.Equal(t, ownLine, goLine)
	require.Contains(t, pins[plazaModule], commit[:12])
	require.Regexp(t, `ok\s+example.com/my-web/treasure`, runIn(t, dir, env, "make", "test"))
	require.Len(t, checkCompose(t, dir).Services, 4, "no demo and no bots")
	require.Contains(t, readComposeIn(t, dir, "-f", "docker-compose.yml", "-f", "docker-compose.worlds.yml").Services, "nakama2")
	require.NotContains(t, readFile(t, filepath.Join(dir, "docker-compose.yml"))+readFile(t, filepath.Join(dir, "docker-compose.worlds.yml")), "DEMO")

	writeScripts(t, filepath.Join(dir, "modules"))
	require.True(t, t.Run("make run", func(t *testing.T) { followSaves(t, dir, env) }))
	plugin := filepath.Join(dir, "build", "modules", "game.so")
	if _, err := os.Stat(plugin); err != nil && os.Getenv("CI") == "" {
		t.Skip("Skipped the rest, which needs the plugin that make run builds.")
	}
	t.Run("the images have the modules", func(t *testing.T) {
		for _, dockerfile := range []string{checkout.Path("Dockerfile"), filepath.Join(dir, "Dockerfile")} {
			requireScripts(connect(t, serverAsInImage(t, dockerfile, dir, plugin), "ada"))
		}
	})
	t.Run("godot", func(t *testing.T) {
		playGodotProject(t, create(t, "godot"), serverAsInImage(t, filepath.Join(dir, "Dockerfile"), dir, plugin))
	})
	t.Run("unity", func(t *testing.T) {
		typescriptNeeds(t, "dotnet")
		client := filepath.Join(create(t, "unity"), "client")
		// As one of the kit's samples, the scripts are compiled against it, as far as that goes without Unity.
		kit := filepath.Join(client, "Packages", unityPackage)
		require.NoError(t, os.CopyFS(filepath.Join(kit, "Samples~", "Project"), os.DirFS(filepath.Join(client, "Assets"))))
		require.NoError(t, os.MkdirAll(filepath.Join(kit, "Tests~", "Manual"), 0o755)) // It also reads the manual's samples, which no package has.
		buildUnityRunner(t)
		runIn(t, client, nil, "dotnet", checkout.Path("clients", "unity", "Tests~", "Runner", "bin", "Runner.dll"), "test", kit, "EngineCodeTests")
	})
}

// followSaves runs a project and edits it, with its page open in a browser.
func followSaves(t *testing.T, dir string, env []string) {
	typescriptNeeds(t, "npm")
	browser := typescriptNeeds(t, cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	_, err := demo.Build(t.Context(), checkout) // It installs what drives the browser.
	require.NoError(t, err)
	port, err := stack.ClaimPort()
	require.NoError(t, err)
	server := &stack.Nakama{Address: fmt.Sprint("127.0.0.1:", port)}
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer output.Close()
	run := exec.Command("make", "run", fmt.Sprint("PORT=", port))
	run.Dir, run.Env, run.Stdout, run.Stderr, run.SysProcAttr = dir, append(os.Environ(), env...), output, output, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, run.Start())
	defer func() {
		require.NoError(t, syscall.Kill(-run.Process.Pid, syscall.SIGINT))
		_ = run.Wait() // make ends by the signal.
		t.Log(readFile(t, output.Name()))
		require.NoError(t, stack.CheckPorts(port))
	}()
	var seen int
	// await returns what has been printed up to a text, since the last that was awaited.
	await := func(text string) (before string) {
		t.Helper()
		awaitBuild(t, text, func() (found bool) {
			before, _, found = strings.Cut(readFile(t, output.Name())[seen:], text)
			require.NotRegexp(t, `make\S*: \*\*\*`, before)
			return found
		})
		seen += len(before) + len(text)
		return before
	}
	page := fmt.Sprint("http://127.0.0.1:", port+2)
	require.Contains(t, await("reloads the level"), page)
	runIn(t, filepath.Join(dir, "client"), nil, "npm", "run", "check")

	game := filepath.Join(dir, "treasure", "treasure.go")
	ada := enter(t, server, "ada", "")
	edit(t, game, `" found the treasure!"`, "gold")
	await("undefined: gold")
	ada.sync()
	edit(t, filepath.Join(dir, "treasure", "messages.go"), "type Field struct {", "type Field struct {\nDepth int")
	await("undefined: gold")

	ctx, cancel := context.WithTimeout(t.Context(), 2*buildPatience)
	defer cancel()
	play := exec.CommandContext(ctx, "node", "testdata/project/play.mjs", page, browser, checkout.Path("clients", "demo"))
	play.Cancel = func() error { return play.Process.Signal(os.Interrupt) } // So it closes the browser.
	said, err := play.StdoutPipe()
	require.NoError(t, err)
	play.Stderr = play.Stdout
	require.NoError(t, play.Start())
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if t.Log(lines.Text()); lines.Text() == "please save a change" {
			edit(t, game, "+ gold", `+ " found the gold!"`)
			await("The server is up again")
		}
	}
	require.NoError(t, play.Wait())
	require.Contains(t, readFile(t, filepath.Join(dir, "client", "src", "messages", "treasure.ts")), "depth")

	t.Log("A module that keeps the server from starting is named, and the last good build runs meanwhile.")
	script := filepath.Join(dir, "modules", "hello.lua")
	edit(t, script, "local nk", "this is no Lua")
	require.Contains(t, await("The last good build is running again"), "Not started: Failed initializing runtime modules: modules/hello.lua line:2")
	requireScripts(connect(t, server, "ben"))
	edit(t, script, "this is no Lua", "local nk")
	await("The server is up again")
}

// serverAsInImage follows the COPY lines of a Dockerfile's last stage, and starts a server on what they put where.
func serverAsInImage(t *testing.T, dockerfile, buildContext, plugin string) *stack.Nakama {
	_, stage, _ := strings.Cut(readFile(t, dockerfile), " AS server\n")
	image := t.TempDir()
	for _, line := range regexp.MustCompile(`(?m)^COPY (--from=\S+ )?(\S+) (\S+)$`).FindAllStringSubmatch(stage, -1) {
		source, target := filepath.Join(buildContext, line[2]), filepath.Join(image, line[3])
		require.NoError(t, os.MkdirAll(filepath.Dir(target), 0o755))
		if line[1] != "" {
			source = plugin
		}
		runIn(t, image, nil, "cp", "-R", source, target)
	}
	return ownServer(t, stack.Options{
		Modules: filepath.Join(image, "nakama", "data", "modules"), Settings: []string{"PLAZA_LAYOUT=" + filepath.Join(buildContext, "levels", "layout.json")},
	})
}

// playGodotProject has the editor import the project, with the tests' stand-in in the place of the SDK, and then plays a round.
func playGodotProject(t *testing.T, dir string, server *stack.Nakama) {
	editor := typescriptNeeds(t, cmp.Or(os.Getenv("GODOT_EDITOR"), os.Getenv("GODOT"), "godot"))
	client, files, home := filepath.Join(dir, "client"), t.TempDir(), t.TempDir()
	sdk := filepath.Join(files, "addons", "com.heroiclabs.nakama")
	require.NoError(t, errors.Join(
		os.CopyFS(sdk, os.DirFS(checkout.Path("clients", "godot", "tests", "stand_in"))), os.Rename(filepath.Join(sdk, "nakama.gd"), filepath.Join(sdk, "Nakama.gd")),
		os.CopyFS(client, os.DirFS("testdata/project")),
	))
	repository, commit := commitFiles(t, files)
	for range 2 { // The second replaces the first.
		runIn(t, dir, []string{"GIT_ALLOW_PROTOCOL=file"}, "make", "sdk", "SDK_URL=file://"+repository, "SDK_COMMIT="+commit)
	}
	env := []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_DATA_HOME=" + home, "XDG_CACHE_HOME=" + home}
	output := runBriefly(t, client, env, editor, "--headless", "--import")
	output += runBriefly(t, client, env, editor, "--headless", "--max-fps", "30", "play.tscn", "--", fmt.Sprint(typescriptPort(t, server)))
	require.NotRegexp(t, `SCRIPT ERROR|Parse Error|Failed (to load|loading)|Unable to load addon|invalid UID`, output)
	require.Regexp(t, `Guest\d+ found the gold!\nThe shed is at \(-7.0, 1.0, -5.0\)`, output)
}

// writeScripts writes the Lua module of the manual, and one in JavaScript.
func writeScripts(t *testing.T, dir string) {
	page := readFile(t, checkout.Path("docs", "project.md"))
	for name, language := range map[string]string{"hello.lua": "lua", "index.js": "js"} {
		code := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(code[1]), 0o644))
	}
}

func requireScripts(p player) {
	for id, want := range map[string]string{"hello_lua": "Lua", "hello_js": "JavaScript"} {
		var reply struct{ From string }
		require.NoError(p.t, p.RPC(bounded(p.t), id, nil, &reply))
		require.Equal(p.t, want, reply.From)
	}
}

// edit saves a file as editors do, with a new one in place of the old.
func edit(t *testing.T, path, old, replacement string) {
	text := readFile(t, path)
	require.Contains(t, text, old)
	require.NoError(t, errors.Join(os.WriteFile(path+"~", []byte(strings.Replace(text, old, replacement, 1)), 0o644), os.Rename(path+"~", path)))
}

func awaitBuild(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(buildPatience); !holds(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), what)
	}
}
