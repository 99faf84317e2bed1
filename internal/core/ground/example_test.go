package ground_test

import (
	"fmt"

	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/core/ground/area"
	"github.com/nakama-plaza/plaza/matches/space"
)

func Example() {
	// Two rooms, with a doorway at the top of the wall between them.
	rooms, _ := ground.New(ground.Source{
		Max: space.Vec{X: 10, Y: 10, Z: 5}, Blocked: []*area.Area{area.Rect(4, 0, 6, 8)}, Radius: 0.25, Gravity: true,
	})
	from, to := space.Vec{X: 1, Y: 1}, space.Vec{X: 9, Y: 1}
	fmt.Printf("a straight line gets to %.2f\n", rooms.Trace(from, to))
	path, _ := rooms.Path(from, to)
	fmt.Printf("the way round is %.1f m\n", path.Length())

	shut, _ := rooms.With(area.Rect(4, 8, 6, 10))
	fmt.Println("open with the door shut:", shut.Open(path.Points))
	path, _ = shut.Path(from, to)
	fmt.Printf("unreachable: %v, so it ends at %.2f\n", path.Outcome == ground.Unreachable, path.Points[len(path.Points)-1])
	// Output:
	// a straight line gets to {3.95 1.00 0.00}
	// the way round is 17.9 m
	// open with the door shut: false
	// unreachable: true, so it ends at {3.75 1.00 0.00}
}

func ExampleGround_Step() {
	lawn, _ := ground.New(ground.Source{Max: space.Vec{X: 10, Y: 10, Z: 50}, Gravity: true})
	footing := lawn.Stand(space.Vec{X: 1, Y: 1}, 0)
	for second := int64(1); second <= 4; second++ {
		var verdict ground.Verdict
		footing, verdict = lawn.Step(footing, ground.Move{To: space.Vec{X: 2, Y: 1, Z: 1}, Time: second * 1000}, ground.DefaultLimits())
		fmt.Println(footing.At(), verdict == ground.Hovering)
	}
	// Output:
	// {2 1 1} false
	// {2 1 1} false
	// {2 1 1} false
	// {2 1 0} true
}
