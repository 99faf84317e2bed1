package online

import (
	"slices"
	"time"
)

// followed is someone whom users of this world have as a friend. It is kept only when there are other worlds, where a
// friend can come online with no load here to find them.
type followed struct {
	fans []*user
	// elsewhere is the best entry among the other worlds, or nil.
	elsewhere *entry
}

// LookElsewhere reads again what the other worlds say of a user. Like Look, it does no harm to call it needlessly.
func (c *Core) LookElsewhere(now time.Duration, userID string) {
	if f := c.followed[userID]; f != nil {
		f.elsewhere = c.worlds.best(userID)
		c.markFans(now, userID)
	}
}

func (c *Core) markFans(now time.Duration, userID string) {
	if f := c.followed[userID]; f != nil {
		for _, fan := range f.fans {
			c.mark(now, fan, userID)
		}
	}
}

// follow replaces the friends whom a user looks out for on other worlds.
func (c *Core) follow(now time.Duration, u *user, friendIDs []string) {
	if c.worlds.alone() {
		return
	}
	old := u.follows
	u.follows = slices.Compact(slices.Sorted(slices.Values(friendIDs)))
	for _, id := range old {
		if f := c.followed[id]; !u.follower(id) {
			if f.fans = slices.DeleteFunc(f.fans, func(fan *user) bool { return fan == u }); len(f.fans) == 0 {
				delete(c.followed, id)
			}
			c.mark(now, u, id)
		}
	}
	for i, id := range u.follows {
		if at, had := slices.BinarySearch(old, id); had {
			u.follows[i] = old[at] // That is the copy of the text that the map has.
			continue
		}
		if c.followed[id] == nil {
			c.followed[id] = &followed{elsewhere: c.worlds.best(id)}
		}
		c.followed[id].fans = append(c.followed[id].fans, u)
		c.mark(now, u, id)
	}
}

func (u *user) follower(ofID string) bool {
	_, found := slices.BinarySearch(u.follows, ofID)
	return found
}

// shown returns what a user's friends see, from whichever world, or nil.
func (c *Core) shown(userID string) *entry {
	var here, elsewhere *entry
	if u := c.byID[userID]; u != nil && u.loaded {
		if here = u.shown; u.invisible() {
			return nil
		}
	}
	if f := c.followed[userID]; f != nil {
		elsewhere = f.elsewhere
	} else {
		elsewhere = c.worlds.best(userID)
	}
	return better(here, elsewhere)
}

// linked reports whether a viewer may see another user. For one who is here, the later of their two loads decides.
func (c *Core) linked(viewer *user, userID string) bool {
	subject := c.byID[userID]
	_, linked := viewer.friends[subject]
	return linked || (subject == nil || !subject.loaded) && viewer.follower(userID)
}

func (c *Core) seenBy(viewer *user, userID string) *entry {
	if c.linked(viewer, userID) {
		return c.shown(userID)
	}
	return nil
}
