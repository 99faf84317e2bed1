package relay

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

func TestSecretsAreKeptOutOfTheLog(t *testing.T) {
	hide, err := secretHider("nats://plaza:s3cret@one:4222, t0ken@two")
	if got := hide("nats://plaza:s3cret@one s3cret t0ken"); err != nil || got != "nats://***@one *** ***" {
		t.Fatal(got, err)
	}
	if _, err := (NATS{URL: "nats://plaza:12/s3cret@one"}).Dial(nil); err == nil || strings.Contains(err.Error(), "s3cret") {
		t.Fatal(err)
	}
}

// TestALinkThatTheClientGivesUpIsLoggedAndMadeAgain has the real client, and speaks NATS's side itself.
func TestALinkThatTheClientGivesUpIsLoggedAndMadeAgain(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	deadline := time.Now().Add(time.Minute)
	_ = listener.SetDeadline(deadline)
	// serve returns what a client has sent, up to its first message to all worlds.
	serve := func() (conn net.Conn, said string) {
		if conn, err = listener.Accept(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		_ = conn.SetDeadline(deadline)
		_, _ = io.WriteString(conn, "INFO {\"proto\": 1, \"max_payload\": 65536}\r\n")
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if said += lines.Text() + "\n"; lines.Text() == "PING" {
				_, _ = io.WriteString(conn, "PONG\r\n")
			} else if strings.HasPrefix(lines.Text(), "PUB plaza.all") {
				break
			}
		}
		return conn, said
	}

	log := &nakamatest.Log{}
	broker := NATS{URL: listener.Addr().String(), User: "plaza", Password: "a/b?c#d,e%f@", Log: log}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		if r, err := New(Config{World: "oak", Prefix: "plaza", Dial: broker.Dial, Log: log}); err != nil {
			t.Error(err)
		} else {
			r.Run(ctx)
		}
	})
	first, _ := serve()
	_, _ = io.WriteString(first, "-ERR 'Maximum Payload Violation'\r\n")
	_, said := serve()
	if strings.Count(said, "SUB plaza.") != 2 || !strings.Contains(said, `"pass":"a/b?c#d,e%f@"`) {
		t.Fatal(said)
	}
	for log.Lines("Maximum Payload Violation") == nil {
		if time.Sleep(10 * time.Millisecond); time.Now().After(deadline) {
			t.Fatal(log.Lines(""))
		}
	}
}
