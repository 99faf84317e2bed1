// Package userid reads Nakama's user ids, and keeps sets of them small.
package userid

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
)

// ID is a user id as its 16 bytes.
type ID [16]byte

// Parse takes an id as it is pasted: in either case, and with space around it.
func Parse(text string) (id ID, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return id, false
	}
	var digits [32]byte
	filled := 0
	for _, part := range [...]string{text[:8], text[9:13], text[14:18], text[19:23], text[24:]} {
		filled += copy(digits[filled:], part)
	}
	_, err := hex.Decode(id[:], digits[:])
	return id, err == nil
}

// String returns the id as Nakama spells it.
func (id ID) String() string {
	digits := hex.EncodeToString(id[:])
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
}

// Canonical returns a pasted id as Nakama spells it. Any other text is returned as it is.
func Canonical(text string) (_ string, ok bool) {
	if id, ok := Parse(text); ok {
		return id.String(), true
	}
	return text, false
}

// IsCanonical reports whether a text is an id just as Nakama spells it. It is for ids that nobody has typed.
func IsCanonical(text string) bool {
	canonical, ok := Canonical(text)
	return ok && canonical == text
}

// Set is a sorted set of ids. Nothing changes it once it is made.
type Set []ID

func compare(a, b ID) int { return bytes.Compare(a[:], b[:]) }

// NewSet leaves out any text that is not an id.
func NewSet(texts []string) Set {
	set := make(Set, 0, len(texts))
	for _, text := range texts {
		if id, ok := Parse(text); ok {
			set = append(set, id)
		}
	}
	slices.SortFunc(set, compare)
	return slices.Compact(set)
}

// Has reports whether the set has an id.
func (s Set) Has(text string) bool {
	if len(s) == 0 {
		return false
	}
	id, ok := Parse(text)
	_, found := slices.BinarySearchFunc(s, id, compare)
	return ok && found
}

// Strings returns the ids as Nakama spells them.
func (s Set) Strings() []string {
	texts := make([]string, len(s))
	for i, id := range s {
		texts[i] = id.String()
	}
	return texts
}
