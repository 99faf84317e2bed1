package presence

import (
	"slices"
	"sync"

	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/userid"
)

// Circle is a user's mutual friends, and those whom they block. Nothing changes it.
type Circle struct{ Friends, Blocked userid.Set }

// Circles has the Circle of each user who is loaded. Spaces read it on their ticks, so it has no lock.
type Circles struct {
	byUser  sync.Map // user id to *Circle
	changed *changes.Queue
}

// Of returns nil for a user who is not loaded.
func (c *Circles) Of(userID string) *Circle {
	found, _ := c.byUser.Load(userID)
	circle, _ := found.(*Circle)
	return circle
}

// Hears is false if the listener blocks the speaker, or is not loaded.
func (c *Circles) Hears(listenerID, speakerID string) bool {
	circle := c.Of(listenerID)
	return circle != nil && !circle.Blocked.Has(speakerID)
}

func (c *Circles) set(profile *online.Profile) {
	circle := &Circle{Friends: userid.NewSet(profile.Friends), Blocked: userid.NewSet(profile.Blocked)}
	if old := c.Of(profile.UserID); old == nil || !slices.Equal(old.Friends, circle.Friends) || !slices.Equal(old.Blocked, circle.Blocked) {
		c.byUser.Store(profile.UserID, circle)
		c.changed.Add(profile.UserID)
	}
}

// otherEnds returns those whose circles no longer agree with some profiles.
func (c *Circles) otherEnds(profiles map[string]*online.Profile) (others []string) {
	for id, profile := range profiles {
		theirs := userid.NewSet(profile.Friends)
		for other, circle := range c.byUser.Range {
			if circle.(*Circle).Friends.Has(id) != theirs.Has(other.(string)) {
				others = append(others, other.(string))
			}
		}
	}
	return others
}
