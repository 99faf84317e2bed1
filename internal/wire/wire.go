// Package wire encodes the JSON that clients get, and measures it against the size of one message.
package wire

import (
	"bytes"
	"encoding/json"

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
