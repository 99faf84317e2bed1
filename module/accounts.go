package module

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/service/accounts"
	"github.com/nakama-plaza/plaza/internal/service/operator"
	"github.com/nakama-plaza/plaza/internal/service/presence"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/storage"
	"github.com/nakama-plaza/plaza/internal/userid"
)

// Erase does to a player what Plaza does when an account is deleted, whether theirs is or not. On every world they lose
// ticket, seat, avatar and sockets, with "deleted". Their status, mute, last_seen and last place are deleted, and their id
// is taken out of all results. It waits for the sockets to close, and for the database. After an error, call it again.
func (p *Plaza) Erase(ctx context.Context, userID string) error {
	id, ok := userid.Canonical(userID)
	if !ok {
		return fmt.Errorf("plaza: %.64q is not a user id", userID)
	}
	return p.enforcer.Erase(ctx, id)
}

// accountParts are those that know of an account, or keep something of one.
type accountParts struct {
	cache            *accounts.Cache
	sockets          *accounts.Sockets
	topics           *relay.Topics
	people           *presence.Service
	console          *operator.Console
	records          storage.Records
	seated, visiting func() []string
	rename           func(userID, name string)
}

// followAccounts adds the parts that act on bans, deletions and renames, and that sweep storage.
func (c *Config) followAccounts(post delivery.Post, db *sql.DB, of accountParts, parts *partList) *accounts.Enforcer {
	erasers := accounts.Erasers{of.records.Erase, of.people.Online.Erase}
	enforcer := accounts.NewEnforcer(accounts.Config{
		World: c.World, Log: post.Log, Cache: of.cache, Sockets: of.sockets, Topics: of.topics, Erasers: erasers,
		Holders: func() []string { return slices.Concat(of.people.Online.Users(), of.seated(), of.visiting()) },
		Remove: func(ctx context.Context, userID string, cause *api.Error) {
			of.people.Online.Evict(userID)
			if _, err := of.console.Remove(ctx, userID, cause); err != nil {
				post.Log.Warn("plaza: user %s still has a seat from before the restart: %v", userID, err)
			}
		},
		Rename: func(userID, name string) {
			of.rename(userID, name)
			of.people.Online.Reload(userID)
		},
	})
	parts.addFinishing(enforcer.Run, enforcer.Flush)
	parts.add(accounts.Sweeper{
		DB: db, Nakama: post.Nakama, Log: post.Log, Interval: c.SweepInterval, Erasers: erasers,
		Collections: []string{store.StatusCollection, store.LastSeenCollection, storage.LastGameCollection},
		KeepResults: c.KeepResults, PruneResults: of.records.PruneResults,
		KeepStatuses: c.KeepStatuses, StatusCollection: store.StatusCollection, PruneStatus: of.people.Statuses.Prune,
	}.Run)
	return enforcer
}
