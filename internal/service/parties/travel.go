package parties

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/party"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
	"github.com/nakama-plaza/plaza/matches/space"
)

type entrance interface {
	Bring(ctx context.Context, userIDs []string, id space.ID, friendID string) ([]model.Entry, error)
	Brought(ctx context.Context, userID string, id space.ID) (*model.Entry, error)
	Follow(ctx context.Context, userID, leaderID string) (model.Entry, error)
}

// Travel takes parties into spaces. It has no state of its own, and is made after the entrance, which asks who is in a party.
type Travel struct {
	*Service
	Entrance    entrance
	SpaceOf     func(userID string) (where space.ID, present bool)
	NakamaParty func(delivery.Post, model.Asker) (model.Party, error)
	// ConnectGrace is how long a place waits for its player.
	ConnectGrace time.Duration
}

// Lead reserves places for a party: in a space or, with a friend's id, beside them. The others are told where to go. A party of
// another world comes to this one. A member who names the space to which they have been brought gets their own entry.
func (t Travel) Lead(ctx context.Context, userID, partyID string, id space.ID, friendID string) (model.Entry, error) {
	ownID, own := party.ParseID(partyID)
	if !own {
		return t.leadNakamas(ctx, userID, partyID, id, friendID)
	}
	p := t.Directory.Of(userID)
	if p == nil || p.ID != ownID {
		return model.Entry{}, errNotYours
	}
	if p.LeaderID != userID {
		if entry, err := t.Entrance.Brought(ctx, userID, id); entry != nil && friendID == "" {
			return *entry, err
		}
		return model.Entry{}, api.Forbidden.Errorf("only the leader takes the party along; to join them, give follow")
	}
	// Someone who has dropped still has an avatar, and finds the place when they are back.
	others := slices.DeleteFunc(t.Directory.Mates(userID), func(memberID string) bool {
		where, _ := t.SpaceOf(memberID)
		return where.Name == "" && t.peers.sight(memberID).World == ""
	})
	entry, trips, err := t.bring(ctx, p.ID, userID, others, id, friendID)
	if err == nil {
		t.Chat.summon(ctx, t.Directory.adopt(p), userID, trips, t.ConnectGrace)
	}
	return entry, err
}

// leadNakamas is Lead for one of Nakama's parties, whose members all have a socket here. A plugin cannot tell who leads it.
func (t Travel) leadNakamas(ctx context.Context, userID, partyID string, id space.ID, friendID string) (model.Entry, error) {
	if entry, err := t.Entrance.Brought(ctx, userID, id); entry != nil && friendID == "" {
		return *entry, err
	}
	post := t.peers.config.Post
	members, err := t.NakamaParty(post, model.Asker{UserID: userID, PartyID: partyID})
	if err != nil {
		return model.Entry{}, err
	}
	entry, trips, err := t.bring(ctx, members.ID, userID, members.UserIDs[1:], id, friendID)
	for memberID, trip := range trips {
		for _, socket := range post.Sockets(memberID) {
			post.Notify(socket, string(wire.JSON(payload{Trip: wire.JSON(trip)})), false)
		}
	}
	return entry, err
}

// bring returns the leader's entry, and the trip of each other.
func (t Travel) bring(ctx context.Context, partyID, leaderID string, others []string, id space.ID, friendID string) (model.Entry, map[string]trip, error) {
	entries, err := t.Entrance.Bring(ctx, append([]string{leaderID}, others...), id, friendID)
	if err != nil {
		return model.Entry{}, nil, err
	}
	trips := map[string]trip{}
	for i, memberID := range others {
		trips[memberID] = trip{partyID, t.peers.config.World, entries[i+1]}
	}
	return entries[0], trips, nil
}

// Follow returns the place to which a user has been brought, or else reserves one beside their leader, on whichever world.
func (t Travel) Follow(ctx context.Context, userID string) (model.Entry, error) {
	if entry, err := t.Entrance.Brought(ctx, userID, space.ID{}); entry != nil {
		return *entry, err
	}
	p, config := t.Directory.Of(userID), t.peers.config
	if p == nil {
		return model.Entry{}, unlessCut(config, party.ErrNoParty)
	}
	if p.LeaderID == userID { // That is no mistake of the client's: the lead can pass while it answers a trip.
		return model.Entry{}, api.NotFound.Errorf("you lead the party, and have nobody to follow")
	}
	// A leader who has just taken the party to another world is on two for a moment.
	world := cmp.Or(t.peers.sight(p.LeaderID).World, p.World)
	if slices.ContainsFunc(t.peers.sightings(p.LeaderID), func(s sighting) bool { return s.World == p.World }) {
		world = p.World
	}
	if world != config.World {
		return model.Entry{}, t.Directory.wayTo(world)
	}
	return t.Entrance.Follow(ctx, userID, p.LeaderID)
}
