package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

var gridResult = regexp.MustCompile(`(?m)^BenchmarkTick/(\d+).* ([\d.]+) ns/entity.* (\d+) allocs/op`)

// grid runs the interest grid's own benchmark, which needs no server. Each run times all sizes, the smallest first.
func grid(ctx context.Context, lab lab) error {
	type timings struct{ nanoseconds, ratios, allocations []float64 }
	var sizes []string
	bySize := map[string]*timings{}
	for repeat := range *repeats {
		var output string
		if err := stack.Step(fmt.Sprintf("Run %d of %d: the grid alone", repeat+1, *repeats), func() (err error) {
			output, err = stack.Go(ctx, lab.checkout.Path(), "test", "-run", "^$", "-bench", "Tick", "-benchtime", "4s", "./streams/interest")
			return err
		}); err != nil {
			return err
		}
		for _, found := range gridResult.FindAllStringSubmatch(output, -1) {
			if bySize[found[1]] == nil {
				bySize[found[1]], sizes = &timings{}, append(sizes, found[1])
			}
			nanoseconds, _ := strconv.ParseFloat(found[2], 64) // Both are digits.
			allocations, _ := strconv.ParseFloat(found[3], 64)
			t := bySize[found[1]]
			t.nanoseconds, t.allocations = append(t.nanoseconds, nanoseconds), append(t.allocations, allocations)
			t.ratios = append(t.ratios, nanoseconds/bySize[sizes[0]].nanoseconds[repeat])
		}
	}
	row, done := table(fmt.Sprintf("The grid alone: medians of %d runs, with the least and the most", *repeats))
	defer done()
	row("Entities", "ns for each\tAgainst the fewest\tAllocations in a tick")
	for _, size := range sizes {
		t := bySize[size]
		row(size, "%s\t%s\t%s", spread("%.0f", t.nanoseconds), spread("%.2f", t.ratios), spread("%.0f", t.allocations))
	}
	return nil
}
