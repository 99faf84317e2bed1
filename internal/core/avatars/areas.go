package avatars

import (
	"slices"

	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// areas is what the studio has been told of where one avatar is, so that each entry gets one exit.
type areas struct {
	userID  string
	crossed func(userID string, trigger *space.Trigger, entered bool)
	// inSpace means that the studio has heard of the avatar's coming, and not of its going.
	inSpace bool
	inside  []*space.Trigger
}

// enterSpace reports whether that is news to the studio.
func (a *areas) enterSpace() bool {
	if a.inSpace || a.crossed == nil {
		return false
	}
	a.inSpace = true
	a.crossed(a.userID, nil, true)
	return true
}

// leaveSpace leaves all trigger areas first.
func (a *areas) leaveSpace() {
	if a.inSpace {
		for len(a.inside) > 0 {
			a.cross(a.inside[0], false)
		}
		a.inSpace = false
		a.crossed(a.userID, nil, false)
	}
}

// cross tells the studio that the avatar is inside or outside an area, unless it knows.
func (a *areas) cross(trigger *space.Trigger, inside bool) {
	at := slices.Index(a.inside, trigger)
	switch {
	case !a.inSpace || inside == (at >= 0):
		return
	case inside:
		a.inside = append(a.inside, trigger)
	default:
		a.inside = slices.Delete(a.inside, at, at+1)
	}
	a.crossed(a.userID, trigger, inside)
}

// follow goes along a line through the layout's areas. One that the avatar runs through in a tick counts too.
func (a *areas) follow(triggers []*layout.Trigger, from, to space.Vec) {
	if !a.inSpace {
		return
	}
	for _, trigger := range triggers {
		_, touched := trigger.Hit(from, to)
		a.cross(&trigger.Trigger, touched)
		a.cross(&trigger.Trigger, touched && trigger.Contains(to))
	}
}
