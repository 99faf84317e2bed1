// Command bench measures walking bots on the real server, with Nakama's stock queue sizes. It fails if a bot is
// disconnected or corrected, misses a frame, or ends with a view that is not the truth.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const warmUp = 5 * time.Second

var (
	players = flag.Int("players", 1000, "how many bots walk, from 2 to 10,000")
	length  = flag.Duration("for", 30*time.Second, "how long to measure, up to 10m")
)

func main() {
	flag.Parse()
	stack.Main(bench)
}

func bench(ctx context.Context, checkout stack.Checkout) error {
	if *players < 2 || *players > 10_000 || *length < time.Second || *length > 10*time.Minute {
		return errors.New("-players must be from 2 to 10000, and -for from 1s to 10m")
	}
	if err := checkout.Build(ctx); err != nil {
		return err
	}
	db, stopDatabase, err := stack.StartScratchPostgres(ctx)
	if err != nil {
		return err
	}
	defer stopDatabase()

	field, dir := newField(*players), checkout.Path("build", "bench")
	layoutPath := filepath.Join(dir, "field.json")
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(layoutPath, field.layout(), 0o644)); err != nil {
		return err
	}
	server, err := checkout.StartNakama(ctx, db, stack.Options{Dir: dir, Settings: []string{"PLAZA_LAYOUT=" + layoutPath}})
	if err != nil {
		return err
	}
	defer server.Stop()
	defer field.close()
	return measure(ctx, field, server)
}

func measure(ctx context.Context, field *field, server *stack.Nakama) error {
	ctx, cancel := context.WithTimeout(ctx, *length+5*time.Minute)
	defer cancel()
	idle, err := takeSample(field, server)
	if err != nil {
		return err
	}
	if err := stack.Step(fmt.Sprintf("Sending in %d bots", *players), func() error {
		return field.fill(ctx, bot.Server{Address: server.Address, Key: "defaultkey"})
	}); err != nil {
		return err
	}

	var first, last sample
	stopWalking := field.walk(ctx)
	err = stack.Step(fmt.Sprintf("Walking for %v, after %v to warm up", *length, warmUp), func() (err error) {
		if first, err = sampleAfter(ctx, warmUp, field, server); err == nil {
			field.delays.reset()
			last, err = sampleAfter(ctx, *length, field, server)
		}
		return err
	})
	delays := field.delays.sorted()
	if stopWalking(); err != nil {
		return err
	}
	verdict := field.verify(ctx)
	printReport(idle, first, last, delays, verdict)
	return verdict.failure()
}
