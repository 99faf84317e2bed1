package main

import (
	"context"
	"fmt"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// grid runs the interest grid's own benchmark, which needs no server.
func grid(ctx context.Context, lab lab) error {
	var output string
	err := stack.Step("Timing the grid alone", func() (err error) {
		output, err = stack.Go(ctx, lab.checkout.Path(), "test", "-run", "^$", "-bench", "Tick", "-benchtime", "2s", "-count", fmt.Sprint(*repeats), "./streams/interest")
		return err
	})
	fmt.Printf("\n%s\n\n", output)
	return err
}
