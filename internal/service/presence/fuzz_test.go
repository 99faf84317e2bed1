package presence

import (
	"slices"
	"strings"
	"testing"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const ada, ben = "6ba7b810-9dad-11d1-80b4-00c04fd430c8", "6ba7b811-9dad-11d1-80b4-00c04fd430c8"

// FuzzRelayed wants each message that is taken to fit a page. One that does not would hold up all behind it for good.
func FuzzRelayed(f *testing.F) {
	whole := relayed{ID: "7", From: ada, To: ben, Text: "Hello <b>\n\"you\""}
	if got, err := parseRelayed(wire.JSON(whole)); err != nil || relayed(got) != whole {
		f.Fatalf("%+v came through as %+v, %v", whole, got, err)
	}
	for _, l := range []relayed{
		whole, {From: ada, To: ben, Text: "padded" + strings.Repeat(" ", 20_000)}, {From: ada + strings.Repeat(" ", 20_000), To: ben, Text: "x"},
		{ID: strings.Repeat("\x01", model.MaxMessageID), From: ada, To: ben, Text: "a" + strings.Repeat("\u2028", 498) + "z"},
	} {
		f.Add([]byte(wire.JSON(l)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		message, err := parseRelayed(data)
		if err != nil {
			return
		}
		if !new(wire.Page).Add(wire.JSON(message)) {
			t.Fatalf("took a message of %d bytes", len(wire.JSON(message)))
		}
		if again, err := parseRelayed(wire.JSON(relayed(message))); err != nil || again != message {
			t.Fatalf("%+v came through again as %+v, %v", message, again, err)
		}
	})
}

// FuzzChange wants only user ids to get through, since they go into a query for a whole batch of users.
func FuzzChange(f *testing.F) {
	whole := string(wire.JSON(change{At: 1, Friends: []string{ben}}))
	if c, err := parseChange(ada, whole); err != nil || !slices.Equal(c.Friends, []string{ben}) {
		f.Fatalf("%s came through as %+v, %v", whole, c, err)
	}
	f.Add(ada, whole)
	f.Add(" "+ada, `{"at": 2, "unknown": true}`)
	f.Add(ada, `{"friends": ["nobody"]}`)
	f.Fuzz(func(t *testing.T, userID, value string) {
		c, err := parseChange(userID, value)
		for _, id := range append(c.Friends, userID) {
			if parsed, _ := userid.Parse(id); err == nil && parsed.String() != id {
				t.Fatalf("took the user %q", id)
			}
		}
	})
}
