package interest_test

import (
	"fmt"
	"log"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// oneClient stands for the network, and for the only client on it.
type oneClient struct{ view interest.View }

func (*oneClient) Subscribe(interest.ViewerID, uint32)   {}
func (*oneClient) Unsubscribe(interest.ViewerID, uint32) {}
func (c *oneClient) Broadcast(_ uint32, frame []byte)    { c.Send(nil, frame) }

func (c *oneClient) Send(_ []interest.ViewerID, data []byte) {
	frame := &api.Frame{}
	check(proto.Unmarshal(data, frame))
	check(c.view.Apply(frame))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A fox runs toward a player from 100 m away, and comes into view on its way.
func Example() {
	client := &oneClient{}
	grid, err := interest.New(interest.Config{Epoch: 1}, client)
	check(err)
	player, err := grid.Add(interest.Entity{Kind: "player", Name: "Ada"})
	check(err)
	_, err = grid.Watch(player)
	check(err)
	fox, err := grid.Add(interest.Entity{Kind: "npc", Name: "Fox", Motion: interest.Motion{
		Position: interest.Vec{X: 10_000}, Velocity: interest.Vec{X: -1000}, // centimetres, and centimetres a second
	}})
	check(err)

	for now := int64(2000); now <= 6000; now += 2000 { // milliseconds
		grid.Tick(now)
		if seen := client.view.Entities[fox]; seen != nil {
			fmt.Printf("after %d s: %s is %d m away\n", now/1000, seen.Name, seen.Motion.At(now).X/100)
		} else {
			fmt.Printf("after %d s: nothing in sight\n", now/1000)
		}
	}
	// Output:
	// after 2 s: nothing in sight
	// after 4 s: Fox is 60 m away
	// after 6 s: Fox is 40 m away
}
