// Package demo builds and serves the browser demo in clients/demo. The plugin has no part in it.
package demo

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// ErrNoNPM means that the demo cannot be built on this machine.
var ErrNoNPM = errors.New(`the demo needs Node.js, and npm was not found: run "apt install npm" or "brew install node"`)

// Build bundles the demo, and returns the directory of its files. It first installs the packages, if it has to.
func Build(ctx context.Context, checkout stack.Checkout) (dir string, err error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return "", ErrNoNPM
	}
	source := checkout.Path("clients", "demo")
	if !newer(source+"/node_modules/.package-lock.json", source+"/package-lock.json") {
		if err := stack.InstallPackages(ctx, source); err != nil {
			return "", err
		}
	}
	if err := stack.NPM(ctx, source, "run", "build"); err != nil {
		return "", err
	}
	return checkout.Path("clients", "demo", "dist"), nil
}

func newer(path, than string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(than)
	return errA == nil && errB == nil && a.ModTime().After(b.ModTime())
}
