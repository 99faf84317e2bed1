package avatars

import (
	"cmp"
	"slices"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Times are in milliseconds.
const (
	// renewAfter is how long after a Welcome an offer is made again. A client may ignore one while it is still joining.
	renewAfter = 500
	// A player who moves on outside the portal, ignoredAfter the offer, has had it and does not want it.
	ignoredAfter = 2000
)

// Passage is where a portal leads for one avatar.
type Passage struct {
	To    space.ID
	Spawn string
}

// offer is the last portal that a player was told of. The message may be lost with the link, so while the offer is open
// it follows each Welcome.
type offer struct {
	name    string
	passage *Passage
	open    bool
	// renewAt is 0 unless it is to be made again.
	madeAt, renewAt int64
}

func (v *venue) offerOf(now int64, userID string, portal *layout.Portal) offer {
	to := space.ID{Name: portal.To, Instance: cmp.Or(portal.Instance, portal.Target.InstanceFor(userID, v.Instance))}
	return offer{name: portal.Name, passage: &Passage{to, portal.Spawn}, open: true, madeAt: now}
}

// offerAt is for a place from before a restart. Whoever stood in a portal had stepped into it, unless players spawn there.
func (v *venue) offerAt(now int64, userID string, at space.Vec) offer {
	portal := v.Level.Plan.PortalOn(at, at)
	if portal == nil || slices.ContainsFunc(v.Level.Plan.Spawns, func(s *layout.Spawn) bool { return portal.Contains(s.At) }) {
		return offer{}
	}
	return v.offerOf(now, userID, portal)
}

func (o *offer) message() *api.Portal {
	return &api.Portal{Name: o.name, Space: o.passage.To.Name, Instance: o.passage.To.Instance}
}

// renew follows a Welcome. If the portal leads here, that may be the player's way through it.
func (o *offer) renew(now int64, here space.ID) {
	if o.open && o.passage.To != here {
		o.madeAt, o.renewAt = now+renewAfter, now+renewAfter
	}
}

func (o *offer) due(now int64) bool {
	if o.renewAt == 0 || now < o.renewAt {
		return false
	}
	o.renewAt = 0
	return true
}

func (o *offer) ignore(now int64) { o.open = o.open && now-o.madeAt < ignoredAfter }
