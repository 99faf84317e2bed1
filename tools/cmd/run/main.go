// Command run builds and starts a local server with its own PostgreSQL, and sends in bots. It runs until Ctrl-C.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/crowd"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

var (
	port = flag.Int("port", 7350, "the game port; the server also takes the two below and the one above")
	bots = flag.Int("bots", 36, "how many bots stroll and play")
	data = flag.String("data", "", "where to keep the database and logs (default .plaza)")
)

// localConfig is the part of local.yml that the runner needs.
type localConfig struct {
	Console struct{ Username, Password string }
	Socket  struct {
		ServerKey string `yaml:"server_key"`
	}
	Runtime struct{ Env []string }
}

func main() {
	flag.Parse()
	stack.Main(run)
}

func run(ctx context.Context, checkout stack.Checkout) error {
	// Paths in local.yml are relative to the clone, for the bots as for the server.
	if err := os.Chdir(checkout.Path()); err != nil {
		return err
	}
	config, err := readConfig("local.yml")
	if err != nil {
		return err
	}
	if err := stack.CheckPorts(*port); err != nil {
		return fmt.Errorf("%w\nStop what holds it, or choose other ports: make run PORT=%d", err, *port+100)
	}
	if err := checkout.Build(ctx); err != nil {
		return err
	}
	serverDir, clusterDir := checkout.Path(".plaza"), checkout.ClusterDir()
	if *data != "" {
		serverDir, clusterDir = *data, *data+"/postgres"
	}

	var db *stack.Postgres
	if err := stack.Step("Starting PostgreSQL", func() (err error) {
		db, err = stack.StartPostgres(ctx, clusterDir)
		return err
	}); err != nil {
		return err
	}
	defer db.Stop()

	var server *stack.Nakama
	if err := stack.Step("Migrating and starting Nakama", func() (err error) {
		server, err = checkout.StartNakama(ctx, db, stack.Options{Dir: serverDir, Port: *port})
		return err
	}); err != nil {
		return err
	}
	defer server.Stop()

	stopBots, err := sendBots(ctx, config, server)
	if err != nil {
		return err
	}
	defer stopBots()

	fmt.Printf(`
Plaza is running, with %d bots. Ctrl-C stops it.

  Console   http://%s  (user %s, password %s)
  Clients   %s  (server key %s)
  Log       %s/nakama.log
  Database  %s

`, *bots, server.ConsoleAddress, config.Console.Username, config.Console.Password,
		server.Address, config.Socket.ServerKey, serverDir, clusterDir)

	select {
	case <-ctx.Done():
		fmt.Println("\nStopping.")
		return nil
	case <-server.Exited():
		return server.ExitError()
	case <-db.Exited():
		return db.ExitError()
	}
}

func sendBots(ctx context.Context, config localConfig, server *stack.Nakama) (stop func(), err error) {
	var layoutPath string
	for _, setting := range config.Runtime.Env {
		if name, value, _ := strings.Cut(setting, "="); strings.TrimSpace(name) == "PLAZA_LAYOUT" {
			layoutPath = strings.Trim(value, ` "'`)
		}
	}
	plan, err := layout.Load(layoutPath, nil)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		crowd.Run(ctx, bot.Server{Address: server.Address, Key: config.Socket.ServerKey}, plan, *bots,
			func(err error) { fmt.Fprintln(os.Stderr, "Bot", err) })
	})
	return func() {
		cancel()
		running.Wait()
	}, nil
}

func readConfig(path string) (localConfig, error) {
	var config localConfig
	config.Console.Username, config.Console.Password, config.Socket.ServerKey = "admin", "password", "defaultkey" // Nakama's own
	text, err := os.ReadFile(path)
	if err != nil {
		return config, err
	}
	if err := yaml.Unmarshal(text, &config); err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}
