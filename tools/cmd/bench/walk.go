package main

import (
	"context"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const warmUp = 5 * time.Second

// walk measures bots that walk on an open field. It fails if one is disconnected or corrected, misses a frame, or ends
// with a view that is not the truth.
func walk(ctx context.Context, lab lab) error {
	field := newField(*players)
	server, err := lab.startOn(ctx, "walk", field)
	if err != nil {
		return err
	}
	defer server.Stop()
	defer field.close()
	idle, err := takeSample(field, server)
	if err != nil {
		return err
	}
	if err := stack.Step(fmt.Sprintf("Sending in %d bots", *players), func() error {
		return field.fill(ctx, clientOf(server))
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
	delays := field.delays.String()
	if stopWalking(); err != nil {
		return err
	}
	verdict := field.verify(ctx)
	printReport(idle, first, last, delays, verdict)
	return verdict.failure()
}
