package presence

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const (
	// changeKey and a user id make the key of a change.
	changeKey = "f:"
	// maxChangedFriends bounds the ids in one change. With more, the other worlds ask the database.
	maxChangedFriends = 200
)

type worlds interface {
	online.Worlds
	Changed() *changes.Queue
	Shared() bool
	Cut() bool
	Find(world string) *model.Redirect
	SetPopulation(players int)
}

// change tells other worlds whom to load again. It is an entry and not a datagram, so that a resync brings one that
// was lost. It stays until every world has loaded everyone anyway.
type change struct {
	// At is in Unix milliseconds.
	At int64 `json:"at"`
	// Friends are those whom the user has gained or lost. Unknown means that there may be others.
	Friends []string `json:"friends,omitempty"`
	Unknown bool     `json:"unknown,omitempty"`
}

// news tells other worlds whose status or friends have changed, and hears the same from them.
type news struct {
	db       store.Store
	relay    worlds
	online   *Online
	circles  *Circles
	lifetime time.Duration
	// unsure has those whose change, on another world, does not name all the friends that it concerns.
	unsure *changes.Queue

	mu   sync.Mutex
	told map[string]change
}

func (n *news) tell(userID string, friends []string, unknown bool) {
	if !n.relay.Shared() {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	c := n.told[userID]
	c.At, c.Friends = max(c.At+1, time.Now().UnixMilli()), userid.NewSet(append(c.Friends, friends...)).Strings()
	if c.Unknown = c.Unknown || unknown || len(c.Friends) > maxChangedFriends; c.Unknown {
		c.Friends = nil
	}
	n.told[userID] = c
	n.relay.Set(changeKey+userID, string(wire.JSON(c)))
}

// hear takes the keys that have changed on other worlds. Like a session event, each means "look again".
func (n *news) hear(ctx context.Context) {
	n.relay.Changed().Serve(ctx, n.db.Log, "hearing other worlds", func(key string) {
		if userID, is := strings.CutPrefix(key, online.SightingKey); is {
			n.online.with(func(core *online.Core, now time.Duration) { core.LookElsewhere(now, userID) })
		} else if userID, is := strings.CutPrefix(key, changeKey); is {
			var values []string
			n.relay.Lookup(key, func(_, value string) { values = append(values, value) })
			for _, value := range values {
				n.hearChange(userID, value)
			}
		}
	})
}

func parseChange(userID, value string) (c change, err error) {
	err = json.Unmarshal([]byte(value), &c)
	if err == nil && (len(c.Friends) > maxChangedFriends || slices.ContainsFunc(append(c.Friends, userID), func(id string) bool { return !userid.IsCanonical(id) })) {
		err = errors.New("a change of friends does not name its users rightly")
	}
	return c, err
}

func (n *news) hearChange(userID, value string) {
	if c, err := parseChange(userID, value); err != nil {
		n.relay.Malformed(err)
	} else if n.online.Reload(append(c.Friends, userID)...); c.Unknown {
		n.unsure.Add(userID)
	}
}

func (n *news) settle(ctx context.Context) {
	n.unsure.Serve(ctx, n.db.Log, "settling changes of friends", func(userID string) {
		if profiles, err := n.db.Profiles(ctx, []string{userID}); err == nil { // Otherwise the regular reload will do.
			n.online.Reload(n.circles.otherEnds(profiles)...)
		}
	})
}

func (n *news) expire(ctx context.Context) {
	guard.Every(ctx, n.db.Log, "taking back old changes", time.Second, nil, func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		for userID, c := range n.told {
			if time.Since(time.UnixMilli(c.At)) > n.lifetime {
				delete(n.told, userID)
				n.relay.Set(changeKey+userID, "")
			}
		}
	})
}
