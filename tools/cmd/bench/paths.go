package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nakama-plaza/plaza/tools/internal/field"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// stint is one spell of one way of walking. Inputs are for each bot, each second.
type stint struct{ cores, inputs, inView, moving float64 }

// paths has one crowd on one server walk straight and by paths in turn.
func paths(ctx context.Context, lab lab) error {
	meshPath, title := *mesh, *mesh
	if meshPath == "" {
		meshPath, title = lab.checkout.Path("build", "bench", "town.obj"), "a generated town"
		if err := os.WriteFile(meshPath, field.TownMesh(), 0o644); err != nil {
			return err
		}
	}
	f, layoutPath := field.New(*players), lab.checkout.Path("build", "bench", "mesh.json")
	rambles, err := f.OnMesh(meshPath, layoutPath)
	if err != nil {
		return err
	}
	server, err := lab.start(ctx, "paths", stack.Options{Settings: []string{"PLAZA_LAYOUT=" + layoutPath}})
	if err != nil {
		return err
	}
	defer server.Stop()
	defer f.Close()
	if err := stack.Step("Connecting the bots", func() error { return f.Fill(ctx, f.OnPlaza(clientOf(server), "walker")) }); err != nil {
		return err
	}

	names, stints := [2]string{"Straight", "By paths"}, [2][]stint{}
	var ratios []float64
	for repeat := range *repeats {
		// Each goes first in turn, so that a drift of the machine or of the crowd favours neither.
		for _, way := range [2]int{repeat % 2, 1 - repeat%2} {
			if err := stack.Step(names[way], func() error {
				s, err := walkFor(ctx, f, rambles, way == 1, server)
				stints[way] = append(stints[way], s)
				return err
			}); err != nil {
				return err
			}
		}
		ratios = append(ratios, stints[1][repeat].cores/stints[0][repeat].cores)
	}

	row, done := table(fmt.Sprintf("%d bots on %s", *players, title))
	defer done()
	row("", "Server cores\tInputs a second\tIn view\tShare that moves")
	for way, name := range names {
		of := func(figure func(stint) float64) string {
			var values []float64
			for _, s := range stints[way] {
				values = append(values, figure(s))
			}
			return spread("%.2f", values)
		}
		row(name, "%s\t%s\t%s\t%s", of(func(s stint) float64 { return s.cores }), of(func(s stint) float64 { return s.inputs }),
			of(func(s stint) float64 { return s.inView }), of(func(s stint) float64 { return s.moving }))
	}
	row("CPU by paths against straight", "%s\tgoal: at most 1.25", spread("%.2f", ratios))
	return nil
}

// walkFor fails if a bot is corrected, misses a frame or is denied a path, or if the crowd mostly stands.
func walkFor(ctx context.Context, f *field.Field, rambles *field.Rambles, byPaths bool, server *stack.Nakama) (s stint, _ error) {
	stop := rambles.Start(ctx, byPaths)
	time.Sleep(warmUp)
	before, began := f.Totals(), time.Now()
	cores, err := coresDuring(func() { time.Sleep(*length) }, server.PID())
	s.cores, s.inputs = cores[0], float64(f.Totals().MessagesOut-before.MessagesOut)/time.Since(began).Seconds()/float64(len(f.Walkers))
	if s.inView, s.moving = rambles.Sight(); s.moving < 0.5 {
		err = errors.Join(err, fmt.Errorf("only %.0f%% of the bots in view were walking", 100*s.moving))
	}
	return s, errors.Join(err, stop())
}
