package presence

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// maxChangedFriends bounds the ids in one notice of a change. With more, the other worlds ask the database.
const maxChangedFriends = 200

// otherWorlds is the relay as the presence core needs it.
type otherWorlds struct{ *relay.Worlds }

func (o otherWorlds) Share(userID, value string) { o.Set(relay.Online+userID, value) }

func (o otherWorlds) Shared(userID string, visit func(world, value string)) {
	o.Lookup(relay.Online+userID, visit)
}

// change tells other worlds whom to load again. It is an entry and not a letter, so that a resync brings one that was
// lost. It stays until every world has loaded everyone anyway.
type change struct {
	// At is in Unix milliseconds.
	At int64 `json:"at"`
	// Friends are those whom the user has gained or lost. Unknown means that there may be others.
	Friends []string `json:"friends,omitempty"`
	Unknown bool     `json:"unknown,omitempty"`
}

// announce tells the other worlds that a user's status or friends have changed.
func (f *Service) announce(userID string, friends []string, unknown bool) {
	if !f.worlds.Shared() {
		return
	}
	f.with(func(*online.Core, time.Duration) {
		c := f.announced[userID]
		c.At, c.Friends = max(c.At+1, time.Now().UnixMilli()), userid.NewSet(append(c.Friends, friends...)).Strings()
		if c.Unknown = c.Unknown || unknown || len(c.Friends) > maxChangedFriends; c.Unknown {
			c.Friends = nil
		}
		f.announced[userID] = c
		f.worlds.Set(relay.Changed+userID, string(wire.JSON(c)))
	})
}

// announceFriends compares a user's friends with those that were cached, which may be nil.
func (f *Service) announceFriends(userID string, before *Circle, after userid.Set) {
	if before == nil {
		f.announce(userID, nil, true)
		return
	}
	gained, lost := slices.DeleteFunc(after.Strings(), before.Friends.Has), slices.DeleteFunc(before.Friends.Strings(), after.Has)
	f.announce(userID, append(gained, lost...), false)
}

// hearChanges takes the keys that have changed on other worlds. Like a session event, each means "look again".
func (f *Service) hearChanges(keys []string) {
	// A whole world's keys can come at once, and must not hold the lock for long.
	for batch := range slices.Chunk(keys, 256) {
		f.with(func(core *online.Core, now time.Duration) {
			for _, key := range batch {
				if userID, is := strings.CutPrefix(key, relay.Online); is {
					core.LookElsewhere(now, userID)
				} else if userID, is := strings.CutPrefix(key, relay.Changed); is {
					f.worlds.Lookup(key, func(_, value string) { f.hearChange(core, userID, value) })
				}
			}
		})
	}
}

func parseChange(userID, value string) (c change, err error) {
	if err := json.Unmarshal([]byte(value), &c); err != nil {
		return c, err
	}
	if !userid.IsCanonical(userID) || len(c.Friends) > maxChangedFriends || slices.ContainsFunc(c.Friends, func(id string) bool { return !userid.IsCanonical(id) }) {
		return c, errors.New("a change of friends does not name its users rightly")
	}
	return c, nil
}

func (f *Service) hearChange(core *online.Core, userID, value string) {
	c, err := parseChange(userID, value)
	if err != nil {
		f.worlds.Malformed(err)
		return
	}
	for _, id := range append(c.Friends, userID) {
		core.Reload(id)
	}
	if c.Unknown && len(f.unsure) < maxUnsure {
		f.unsure[userID] = true
	}
	f.wakeLoader.Signal()
}

// maxUnsure bounds the users whose friends wait to be compared with the cache. The regular reload catches the rest.
const maxUnsure = 10_000

// settleChanges runs on the loader's goroutine. It finds those whom a change elsewhere concerns, where that world could
// not say, and takes back this world's own old notices.
func (f *Service) settleChanges(ctx context.Context) {
	var unsure []string
	f.with(func(*online.Core, time.Duration) {
		unsure = slices.Collect(maps.Keys(f.unsure))
		clear(f.unsure)
		for userID, c := range f.announced {
			if time.Since(time.UnixMilli(c.At)) > f.config.FriendRefresh {
				delete(f.announced, userID)
				f.worlds.Set(relay.Changed+userID, "")
			}
		}
	})
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	for batch := range slices.Chunk(unsure, loadBatch) {
		if friends, err := f.readFriends(ctx, batch); err == nil { // Otherwise the regular reload will do.
			f.reload(f.otherEnds(friends))
		}
	}
}
