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
	// held has the places in plan.Triggers of those that the avatar was last found in.
	plan *layout.Space
	held []int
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
func (a *areas) follow(plan *layout.Space, from, to space.Vec) {
	if !a.inSpace {
		return
	}
	var few, fewMore [8]int
	touched := plan.TriggerAreas.Touched(few[:0], from, to)
	if plan != a.plan {
		a.carryOver(plan, touched)
	}
	concerned := append(append(fewMore[:0], touched...), a.held...)
	slices.Sort(concerned)
	a.held = a.held[:0]
	for _, i := range slices.Compact(concerned) {
		trigger, touches := plan.Triggers[i], slices.Contains(touched, i)
		inside := touches && trigger.Contains(to)
		a.cross(&trigger.Trigger, touches)
		if a.cross(&trigger.Trigger, inside); inside {
			a.held = append(a.held, i)
		}
	}
}

// carryOver changes to another layout. The avatar stays in an area if it touches one of the same name there.
func (a *areas) carryOver(plan *layout.Space, touched []int) {
	for _, i := range a.held {
		old := &a.plan.Triggers[i].Trigger
		same := slices.IndexFunc(touched, func(j int) bool {
			return plan.Triggers[j].Name == old.Name && !slices.Contains(a.inside, &plan.Triggers[j].Trigger)
		})
		if at := slices.Index(a.inside, old); at >= 0 && same >= 0 {
			a.inside[at] = &plan.Triggers[touched[same]].Trigger
		}
		a.cross(old, false)
	}
	a.plan, a.held = plan, nil
}
