package hooks

import "testing"

func TestEverySpellingOfAMatchIDIsLimitedAlike(t *testing.T) {
	const want = "6ba7b810-9dad-11d1-80b4-00c04fd430c8.Node"
	for _, id := range []string{
		want, "6BA7B810-9DAD-11D1-80B4-00C04FD430C8.Node", "6ba7b8109dad11d180b400c04fd430c8.Node",
		"{6ba7b810-9dad-11d1-80b4-00c04fd430c8}.Node", "urn:uuid:6ba7b8109dad11d180b400c04fd430c8.Node",
	} {
		if got := canonicalMatchID(id); got != want {
			t.Errorf("%s became %s", id, got)
		}
	}
}
