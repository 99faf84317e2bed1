package interest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func (c *client) lines() (lines []string) {
	for _, e := range c.events {
		lines = append(lines, e.GetSpeech())
	}
	return lines
}

// The listeners jump between the cells around the speakers, so they are for ever catching up with another stream.
func TestEveryLineThatIsAcceptedIsHeardOnceAndInOrder(t *testing.T) {
	for _, budget := range []int{minFrameBytes, defaultFrameBytes, maxFrameBytes} {
		n, random := newNetwork(t, Config{FrameBytes: budget}), rand.New(rand.NewPCG(1, 2))
		speakers, listeners := []ID{n.add(1, 1), n.add(2, 2), n.add(3, 3)}, []*client{n.join(4, 4), n.join(40, 4), n.join(4, -20)}
		n.ticks(10)
		var said []string
		refused := 0
		for tick := range 400 {
			for i := 0; tick < 40 && i < 10; i++ {
				line := fmt.Sprint(tick, i, strings.Repeat("語", random.IntN(250)))
				if err := n.grid.Emit(speech(speakers[i%3], line)); errors.Is(err, ErrBacklog) {
					refused++
				} else {
					said = append(said, line)
				}
			}
			check(n.grid.Jump(listeners[1+tick%2].avatar, standing(random.Float64()*80-25, random.Float64()*80-25)))
			n.tick()
		}
		for i, listener := range listeners {
			if !slices.Equal(listener.lines(), said) {
				t.Fatalf("on a budget of %d, listener %d heard %d lines of %d", budget, i, len(listener.events), len(said))
			}
		}
		if budget == minFrameBytes && refused == 0 {
			t.Fatal("nothing bounds the lines that wait")
		}
	}
}

func TestALineWaitsForTheSpawnOfItsSpeaker(t *testing.T) {
	n := newNetwork(t, Config{FrameBytes: minFrameBytes})
	listener := n.join(1, 1)
	n.ticks(2)
	for range 50 {
		n.add(2, 2)
	}
	last := n.add(30, 30)
	check(n.grid.Emit(speech(last, "hello")))
	if n.ticks(50); !slices.Equal(listener.lines(), []string{"hello"}) {
		t.Fatalf("heard %q", listener.lines())
	}
}
