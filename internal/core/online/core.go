// Package online is the core of friend presence: who is online, who may see whom, and what each socket has yet to
// be told.
//
// A Core does no I/O and has no clock. It asks for profiles to be loaded, and gives out what to send and to store.
// It is not safe for concurrent use.
package online

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
)

const (
	// sweepInterval is how often every user's sockets are compared with Nakama's record.
	sweepInterval = 5 * time.Second
	// placeInterval is how often changes of place are read.
	placeInterval = 200 * time.Millisecond
	// flushInterval is how often sockets are looked at while any has something to be told.
	flushInterval = 20 * time.Millisecond
)

// Config describes a Core. Its functions read memory, and must not call the Core.
type Config struct {
	World        string
	OfflineGrace time.Duration
	// ReloadInterval is how often a profile is loaded again, to catch the changes that no hook sees.
	ReloadInterval time.Duration
	// Origin is the wall-clock time at which the Core's times are 0.
	Origin time.Time
	// Sockets is Nakama's own record of a user's open sockets.
	Sockets func(userID string) []model.Client
	Place   func(userID string) model.Place
	// Holds reports whether a user has a ticket or a seat.
	Holds func(userID string) bool
	// Moved returns the users whose place may have changed since its last call.
	Moved func() []string
	// Changed, if set, is told of each user whose sockets, place or profile may have changed.
	Changed func(userID string)
	// Hidden names those who show to nobody, whatever they have chosen. A change counts from the user's next Look. It may be nil.
	Hidden func(userID string) bool
	// Worlds is nil for a world that is alone.
	Worlds Worlds
}

// Core is the presence of one world.
type Core struct {
	LastSeen LastSeen
	Receipts Receipts

	config Config
	worlds sightings
	// users have a socket, or had one within the grace. The slice gives the order of work.
	users    []*user
	byID     map[string]*user
	urgent   []*user
	followed map[string]*followed
	outbox   outbox
	// missed outlives users.
	missed missed
	// changes outlives users, so that going offline does not refill it.
	changes *ratelimit.Keyed

	// hidden counts the users who are.
	hidden int

	sweptAt, placedAt time.Duration
}

type user struct {
	id, name string
	// sockets are oldest first. With none, the user is online until offlineAt.
	sockets   []*socket
	offlineAt time.Duration
	// since is when the newest socket opened, in Unix milliseconds, or 0 if there is none.
	since int64

	loaded bool
	// loading means that a load is under way, and stale that one must begin.
	loading, stale bool
	reloadAt       time.Duration
	status         Status
	hidden         bool
	// friends are the mutual friends among the Core's users. A link is always in both users' sets. Friends who are
	// offline need no memory: their own load finds this user when they come.
	friends map[*user]struct{}
	// follows has the ids of all mutual friends, sorted, if there are other worlds.
	follows []string

	place model.Place
	// shown is what friends see, and nil for offline.
	shown   *entry
	savedAt time.Duration
}

// New returns a Core with nobody online.
func New(config Config) *Core {
	if config.Changed == nil {
		config.Changed = func(string) {}
	}
	return &Core{
		LastSeen: LastSeen{map[string]int64{}}, Receipts: Receipts{map[receipt]time.Duration{}},
		config: config, worlds: sightings{config.Worlds}, byID: map[string]*user{}, followed: map[string]*followed{},
		missed: missed{}, changes: ratelimit.NewKeyed(changeLimit),
	}
}

// Look compares a user's sockets with Nakama's record. A session event means no more than this, so it does no harm
// for one to be late, doubled or out of order.
func (c *Core) Look(now time.Duration, userID string) {
	clients, u := c.config.Sockets(userID), c.byID[userID]
	if u == nil {
		if len(clients) == 0 {
			return
		}
		u = &user{id: userID, friends: map[*user]struct{}{}}
		c.users, c.byID[userID] = append(c.users, u), u
	}
	if hidden := c.config.Hidden != nil && c.config.Hidden(userID); hidden != u.hidden {
		c.hidden += u.setHidden(hidden)
		c.publish(now, u)
		c.markFans(now, userID)
	}
	had := len(u.sockets)
	var unsent seatNews
	u.sockets = slices.DeleteFunc(u.sockets, func(s *socket) bool {
		s.closed, unsent = !slices.ContainsFunc(clients, s.is), s.seatNews
		return s.closed
	})
	if len(u.sockets) < had || len(u.sockets) < len(clients) {
		c.config.Changed(userID)
	}
	if len(u.sockets) == 0 && !unsent.empty() {
		*c.missed.of(now, userID) = unsent
	}
	for _, client := range clients {
		if !slices.ContainsFunc(u.sockets, func(s *socket) bool { return s.is(client) }) {
			c.open(now, u, client)
		}
	}
	if had > 0 && len(u.sockets) == 0 {
		u.offlineAt, u.since = now+c.config.OfflineGrace, 0
	}
}

func (c *Core) open(now time.Duration, u *user, client model.Client) {
	s := newSocket(u, client)
	// A token can be older than a rename, so its name is only until the first load.
	u.name, u.sockets, u.since = cmp.Or(u.name, client.Username), append(u.sockets, s), c.config.Origin.Add(now).UnixMilli()
	// A login can import friends, with no hook of Plaza's to see it.
	c.Reload(u.id)
	c.greet(now, s)
	// A seat can go with no notice, as in a kick.
	if s.seatNews = c.missed.take(now, u.id); s.seatNews.Seat != nil && c.config.Place(u.id).Game == "" {
		s.seatNews.Seat = nil
	}
	if !s.seatNews.empty() {
		c.outbox.schedule(now, s)
	}
}

// Sockets returns a user's sockets as of the last look, oldest first.
func (c *Core) Sockets(userID string) (clients []model.Client) {
	if u := c.byID[userID]; u != nil {
		for _, s := range u.sockets {
			clients = append(clients, s.client)
		}
	}
	return clients
}

// Users returns those who are online here.
func (c *Core) Users() []string { return slices.Collect(maps.Keys(c.byID)) }

// Count counts the users who are online here, hidden or not.
func (c *Core) Count() int { return len(c.byID) }

// Population counts the users who are online here, and not hidden.
func (c *Core) Population() int { return len(c.byID) - c.hidden }

// Tick moves time on. It returns the messages to send, and the users who are now offline.
func (c *Core) Tick(now time.Duration) (out []Outgoing, gone []string) {
	if now-c.placedAt >= placeInterval {
		sweep := now-c.sweptAt >= sweepInterval
		if c.placedAt = now; sweep {
			c.sweptAt = now
			c.Receipts.expire(now)
			c.missed.expire(now)
		}
		for _, id := range c.config.Moved() {
			if u := c.byID[id]; u != nil {
				u.place = c.config.Place(id)
				c.config.Changed(id)
			}
		}
		for _, u := range c.users {
			// The last look of a grace is for a socket whose start was lost.
			if sweep || u.graceOver(now) {
				c.Look(now, u.id)
			}
			if u.graceOver(now) {
				c.forget(now, u)
				gone = append(gone, u.id)
			} else {
				c.publish(now, u)
			}
		}
		if gone != nil {
			c.users = slices.DeleteFunc(c.users, func(u *user) bool { return c.byID[u.id] != u })
		}
	}
	return c.flush(now), gone
}

// Flush returns a last message for each socket that has something to be told, due or not.
func (c *Core) Flush(now time.Duration) []Outgoing { return c.flush(now + gatherFor) }

// flush tells nobody that they are queued who has left the queue since: nothing would ever end that wait.
func (c *Core) flush(now time.Duration) []Outgoing {
	for _, s := range c.outbox.due {
		s.seatNews.withdraw(func() bool { return c.config.Holds(s.user.id) })
	}
	return c.outbox.flush(now, c.seenBy)
}

// Sending reports whether a socket has something to be told.
func (c *Core) Sending() bool { return len(c.outbox.due) > 0 }

// Rest returns how long the next Tick can wait, unless Sending becomes true before then.
func (c *Core) Rest(now time.Duration) time.Duration {
	if c.Sending() {
		return flushInterval
	}
	return c.placedAt + placeInterval - now
}

func (u *user) graceOver(now time.Duration) bool { return len(u.sockets) == 0 && now >= u.offlineAt }

// setHidden returns the change to the count of those who are.
func (u *user) setHidden(hidden bool) (change int) {
	if hidden == u.hidden {
		return 0
	} else if u.hidden = hidden; hidden {
		return 1
	}
	return -1
}

func (u *user) invisible() bool { return u.status.Invisible || u.hidden }

func (c *Core) forget(now time.Duration, u *user) {
	c.hidden += u.setHidden(false)
	c.config.Changed(u.id)
	c.show(now, u, nil)
	for friend := range u.friends {
		delete(friend.friends, u)
	}
	delete(c.byID, u.id)
	for friend := range u.friends {
		c.mark(now, friend, u.id)
	}
	c.follow(now, u, nil)
	c.markFans(now, u.id)
}

// Evict takes a user offline at once, with no grace. A later Look brings back one who has a socket, unloaded.
func (c *Core) Evict(now time.Duration, userID string) {
	if u := c.byID[userID]; u != nil {
		for _, s := range u.sockets {
			s.closed = true
		}
		c.forget(now, u)
		c.users = slices.DeleteFunc(c.users, func(other *user) bool { return other == u })
	}
}

// Erase is Evict that also drops what waits to be stored of a user, or told to them.
func (c *Core) Erase(now time.Duration, userID string) {
	c.Evict(now, userID)
	delete(c.LastSeen.byUser, userID)
	delete(c.missed, userID)
}

func (c *Core) unix(now time.Duration) int64 { return c.config.Origin.Add(now).Unix() }
