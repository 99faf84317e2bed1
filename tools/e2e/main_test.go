package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

var (
	checkout stack.Checkout
	database *stack.Postgres
	// stock runs plaza.so with no settings. studio runs the plugin in ./studio with testdata/layout.json.
	stock, studio *stack.Nakama
)

func TestMain(m *testing.M) {
	flag.BoolVar(&stack.Race, "race-server", false, "run the servers under the race detector, and fail if it reports Plaza")
	flag.Parse()
	if err := run(context.Background(), m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func studioOptions(dir string, settings ...string) stack.Options {
	return stack.Options{
		Dir: dir, Modules: checkout.Built("e2e-modules"),
		Settings: append([]string{"PLAZA_LAYOUT=tools/e2e/testdata/layout.json", "PLAZA_CONNECT_GRACE=4", "PLAZA_REJOIN_GRACE=4s",
			"PLAZA_OFFLINE_GRACE=3s"}, settings...),
	}
}

func run(ctx context.Context, m *testing.M) (err error) {
	if checkout, err = stack.FindCheckout(); err != nil {
		return err
	}
	if err := errors.Join(checkout.Build(ctx), checkout.BuildNATS(ctx)); err != nil {
		return err
	}
	if err := checkout.BuildPlugin(ctx, "studio", checkout.Built("e2e-modules", "studio.so")); err != nil {
		return err
	}
	if stack.Race {
		reports := checkout.Built("reports")
		if err := collectRaces(reports); err != nil {
			return err
		}
		// This runs after the servers have stopped, so it covers their shutdown too.
		defer func() { err = errors.Join(err, judgeRaces(reports)) }()
	}
	var stopDatabase func()
	// The servers of all tests share this one.
	if database, stopDatabase, err = stack.StartScratchPostgres(ctx, stack.ConnectionsFor(12)); err != nil {
		return err
	}
	defer stopDatabase()
	logs := checkout.Built("e2e-logs")
	if stock, err = checkout.StartNakama(ctx, database, stack.Options{Dir: filepath.Join(logs, "stock")}); err != nil {
		return err
	}
	defer stock.Stop()
	if studio, err = checkout.StartNakama(ctx, database, studioOptions(filepath.Join(logs, "studio"), "PLAZA_WORLD=oak")); err != nil {
		return err
	}
	defer studio.Stop()
	if m.Run() != 0 {
		fmt.Fprintln(os.Stderr, "The shared servers' logs are in", logs)
	}
	return nil
}
