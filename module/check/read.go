package main

import (
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
)

func readServer(binary string) (build, error) {
	if binary != "" {
		return readBinary(binary)
	}
	// A release's go.mod has the version of every module in its image.
	goMod, err := goCommand(os.TempDir(), "list", "-m", "-f", "{{.GoMod}}", "github.com/heroiclabs/nakama/v3@"+nakamaVersion)
	if err != nil {
		return build{}, err
	}
	text, err := goCommand(os.TempDir(), "mod", "edit", "-json", goMod)
	var file struct{ Require []debug.Module }
	if err == nil {
		err = json.Unmarshal([]byte(text), &file)
	}
	server := newBuild()
	for _, module := range file.Require {
		server.add(module)
	}
	return server, err
}

func readPlugin(path string) (build, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return build{}, err
	case info.IsDir():
		return readModule(path)
	case info.Name() == "go.mod":
		return readModule(filepath.Dir(path))
	}
	return readBinary(path)
}

func newBuild() build {
	return build{settings: map[string]string{}, modules: map[string]string{}, replaced: map[string]bool{}}
}

func (b build) add(module debug.Module) {
	b.modules[module.Path] = module.Version
	if other := module.Replace; other != nil {
		if b.modules[module.Path], b.replaced[module.Path] = other.Version, true; other.Path != module.Path {
			b.modules[module.Path] = strings.TrimSpace(other.Path + " " + other.Version)
		}
	}
}

func readBinary(path string) (build, error) {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return build{}, err
	}
	b := newBuild()
	b.goVersion = info.GoVersion
	for _, module := range info.Deps {
		b.add(*module)
	}
	for _, setting := range info.Settings {
		b.settings[setting.Key] = setting.Value
	}
	return b, nil
}

// readModule leaves out what only the module's tests import, since that is not in the plugin.
func readModule(dir string) (build, error) {
	text, err := goCommand(dir, "list", "-deps", "-json=Module", "./...")
	b := newBuild()
	for packages := json.NewDecoder(strings.NewReader(text)); err == nil && packages.More(); {
		var listed struct{ Module debug.Module }
		if err = packages.Decode(&listed); listed.Module.Version != "" {
			b.add(listed.Module)
		}
	}
	if err == nil && len(b.modules) == 0 {
		err = fmt.Errorf("%s has no Go code that imports another module", dir)
	}
	return b, err
}

func goCommand(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(output)), nil
}
