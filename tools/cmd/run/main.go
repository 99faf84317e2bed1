// Command run builds and starts a local server with its own PostgreSQL, and sends in bots. It runs until Ctrl-C.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"go.yaml.in/yaml/v3"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

var (
	port = flag.Int("port", 7350, "the game port; the server also takes the two below and the one above")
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
	config, err := readConfig(checkout.Path("local.yml"))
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

	fmt.Printf(`
Plaza is running. Ctrl-C stops it.

  Console   http://%s  (user %s, password %s)
  Clients   %s  (server key %s)
  Log       %s/nakama.log
  Database  %s

`, server.ConsoleAddress, config.Console.Username, config.Console.Password,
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

func readConfig(path string) (localConfig, error) {
	var config localConfig
	text, err := os.ReadFile(path)
	if err != nil {
		return config, err
	}
	if err := yaml.Unmarshal(text, &config); err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}
