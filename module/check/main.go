// Command check says why Nakama would refuse a plugin with "plugin was built with a different version of package", and
// how to mend that. Run it in the plugin's module:
//
//	go run github.com/nakama-plaza/plaza/module/check [-server path/to/nakama] [plugin.so | go.mod | directory]
//
// It compares a built plugin or a module, by default this one, with a server's binary or else with the official release
// that Plaza is built for. It fails if they differ.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"
)

// nakamaVersion is the release that Plaza is built for. "make pin" changes it.
const nakamaVersion = "v3.40.0"

func main() {
	server := flag.String("server", "", "a Nakama binary (default: the official release "+nakamaVersion+")")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 1 {
		log.Fatal("give one plugin, go.mod or directory, after any flag")
	}
	theirs, serverErr := readServer(*server)
	ours, err := readPlugin(cmp.Or(flag.Arg(0), "."))
	if err := errors.Join(serverErr, err); err != nil {
		log.Fatal(err)
	}
	mismatches, shared := compare(ours, theirs)
	if len(mismatches) > 0 {
		log.Fatalf("Nakama will not load this plugin.\n\n%s", strings.Join(mismatches, "\n\n"))
	}
	fmt.Printf("The plugin agrees with the server on the %d modules that they share.\n", shared)
}

// build is what went into a program. goVersion and settings are known only for one that has been built.
type build struct {
	goVersion string
	settings  map[string]string
	// modules has the version of each module path, or where it is replaced from.
	modules map[string]string
	// replaced has the paths of those that are.
	replaced map[string]bool
}

func compare(plugin, server build) (mismatches []string, shared int) {
	if plugin.goVersion != "" && server.goVersion != "" {
		if plugin.goVersion != server.goVersion {
			mismatches = append(mismatches, fmt.Sprintf("The plugin was built by %s, and the server by %s. Build it in the plugin builder's image, or with:\n  GOTOOLCHAIN=%[2]s",
				plugin.goVersion, server.goVersion))
		}
		for _, name := range []string{"GOOS", "GOARCH", "-trimpath", "-race"} {
			if ours, theirs := cmp.Or(plugin.settings[name], "false"), cmp.Or(server.settings[name], "false"); ours != theirs {
				mismatches = append(mismatches, fmt.Sprintf("The plugin was built with %s=%s, and the server was not. Build it with:\n  %[1]s=%[3]s", name, ours, theirs))
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(plugin.modules)) {
		theirs, both := server.modules[path]
		if !both {
			continue
		}
		if shared++; plugin.modules[path] != theirs {
			mend := fmt.Sprintf("go get %s@%s", path, theirs)
			if plugin.replaced[path] {
				mend = fmt.Sprintf("go mod edit -dropreplace=%s && %s", path, mend)
			}
			mismatches = append(mismatches, fmt.Sprintf("%s is %s in the plugin, and %s in the server. Mend it with:\n  %s", path, plugin.modules[path], theirs, mend))
		}
	}
	return mismatches, shared
}
