// Package jsonmsg encodes the example games' messages. They use JSON because every client engine reads it unaided.
package jsonmsg

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// Encode returns a message with the JSON of a value.
func Encode(messageType uint32, value any) minigame.Message {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return minigame.Message{Type: messageType, Data: data}
}

// Decode reads an input that must be of one type.
func Decode(input minigame.Message, messageType uint32, into any) error {
	if input.Type != messageType {
		return api.BadRequest.Errorf("this game has no input of type %d", input.Type)
	}
	if !utf8.Valid(input.Data) {
		return api.BadRequest.Errorf("the input is not valid UTF-8")
	}
	if err := json.Unmarshal(input.Data, into); err != nil {
		return api.BadRequest.Errorf("the input is not valid: %v", err)
	}
	return nil
}
