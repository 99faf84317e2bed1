// Command run builds and starts a local server with its own PostgreSQL, and sends in bots. It runs until Ctrl-C.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/crowd"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

var (
	port   = flag.Int("port", 7350, "the game port; the server also takes the two below and the one above, and the demo the next")
	bots   = flag.Int("bots", 36, "how many bots stroll and play")
	plugin = flag.String("plugin", "", "the directory of a studio's plugin, to load in place of plaza.so")
	worlds = flag.Int("worlds", 1, "how many worlds to run, each ten ports above the last")
	data   = flag.String("data", "", "where to keep the database and logs (default .plaza)")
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
	if *worlds < 1 || *worlds > maxWorlds {
		return fmt.Errorf("WORLDS is %d, and must be from 1 to %d", *worlds, maxWorlds)
	}
	for i := range *worlds {
		if err := stack.CheckPorts(portOf(i)); err != nil {
			return fmt.Errorf("%w\nStop what holds it, or choose other ports: make run PORT=%d", err, *port+100)
		}
	}
	if err := checkout.Build(ctx); err != nil {
		return err
	}
	if *plugin != "" {
		if err := stack.Step("Building "+*plugin, func() error { return checkout.BuildPlugin(ctx, *plugin, filepath.Join(modules(checkout), "studio.so")) }); err != nil {
			return err
		}
	}
	serverDir, clusterDir := checkout.Path(".plaza"), checkout.ClusterDir()
	if *data != "" {
		serverDir, clusterDir = *data, *data+"/postgres"
	}

	var db *stack.Postgres
	if err := stack.Step("Starting PostgreSQL", func() (err error) {
		db, err = stack.StartPostgres(ctx, clusterDir, stack.ConnectionsFor(*worlds))
		return err
	}); err != nil {
		return err
	}

	running := &group{exited: make(chan error, 1)}
	defer running.stop()
	running.add(db.Process)
	servers, err := startWorlds(ctx, checkout, db, serverDir, running)
	if err != nil {
		return err
	}
	plan, err := config.layout()
	if err != nil {
		return err
	}
	defer sendBots(ctx, config, plan, servers)()
	demoAddress := serveDemo(ctx, checkout, plan, config.Socket.ServerKey)

	fmt.Printf("\nPlaza is running, with %d bots. Ctrl-C stops it.\n\n  Demo      %s\n", *bots, demoAddress)
	for i, server := range servers {
		if len(servers) > 1 {
			fmt.Printf("\n  World     %s", worldName(i))
		}
		fmt.Printf("\n  Console   http://%s  (user %s, password %s)\n  Clients   %s  (server key %s)\n  Log       %s\n",
			server.ConsoleAddress, config.Console.Username, config.Console.Password, server.Address, config.Socket.ServerKey, server.LogPath)
	}
	fmt.Printf("\n  Database  %s\n\n", clusterDir)
	select {
	case <-ctx.Done():
		fmt.Println("\nStopping.")
		return nil
	case err := <-running.exited:
		return err
	}
}

// modules returns the directory of the plugin to load.
func modules(checkout stack.Checkout) string {
	if *plugin != "" {
		return checkout.Path("build", "studio-modules")
	}
	return checkout.Path("build", "modules")
}

// sendBots shares the bots out among the worlds.
func sendBots(ctx context.Context, config localConfig, plan *layout.Layout, servers []*stack.Nakama) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for i, server := range servers {
		first, next := *bots*i/len(servers), *bots*(i+1)/len(servers)
		running.Go(func() {
			crowd.Run(ctx, bot.Server{Address: server.Address, Key: config.Socket.ServerKey}, plan, first, next-first,
				func(err error) { fmt.Fprintln(os.Stderr, "Bot", err) })
		})
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func (c localConfig) layout() (*layout.Layout, error) {
	var path string
	for _, setting := range c.Runtime.Env {
		if name, value, _ := strings.Cut(setting, "="); strings.TrimSpace(name) == "PLAZA_LAYOUT" {
			path = strings.Trim(value, ` "'`)
		}
	}
	return layout.Load(path, nil)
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
