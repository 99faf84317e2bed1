package rpc

import (
	"cmp"
	"context"
	"strings"

	nakama "github.com/heroiclabs/nakama-common/api"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/userid"
)

// who names a player. Either key takes either form, since an operator pastes what they have.
type who struct {
	UserID   label `json:"user_id"`
	Username label `json:"username"`
}

type named struct {
	UserID   string `json:"user_id"`
	Username string `json:"username"`
}

func (a *admins) find(ctx context.Context, given label) (named, error) {
	text := strings.TrimSpace(string(given))
	if text == "" {
		return named{}, api.BadRequest.Errorf("give user_id or username")
	}
	var users []*nakama.User
	var err error
	if id, isID := userid.Canonical(text); isID {
		users, err = a.post.Nakama.UsersGetId(ctx, []string{id}, nil)
	} else if !strings.ContainsRune(text, 0) {
		users, err = a.post.Nakama.UsersGetUsername(ctx, []string{text})
	}
	if len(users) == 0 {
		return named{}, cmp.Or[error](err, api.NotFound.Errorf("there is no user %.128q", text))
	}
	return named{users[0].GetId(), users[0].GetUsername()}, nil
}

func (w who) given() label { return cmp.Or(w.UserID, w.Username) }

type playerRequest struct {
	common
	who
	Friend label `json:"friend"`
}

type playerReply struct {
	named
	model.Person
	model.Whereabouts
	Friend *friendReport `json:"friend,omitempty"`
}

type friendReport struct {
	named
	Seen bool   `json:"seen"`
	Why  string `json:"why"`
}

func (a *admins) player(ctx context.Context, request playerRequest) (_ any, err error) {
	var reply playerReply
	if reply.named, err = a.find(ctx, request.given()); err != nil {
		return nil, err
	}
	if reply.Person, err = a.people.Statuses.Inspect(ctx, reply.UserID); err != nil {
		return nil, err
	}
	if reply.Whereabouts, err = a.console.Whereabouts(ctx, reply.UserID); err != nil || request.Friend == "" {
		return reply, err
	}
	friend := &friendReport{}
	if friend.named, err = a.find(ctx, request.Friend); err == nil {
		reply.Friend = friend
		friend.Seen, friend.Why, err = a.people.Friends.Explain(ctx, reply.UserID, friend.UserID)
	}
	return reply, err
}

type kickRequest struct {
	common
	who
	Reason     string `json:"reason"`
	Disconnect bool   `json:"disconnect"`
}

func (a *admins) kick(ctx context.Context, request kickRequest) (any, error) {
	reason, err := cleanReason(request.Reason)
	if err != nil {
		return nil, err
	}
	player, err := a.find(ctx, request.given())
	if err != nil {
		return nil, err
	}
	had := a.console.Kick(player.UserID, reason)
	sockets := a.post.Sockets(player.UserID)
	if found, online := a.people.Online.Presence(player.UserID); online && len(had)+len(sockets) == 0 && found.World != a.worlds.Own().World {
		return nil, api.NotFound.Errorf("that player is on the world %q; kick them from its console", found.World)
	}
	for i := 0; request.Disconnect && i < len(sockets); i++ {
		if a.post.Nakama.SessionDisconnect(ctx, sockets[i].SessionID) == nil {
			had = append(had, "socket")
		}
	}
	a.post.Log.Info("plaza: an operator kicked user %s, who lost %v: %q", player.UserID, had, reason)
	return map[string]any{"user_id": player.UserID, "lost": had}, nil
}

type muteRequest struct {
	common
	who
	For label `json:"for"`
}

func (a *admins) mute(ctx context.Context, request muteRequest) (any, error) {
	text := strings.ToLower(strings.TrimSpace(string(request.For)))
	period, ok := clock.ParseDuration(text)
	if text == "ever" || text == "forever" {
		period = -1
	} else if !ok || period < 0 {
		return nil, api.BadRequest.Errorf(`for must be a duration such as "10m", "48h" or 600; "ever"; or 0 to lift the mute`)
	}
	player, err := a.find(ctx, request.given())
	if err == nil {
		err = a.people.Statuses.Mute(ctx, player.UserID, period)
	}
	if err != nil {
		return nil, err
	}
	a.post.Log.Info("plaza: an operator muted user %s for %s", player.UserID, text)
	person, err := a.people.Statuses.Inspect(ctx, player.UserID)
	return map[string]any{"user_id": player.UserID, "muted": person.MutedUntil != "", "muted_until": person.MutedUntil}, err
}
