package gossip

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

// The version of the relay protocol. Worlds of another major are refused, and those of another minor accepted.
const (
	Major = 1
	Minor = 0
)

// The types of message. One of an unknown type is from a later minor, and is skipped.
const (
	typeHello     = "hello"    // asks for typeIdentify
	typeIdentify  = "identify" // accepts the version, and claims a world id
	typeRefuse    = "refuse"
	typeHeartbeat = "beat"   // Info, and the Number of the last update
	typeUpdate    = "update" // changes to Entries
	typeResync    = "resync" // asks for pages
	typePage      = "page"   // a part of all Entries, as of Number
	typeDatagram  = "letter"
)

const (
	// MaxNameBytes bounds a world id and a start id.
	MaxNameBytes = 64
	// MaxAddressBytes bounds a world's public address.
	MaxAddressBytes = 256
	maxKeyBytes     = 128
	maxValueBytes   = 16 << 10
	maxCauseBytes   = 512
)

// Header starts every message. It stays the same in every major, so that any two worlds can refuse each other.
type Header struct {
	Major int    `json:"major"`
	Minor int    `json:"minor"`
	Type  string `json:"type"`
	World string `json:"world"`
	// Start is new each time that a world starts, and Born is when that was, in Unix milliseconds.
	Start string `json:"start"`
	Born  int64  `json:"born"`
	// Cause is that of a refusal.
	Cause string `json:"cause,omitempty"`
}

// olderThan orders two starts of one world in the same way on every world.
func (h Header) olderThan(other Header) bool {
	return cmp.Or(cmp.Compare(h.Born, other.Born), cmp.Compare(h.Start, other.Start)) < 0
}

// Message is the JSON that worlds send each other.
type Message struct {
	Header
	Info   *Info  `json:"info,omitempty"`
	Number uint64 `json:"number,omitempty"`
	// Entries has null for a key that has gone.
	Entries map[string]json.RawMessage `json:"entries,omitempty"`
	// Page counts from 0.
	Page     int       `json:"page,omitempty"`
	Pages    int       `json:"pages,omitempty"`
	Datagram *Datagram `json:"letter,omitempty"`
}

// Info is what a world says of itself.
type Info struct {
	Address    string `json:"address"`
	Population int    `json:"population"`
	Capacity   int    `json:"capacity"`
	Draining   bool   `json:"draining"`
}

// Datagram is sent once, and can be lost. Its meaning is the caller's.
type Datagram struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject,omitempty"`
	ID      uint64 `json:"id,omitempty"`
	Data    []byte `json:"data,omitempty"`
}

// A start id is part of a NATS subject.
var startID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Decode reads and checks a message. Of one with another major, it reads only the header.
func Decode(data []byte) (*Message, error) {
	m := &Message{}
	if err := json.Unmarshal(data, m); err != nil || m.Major != Major {
		if m = (&Message{}); json.Unmarshal(data, &m.Header) != nil || m.Major == Major || m.Major < 1 {
			return nil, cmp.Or(err, errors.New("it has no version"))
		}
	}
	switch {
	case !startID.MatchString(m.Start) || m.World == "" || len(m.World) > MaxNameBytes || len(m.Cause) > maxCauseBytes:
		return nil, errors.New("its header is not valid")
	case m.Major != Major:
		return m, nil
	case m.Type == typeDatagram && m.Datagram == nil, m.Type == typePage && (m.Page < 0 || m.Page >= m.Pages),
		(m.Type == typeHeartbeat || m.Type == typeIdentify) && (m.Info == nil || len(m.Info.Address) > MaxAddressBytes):
		return nil, fmt.Errorf("it is not a whole %s", m.Type)
	}
	for key, value := range m.Entries {
		if len(key) > maxKeyBytes || len(value) > maxValueBytes {
			return nil, errors.New("it has an entry that is too large")
		}
	}
	return m, nil
}
