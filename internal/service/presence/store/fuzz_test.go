package store

import (
	"context"
	"strings"
	"testing"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// oneObject is a database with the same object under every key.
type oneObject struct {
	runtime.NakamaModule
	value string
}

func (o *oneObject) StorageRead(_ context.Context, reads []*runtime.StorageRead) ([]*nakama.StorageObject, error) {
	return []*nakama.StorageObject{{Key: reads[0].Key, Value: o.value}}, nil
}

func (o *oneObject) StorageWrite(_ context.Context, writes []*runtime.StorageWrite) ([]*nakama.StorageObjectAck, error) {
	o.value = writes[0].Value
	return nil, nil
}

type quiet struct{ runtime.Logger }

func (quiet) Error(string, ...any) {}

// FuzzRecords wants a status either to open and take a change, or to hide its user and be left alone.
func FuzzRecords(f *testing.F) {
	for _, record := range []any{
		statusRecord{1, online.Status{Revision: 3, Text: "brb", MutedUntil: 99}}, statusRecord{Version: 2}, lastSeenRecord{Version: 1, At: 5},
		statusRecord{1, online.Status{Text: "padded" + strings.Repeat(" ", 20_000)}},
	} {
		f.Add(string(wire.JSON(record)))
	}
	f.Fuzz(func(t *testing.T, value string) {
		database := &oneObject{value: value}
		s := Store{Nakama: database, Log: quiet{}}
		if _, err := s.LastSeen(t.Context(), []string{"ada"}); err != nil {
			t.Fatal(err)
		}
		before, err := s.Status(t.Context(), "ada")
		if err != nil || !new(wire.Page).Add(wire.JSON(before.Text)) {
			t.Fatalf("read a text of %d bytes, %v", len(before.Text), err)
		}
		changed, err := s.ChangeStatus(t.Context(), "ada", func(status *online.Status) { status.Invisible = !status.Invisible })
		after, _ := s.Status(t.Context(), "ada")
		if err != nil && (!before.Invisible || database.value != value) {
			t.Fatalf("a record that cannot be read gave %+v, and became %s", before, database.value)
		}
		if err == nil && (after != changed || after.Text != before.Text || after.MutedUntil != before.MutedUntil) {
			t.Fatalf("%+v was changed to %+v, and read as %+v", before, changed, after)
		}
	})
}
