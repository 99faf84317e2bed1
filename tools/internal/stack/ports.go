package stack

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

const loopback = "127.0.0.1"

// CheckPorts names the first port that is taken among the four that a server with this game port listens on.
func CheckPorts(gamePort int) error {
	for i, use := range []string{"the console's gRPC API", "the gRPC API", "game clients", "the console"} {
		port := gamePort - 2 + i
		listener, err := net.Listen("tcp", address(port))
		if err != nil {
			return fmt.Errorf("port %d, which Nakama needs for %s, is taken: %w", port, use, err)
		}
		if err := listener.Close(); err != nil {
			return err
		}
	}
	return nil
}

// FreePort returns a game port whose neighbours are free too. It stays below the range that the system gives to
// outgoing connections, which could take a port between this check and its use.
func FreePort() (int, error) {
	for range 100 {
		if port := 20000 + 4*rand.IntN(3000); CheckPorts(port) == nil {
			return port, nil
		}
	}
	return 0, errors.New("found no free ports from 20000 to 32000")
}

func address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }
