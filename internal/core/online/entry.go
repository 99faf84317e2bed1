package online

import (
	"encoding/json"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// changeLimit damps a player who flaps. What is held back is shown later, so the last word is still the true one.
var changeLimit = ratelimit.Limit{PerSecond: 0.5, Burst: 10}

// entry is a friend who is online. It never changes, so all who are told of it share it and its encoding.
type entry struct {
	facts
	// since is that of the user. Clients are not told it: it only decides between worlds.
	since int64
	json  json.RawMessage
}

type facts struct {
	name, text, world string
	place             model.Place
}

type wireEntry struct {
	UserID   string `json:"user_id"`
	Username string `json:"username"`
	Online   bool   `json:"online"`
	World    string `json:"world,omitempty"`
	Space    string `json:"space,omitempty"`
	Game     string `json:"game,omitempty"`
	Joinable *bool  `json:"joinable,omitempty"`
	Text     string `json:"text,omitempty"`
	LastSeen int64  `json:"last_seen,omitempty"`
}

func newEntry(userID string, f facts, since int64) *entry {
	shown := wireEntry{UserID: userID, Username: f.name, Online: true, World: f.world, Space: f.place.Space, Game: f.place.Game, Text: f.text}
	if f.place.Game != "" {
		shown.Joinable = &f.place.Joinable
	}
	return &entry{facts: f, since: since, json: wire.JSON(shown)}
}

// Offline is the entry of a friend who is offline, invisible, or a friend no more. The three look the same.
func Offline(userID, name string, lastSeen int64) json.RawMessage {
	return wire.JSON(wireEntry{UserID: userID, Username: name, LastSeen: lastSeen})
}

// publish brings what friends see of a user up to date. Hiding is never held back.
func (c *Core) publish(now time.Duration, u *user) {
	current := facts{u.name, u.status.Text, c.config.World, u.place}
	if u.status.MutedUntil != 0 && c.muted(now, u) {
		current.text = ""
	}
	switch {
	case !u.loaded || u.invisible():
		c.show(now, u, nil)
	case u.shown != nil && u.shown.facts == current:
		if u.shown.since != u.since && !c.worlds.alone() {
			c.show(now, u, newEntry(u.id, current, u.since))
		}
		if now-u.savedAt >= saveInterval {
			c.noteSeen(now, u)
		}
	case c.changes.Judge(u.id, now) == ratelimit.Allow:
		c.show(now, u, newEntry(u.id, current, u.since))
	}
}

func (c *Core) show(now time.Duration, u *user, e *entry) {
	if e == u.shown {
		return
	}
	if e == nil || u.shown == nil {
		c.noteSeen(now, u)
	}
	u.shown = e
	c.worlds.share(u.id, e)
	for friend := range u.friends {
		c.mark(now, friend, u.id)
	}
}

func (c *Core) noteSeen(now time.Duration, u *user) {
	u.savedAt = now
	c.LastSeen.note(u.id, c.unix(now))
}

// Shown returns what a user's friends see: an entry if online, and else any last_seen that is yet to be stored.
func (c *Core) Shown(userID string) (online json.RawMessage, lastSeen int64) {
	if e := c.shown(userID); e != nil {
		return e.json, 0
	}
	return nil, c.LastSeen.byUser[userID]
}

// WorldOf returns the world on which a user's friends see them, or "".
func (c *Core) WorldOf(userID string) string {
	if e := c.shown(userID); e != nil {
		return e.world
	}
	return ""
}

// Linked reports whether a user may see another, if that one is online. known is false if the user is not loaded.
func (c *Core) Linked(userID, otherID string) (linked, known bool) {
	u := c.byID[userID]
	if u == nil || !u.loaded {
		return false, false
	}
	return c.linked(u, otherID), true
}

func (c *Core) muted(now time.Duration, u *user) bool { return c.unix(now) < u.status.MutedUntil }

// Presence returns all that is known of a user who is loaded here, or who shows on another world.
func (c *Core) Presence(now time.Duration, userID string) (_ model.Presence, online bool) {
	u := c.byID[userID]
	if u == nil || !u.loaded {
		if e := c.worlds.best(userID); e != nil {
			return model.Presence{Username: e.name, World: e.world, Place: e.place, Status: model.Status{Text: e.text}}, true
		}
		return model.Presence{}, false
	}
	return model.Presence{
		Username: u.name, World: c.config.World, Place: u.place, Muted: c.muted(now, u),
		Status: model.Status{Invisible: u.invisible(), Text: u.status.Text},
	}, true
}
