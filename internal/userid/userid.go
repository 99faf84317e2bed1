// Package userid reads Nakama's user ids, and keeps sets of them small.
package userid

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gofrs/uuid/v5"
)

// Parse takes an id as it is pasted: in either case, and with space around it. It must have its dashes, so that a
// game id or a studio's key is never taken for one.
func Parse(text string) (uuid.UUID, bool) {
	text = strings.TrimSpace(text)
	id, err := uuid.FromString(text)
	return id, err == nil && len(text) == len("6ba7b810-9dad-11d1-80b4-00c04fd430c8")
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
type Set []uuid.UUID

func compare(a, b uuid.UUID) int { return bytes.Compare(a[:], b[:]) }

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
