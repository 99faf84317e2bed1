package accounts

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"testing"

	nakama "github.com/heroiclabs/nakama-common/api"
)

var errBrokenOff = errors.New("the connection was lost")

// brokenOff is a database that accepts a query, and fails before its first row.
type brokenOff struct {
	driver.Connector
	driver.Conn
}

func (b brokenOff) Connect(context.Context) (driver.Conn, error) { return b, nil }
func (brokenOff) CheckNamedValue(*driver.NamedValue) error       { return nil }
func (b brokenOff) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return b, nil
}
func (brokenOff) Columns() []string         { return []string{"id", "username", "banned"} }
func (brokenOff) Next([]driver.Value) error { return errBrokenOff }
func (brokenOff) Close() error              { return nil }

func TestAReadThatBreaksOffDeletesNobody(t *testing.T) {
	const userID = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
	db := sql.OpenDB(brokenOff{})
	defer db.Close()
	cache := NewCache(db)
	if err := cache.refresh(t.Context(), []string{userID}); !errors.Is(err, errBrokenOff) {
		t.Fatalf("the read gives %v", err)
	}
	if found, mustErase := cache.take(userID); found.bar != nil || mustErase {
		t.Fatalf("the account is barred with %v", found.bar)
	}
	sweeper := Sweeper{DB: db, Erasers: Erasers{func(_ context.Context, userIDs ...string) error {
		t.Errorf("the sweep erases %v", userIDs)
		return nil
	}}}
	if err := sweeper.sweepPage(t.Context(), []*nakama.StorageObject{{Key: userID}}); !errors.Is(err, errBrokenOff) {
		t.Fatalf("the sweep gives %v", err)
	}
}
