package interest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

type discard struct{ bytes int }

func (*discard) Subscribe(ViewerID, uint32)         {}
func (*discard) Unsubscribe(ViewerID, uint32)       {}
func (d *discard) Broadcast(_ uint32, frame []byte) { d.bytes += len(frame) }
func (d *discard) Send(_ []ViewerID, frame []byte)  { d.bytes += len(frame) }

// stroll returns a tick of a grid whose players, seven to a cell, all watch and turn once a second.
func stroll(players int, sink Sink) (tick func()) {
	grid, random := must(New(Config{}, sink)), rand.New(rand.NewPCG(1, 2))
	side := int32(math.Sqrt(float64(players)/7) * defaultCellSize)
	motions := make([]Motion, players)
	for i := range motions {
		motions[i].Position = Vec{X: random.Int32N(side), Y: random.Int32N(side)}
		must(grid.Watch(must(grid.Add(Entity{Kind: "player", Motion: motions[i]}))))
	}
	var now int64
	tick = func() {
		now += 100
		for i := int(now / 100 % 10); i < players; i += 10 {
			at := motions[i].At(now)
			at.X, at.Y = min(max(at.X, 0), side), min(max(at.Y, 0), side)
			motions[i] = Motion{Position: at, Velocity: Vec{X: random.Int32N(801) - 400, Y: random.Int32N(801) - 400}, Since: now}
			check(grid.Move(ID(i+1), motions[i]))
		}
		grid.Tick(now)
	}
	for range 200 {
		tick()
	}
	return tick
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	sink := &discard{}
	tick := stroll(1000, sink)
	// This rounds down, past the rare slice that grows when a cell is fuller than it has been before.
	if allocations := testing.AllocsPerRun(100, tick); allocations > 0 || sink.bytes == 0 {
		t.Fatalf("%v allocations a tick, and %d bytes sent", allocations, sink.bytes)
	}
}

func BenchmarkTick(b *testing.B) {
	for _, players := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			tick := stroll(players, &discard{})
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*players), "ns/entity")
		})
	}
}
