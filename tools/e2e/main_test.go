package e2e

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

var (
	checkout stack.Checkout
	database *stack.Postgres
)

func TestMain(m *testing.M) {
	stop, err := setUp(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer stop()
	m.Run()
}

func setUp(ctx context.Context) (stop func(), err error) {
	if checkout, err = stack.FindCheckout(); err != nil {
		return nil, err
	}
	if err := checkout.Build(ctx); err != nil {
		return nil, err
	}
	database, stop, err = stack.StartScratchPostgres(ctx)
	return stop, err
}
