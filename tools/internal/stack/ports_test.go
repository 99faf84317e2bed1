package stack

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// claimMany claims so many ports that chance alone would repeat one.
func claimMany(t *testing.T) (ports []string) {
	for range 150 {
		port, err := ClaimPort()
		require.NoError(t, err)
		ports = append(ports, fmt.Sprint(port))
	}
	return ports
}

func TestAPortThatNothingListensOnYetIsNotGivenTwice(t *testing.T) {
	const childVariable = "PLAZA_TEST_CLAIMING_CHILD"
	ports := claimMany(t)
	if os.Getenv(childVariable) != "" {
		fmt.Println(strings.Join(ports, " "))
		return
	}
	runtime.GC() // It would close a claim that nothing refers to.
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), childVariable+"=1")
	output, err := child.Output()
	require.NoError(t, err, "%s", output)
	line, _, _ := strings.Cut(string(output), "\n")
	ports = append(ports, strings.Fields(line)...)

	require.Len(t, ports, 300)
	given := map[string]bool{}
	for _, port := range ports {
		require.False(t, given[port], "port %s is given twice", port)
		given[port] = true
	}
}

func TestABlockWithAListenerInItIsPassedOver(t *testing.T) {
	port, err := ClaimPort()
	require.NoError(t, err)
	require.True(t, unused(port))
	secondConsole, err := net.Listen("tcp", address(port+11))
	require.NoError(t, err)
	defer secondConsole.Close()
	require.False(t, unused(port))
}
