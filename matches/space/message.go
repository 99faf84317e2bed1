package space

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/nakama-plaza/plaza/api"
)

// Message is the studio's own: a type number, and bytes in any encoding.
type Message struct {
	Type uint32
	Data []byte
}

// JSON returns a message with the JSON of a value, which every client engine reads unaided. It panics if the value has
// no JSON.
func JSON(messageType uint32, value any) Message {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Message{Type: messageType, Data: data}
}

// Decode reads the JSON of a message that must be of one type. Its error is a "bad_request" for the sender.
func (m Message) Decode(messageType uint32, into any) error {
	if m.Type != messageType {
		return api.BadRequest.Errorf("there is no message of type %d here", m.Type)
	}
	if !utf8.Valid(m.Data) {
		return api.BadRequest.Errorf("the message is not valid UTF-8")
	}
	if err := json.Unmarshal(m.Data, into); err != nil {
		return api.BadRequest.Errorf("the message is not valid: %v", err)
	}
	return nil
}
