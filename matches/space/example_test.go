package space_test

import (
	"context"
	"fmt"

	"github.com/nakama-plaza/plaza/matches/space"
)

// printer is a Space for a test. It has only the methods that the rules call.
type printer struct{ space.Space }

func (printer) Spawn(key string, entity space.Entity) error {
	fmt.Println("spawn", key, "at", entity.Motion.Position)
	return nil
}

func (printer) Send(userID string, message space.Message) error {
	fmt.Println("send", userID, string(message.Data))
	return nil
}

// A baker greets each player who comes within 3 m.
func Example() {
	const greeting = 1 // The types of messages are the studio's own.
	rules := space.Rules{
		Open: func(_ context.Context, s space.Space) error {
			return s.Spawn("baker", space.Entity{Kind: "npc", Motion: space.Motion{Position: space.Vec{X: 4, Y: 2}}, TriggerRadius: 3})
		},
		EnteredTrigger: func(_ context.Context, s space.Space, userID string, trigger space.Trigger) error {
			if trigger.Name != "baker" {
				return nil
			}
			return s.Send(userID, space.JSON(greeting, map[string]string{"line": "Fresh bread!"}))
		},
	}

	// Plaza makes these calls once the rules are in module.Config.Spaces.
	_ = rules.Open(context.Background(), printer{})
	_ = rules.EnteredTrigger(context.Background(), printer{}, "ada", space.Trigger{Name: "baker"})
	// Output:
	// spawn baker at {4 2 0}
	// send ada {"line":"Fresh bread!"}
}

// Rules.Message can return the error of Decode as it is: the sender then gets a refusal.
func ExampleMessage_Decode() {
	const order = 2
	var wanted struct{ Loaves int }
	fmt.Println(space.Message{Type: order, Data: []byte(`{"loaves": 3}`)}.Decode(order, &wanted), wanted.Loaves)
	fmt.Println(space.Message{Type: 9}.Decode(order, &wanted))
	// Output:
	// <nil> 3
	// bad_request: there is no message of type 9 here
}
