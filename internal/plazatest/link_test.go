package plazatest_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestThePluginLinksNoTestSupport(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../../module/plugin").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, packages)
	}
	// The package plazatest needs no check of its own, since it imports this one.
	if strings.Contains(string(packages), "/internal/nakamatest") {
		t.Error("the plugin imports internal/nakamatest")
	}
}
