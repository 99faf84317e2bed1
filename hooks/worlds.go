package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/hooks/internal/presence"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wiring"
	"github.com/nakama-plaza/plaza/internal/worlds"
)

const (
	// maxChangedFriends bounds the ids in one notice of a change. With more, the other worlds ask the database.
	maxChangedFriends = 200
	// maxWaitingLetters bounds the messages of one sender that wait to be checked.
	maxWaitingLetters = 64
)

// otherWorlds is the relay as the presence core needs it.
type otherWorlds struct{ *worlds.Worlds }

func (o otherWorlds) Share(userID, value string) { o.Set(worlds.Online+userID, value) }

func (o otherWorlds) Shared(userID string, visit func(world, value string)) {
	o.Lookup(worlds.Online+userID, visit)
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
func (f *friends) announce(userID string, friends []string, unknown bool) {
	if !f.worlds.Shared() {
		return
	}
	f.with(func(*presence.Core, time.Duration) {
		c := f.announced[userID]
		c.At, c.Friends = max(c.At+1, time.Now().UnixMilli()), userid.NewSet(append(c.Friends, friends...)).Strings()
		if c.Unknown = c.Unknown || unknown || len(c.Friends) > maxChangedFriends; c.Unknown {
			c.Friends = nil
		}
		f.announced[userID] = c
		f.worlds.Set(worlds.Changed+userID, string(delivery.JSON(c)))
	})
}

// announceFriends compares a user's friends with those that were cached, which may be nil.
func (f *friends) announceFriends(userID string, before *wiring.Circle, after userid.Set) {
	if before == nil {
		f.announce(userID, nil, true)
		return
	}
	gained, lost := slices.DeleteFunc(after.Strings(), before.Friends.Has), slices.DeleteFunc(before.Friends.Strings(), after.Has)
	f.announce(userID, append(gained, lost...), false)
}

// hearChanges takes the keys that have changed on other worlds. Like a session event, each means "look again".
func (f *friends) hearChanges(keys []string) {
	// A whole world's keys can come at once, and must not hold the lock for long.
	for batch := range slices.Chunk(keys, 256) {
		f.with(func(core *presence.Core, now time.Duration) {
			for _, key := range batch {
				if userID, is := strings.CutPrefix(key, worlds.Online); is {
					core.LookElsewhere(now, userID)
				} else if userID, is := strings.CutPrefix(key, worlds.Changed); is {
					f.worlds.Lookup(key, func(_, value string) { f.hearChange(core, userID, value) })
				}
			}
		})
	}
}

func (f *friends) hearChange(core *presence.Core, userID, value string) {
	var c change
	err := json.Unmarshal([]byte(value), &c)
	if _, ok := userid.Parse(userID); err != nil || !ok {
		f.worlds.Malformed(cmp.Or(err, errors.New("a change names no user")))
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
func (f *friends) settleChanges(ctx context.Context) {
	var unsure []string
	f.with(func(*presence.Core, time.Duration) {
		unsure = slices.Collect(maps.Keys(f.unsure))
		clear(f.unsure)
		for userID, c := range f.announced {
			if time.Since(time.UnixMilli(c.At)) > f.settings.FriendRefresh {
				delete(f.announced, userID)
				f.worlds.Set(worlds.Changed+userID, "")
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

// letter is a private message between worlds.
type letter struct {
	ID   string `json:"id"`
	From string `json:"from"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// deliverEverywhere gives a checked message to each world that has its recipient. One that takes it is enough.
func (f *friends) deliverEverywhere(ctx context.Context, message presence.Message) (err error) {
	f.with(func(core *presence.Core, now time.Duration) { err = core.Deliver(now, message) })
	var others []string
	f.worlds.Lookup(worlds.Online+message.To, func(world, _ string) { others = append(others, world) })
	for _, world := range others {
		if there := f.worlds.Ask(ctx, world, delivery.JSON(letter(message))); there == nil || errors.Is(err, presence.ErrUnreachable) {
			err = there
		}
	}
	if err == nil {
		f.with(func(core *presence.Core, now time.Duration) { core.NoteDelivered(now, message) })
	}
	return err
}

// takeLetter delivers a message from another world, if this world too finds the two to be friends.
func (f *friends) takeLetter(data []byte, reply func(error)) {
	var l letter
	err := json.Unmarshal(data, &l)
	_, fromOK := userid.Parse(l.From)
	_, toOK := userid.Parse(l.To)
	if _, textErr := chat.Clean(api.ChannelMessage, l.Text); err != nil || textErr != nil || !fromOK || !toOK || len(l.ID) > wiring.MaxMessageID {
		f.worlds.Malformed(errors.New("a private message is not valid"))
		return
	}
	queued := f.letters.Add(l.From, maxWaitingLetters, func() {
		_ = guard.Run(f.server.Log, "a message from another world", func() { reply(f.deliverLetter(presence.Message(l))) }) // Run logs a panic.
	})
	if !queued {
		reply(api.RateLimited.Errorf("that friend is getting too many messages; try again in a moment"))
	}
}

func (f *friends) deliverLetter(message presence.Message) (err error) {
	// News of a friendship that has only just begun can still be on its way.
	if circle := f.Circle(message.To); circle == nil || !circle.Friends.Has(message.From) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if mutual, err := f.store.Mutual(ctx, message.From, message.To); err != nil {
			return f.databaseError(err)
		} else if !mutual {
			return presence.ErrUnreachable
		}
	}
	f.with(func(core *presence.Core, now time.Duration) { err = core.Deliver(now, message) })
	return err
}
