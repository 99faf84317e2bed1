package delivery

import (
	"bytes"
	"encoding/json"

	"github.com/heroiclabs/nakama-common/rtapi"

	"github.com/nakama-plaza/plaza/api"
)

// pageBytes leaves room for an envelope and for the keys around a page's items.
const pageBytes = api.MaxMessageBytes - 512

// JSON encodes a value of Plaza's own. It leaves <, > and & as they are, which keeps sizes as Page counts them.
func JSON(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Plaza's values hold only text, whole numbers and encoded JSON.
	}
	return bytes.TrimSpace(text.Bytes())
}

// Page measures the items of one message. The zero value is empty.
type Page struct{ size int }

// Add counts an item and returns true, if it fits. On a JSON socket the payload is a string within more JSON, so its
// quotes and backslashes count twice.
func (p *Page) Add(item json.RawMessage) bool {
	size := p.size + len(item) + bytes.Count(item, []byte(`"`)) + bytes.Count(item, []byte(`\`)) + len(",")
	if size <= pageBytes {
		p.size = size
	}
	return size <= pageBytes
}

// HalfFull reports whether half of the room is used.
func (p *Page) HalfFull() bool { return p.size >= pageBytes/2 }

// Notify sends JSON to one socket on its user's presence stream. The first message also puts it on that stream.
func (p Post) Notify(to Client, data string, first bool) {
	if first {
		Stream{post: p, mode: api.StreamPresence, subject: to.UserID}.Join(to)
	}
	name := &rtapi.Stream{Mode: int32(api.StreamPresence), Subject: to.UserID}
	message := &rtapi.Envelope_StreamData{StreamData: &rtapi.StreamData{Stream: name, Data: data}}
	p.report(p.Nakama.StreamSendRaw(api.StreamPresence, to.UserID, "", "", &rtapi.Envelope{Message: message}, Presences([]Client{to}), true))
}
