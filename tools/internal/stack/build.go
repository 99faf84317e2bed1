package stack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// NakamaModule is the server's module path.
const NakamaModule = "github.com/heroiclabs/nakama/v3"

// Checkout is the root directory of a clone.
type Checkout string

// FindCheckout looks for the clone that holds the working directory.
func FindCheckout() (Checkout, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "tools", "server", "go.mod")); err == nil {
			return Checkout(dir), nil
		}
	}
	return "", errors.New("run this from inside a clone of Plaza")
}

// Path joins a path onto the root.
func (c Checkout) Path(elements ...string) string {
	return filepath.Join(append([]string{string(c)}, elements...)...)
}

// Race has the server and its plugins built with the race detector. Set it before anything is built or started.
var Race bool

// Built joins a path onto build/. With Race that is build/race, so that nobody measures or ships those binaries.
func (c Checkout) Built(elements ...string) string {
	dir := c.Path("build")
	if Race {
		dir = filepath.Join(dir, "race")
	}
	return filepath.Join(append([]string{dir}, elements...)...)
}

// Build leaves the server at build/nakama and the plugin at build/modules/plaza.so.
func (c Checkout) Build(ctx context.Context) error {
	compiler, err := Go(ctx, c.Path(), "env", "CC")
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(strings.Fields(compiler)[0]); err != nil {
		return fmt.Errorf("a Go plugin needs a C compiler, and %s was not found: "+
			"run \"apt install build-essential\" or \"xcode-select --install\"", compiler)
	}
	if err := Step("Building Nakama (a few minutes, the first time)", func() error { return c.buildServer(ctx) }); err != nil {
		return err
	}
	return Step("Building the plugin", func() error {
		return c.BuildPlugin(ctx, c.Path("module", "plugin"), c.Built("modules", "plaza.so"))
	})
}

func (c Checkout) buildServer(ctx context.Context) error {
	dir := c.Path("tools", "server")
	version, err := Go(ctx, dir, "list", "-m", "-f", "{{.Version}}", NakamaModule)
	if err != nil {
		return err
	}
	_, err = Go(ctx, dir, buildArgs("-o", c.Built("nakama"), "-ldflags", "-X main.version="+strings.TrimPrefix(version, "v"), NakamaModule)...)
	return err
}

// BuildPlugin builds the main package in dir with the flags that the server was built with, and checks that the server
// can load it.
func (c Checkout) BuildPlugin(ctx context.Context, dir, output string) error {
	_, err := Go(ctx, dir, buildArgs("-buildmode=plugin", "-o", output, ".")...)
	if err == nil {
		_, err = Go(ctx, c.Path(), "run", "./module/check", "-server", c.Built("nakama"), output)
	}
	return err
}

// buildArgs starts with the flags that server and plugin must share.
func buildArgs(args ...string) []string {
	shared := []string{"build", "-trimpath"}
	if Race {
		// Under the detector, hashing the console's password takes most of a minute.
		shared = append(shared, "-race", "-gcflags=golang.org/x/crypto/blowfish=-race=false")
	}
	return append(shared, args...)
}

// Go runs the go command in dir and returns what it printed.
func Go(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	// A workspace above the clone would choose other versions of the modules that server and plugin share.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1", "GOWORK=off")
	cmd.SysProcAttr = ownGroup(nil)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return output(cmd)
}

// output runs cmd to its end. An error includes what the command wrote to stderr.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}
