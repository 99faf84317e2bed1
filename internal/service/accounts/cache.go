// Package accounts makes what happens to an account happen in Plaza: a ban, a deletion or a new name.
//
// Nakama tells a plugin of none of these, and acts on a ban or a deletion only on the node that made it. So the database
// is the one source: a [Cache] has what it last said, an [Enforcer] reads it again and acts, and a [Sweeper] finds what
// is left of those who were not here. [Sockets] closes a player's sockets so that they know why.
package accounts

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/legible"
	"github.com/nakama-plaza/plaza/internal/model"
)

const (
	// An account that is not banned has a disable_time of zero.
	accountsQuery = `SELECT id::text, username, disable_time > '1970-01-01 00:00:00 UTC' FROM users WHERE id = ANY($1::uuid[])`

	readBatch   = 1000
	readTimeout = 5 * time.Second
	// admitTimeout is the longest that a call waits to learn of its caller.
	admitTimeout = time.Second
	// keptFor is how long an account is followed after its last call, if it holds nothing here.
	keptFor = time.Minute
)

var (
	errBanned  = api.Banned.Errorf("this account is banned")
	errDeleted = api.Deleted.Errorf("this account has been deleted")
)

type account struct {
	name string
	// bar is why the account may not play, or nil.
	bar *api.Error
}

// read returns an account for each id, whether it has a row or not.
func read(ctx context.Context, db *sql.DB, userIDs []string) (map[string]account, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	rows, err := db.QueryContext(ctx, accountsQuery, userIDs)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := map[string]account{}
	for _, id := range userIDs {
		found[id] = account{bar: errDeleted}
	}
	for rows.Next() {
		var id, name string
		var banned bool
		if err := rows.Scan(&id, &name, &banned); err != nil {
			return nil, err
		}
		if found[id] = (account{name: legible.Name(name)}); banned {
			found[id] = account{bar: errBanned}
		}
	}
	if err := rows.Err(); err != nil { // The rows that did not come must not pass for deleted accounts.
		return nil, err
	}
	return found, nil
}

// Cache has the accounts of those who are here, or have called lately.
type Cache struct {
	db *sql.DB
	// changed gets those who are renamed, and those who are barred each time that they are found so.
	changed *changes.Queue

	mu   sync.Mutex
	byID map[string]*followed
	// reads numbers them as they begin, so that a slow one cannot undo a later one.
	reads uint64
}

type followed struct {
	account
	read   uint64
	usedAt time.Duration
	erased bool
}

// NewCache returns a Cache with no accounts.
func NewCache(db *sql.DB) *Cache {
	return &Cache{db: db, changed: changes.NewQueue(), byID: map[string]*followed{}}
}

// Admit returns why a user may not call, or nil. It asks the database of a newcomer, and of someone who was banned. If
// that does not answer, what was last known holds, and a newcomer is let in until it does.
func (c *Cache) Admit(ctx context.Context, userID string) error {
	found, known := c.use(userID)
	if !known || found.bar == errBanned {
		ctx, cancel := context.WithTimeout(ctx, admitTimeout)
		defer cancel()
		_, _ = c.Names(ctx, userID) // The Enforcer's next read makes up for a failure.
		found, _ = c.use(userID)
	}
	if found.bar != nil {
		return found.bar
	}
	return nil
}

// use follows a user for a while from now.
func (c *Cache) use(userID string) (_ account, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known = c.byID[userID]; !known {
		c.byID[userID] = &followed{}
	}
	c.byID[userID].usedAt = clock.Now()
	return c.byID[userID].account, known
}

// Names reads some accounts, and returns the names of those that may play.
func (c *Cache) Names(ctx context.Context, userIDs ...string) (map[string]string, error) {
	c.mu.Lock()
	c.reads++
	number := c.reads
	c.mu.Unlock()
	found, err := read(ctx, c.db, userIDs)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	names := map[string]string{}
	for id, current := range found {
		f := c.byID[id]
		if f == nil {
			f = &followed{account: current, usedAt: clock.Now()}
			c.byID[id] = f
		}
		if number > f.read {
			if current != f.account || current.bar != nil {
				c.changed.Add(id)
			}
			f.account, f.read = current, number
		}
		if f.bar == nil {
			names[id] = f.name
		}
	}
	return names, nil
}

// NameOf returns a client's current name, which its token may be too old to have.
func (c *Cache) NameOf(client model.Client) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.byID[client.UserID]; f != nil && f.name != "" {
		return f.name
	}
	return client.Username
}

// take returns an account to act on. mustErase is true once for one that is deleted.
func (c *Cache) take(userID string) (_ account, mustErase bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.byID[userID]
	if f == nil {
		return account{}, false
	}
	mustErase, f.erased = f.bar == errDeleted && !f.erased, f.bar == errDeleted
	return f.account, mustErase
}

// refresh reads again the accounts of some users, and of all who are still followed.
func (c *Cache) refresh(ctx context.Context, holders []string) error {
	for _, id := range holders {
		c.use(id)
	}
	now := clock.Now()
	c.mu.Lock()
	maps.DeleteFunc(c.byID, func(_ string, f *followed) bool { return now-f.usedAt > keptFor })
	userIDs := slices.Collect(maps.Keys(c.byID))
	c.mu.Unlock()
	for batch := range slices.Chunk(userIDs, readBatch) {
		if _, err := c.Names(ctx, batch...); err != nil {
			return err
		}
	}
	return nil
}
