package operator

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

// Find returns the user with an id or a username.
func (o *Console) Find(ctx context.Context, text string) (model.User, error) {
	var users []*nakama.User
	var err error
	if text = strings.TrimSpace(text); text == "" {
		return model.User{}, api.BadRequest.Errorf("give user_id or username")
	}
	if id, isID := userid.Canonical(text); isID {
		users, err = o.config.Post.Nakama.UsersGetId(ctx, []string{id}, nil)
	} else if !strings.ContainsRune(text, 0) {
		users, err = o.config.Post.Nakama.UsersGetUsername(ctx, []string{text})
	}
	if len(users) == 0 {
		return model.User{}, cmp.Or[error](err, api.NotFound.Errorf("there is no user %.128q", text))
	}
	return model.User{UserID: users[0].GetId(), Username: users[0].GetUsername()}, nil
}

// Kick takes away a player's ticket, seat and avatar, and with disconnect their sockets. It names what they lost.
func (o *Console) Kick(ctx context.Context, player, reason string, disconnect bool) (userID string, lost []string, _ error) {
	user, err := o.Find(ctx, player)
	if err != nil {
		return "", nil, err
	}
	userID, lost = user.UserID, []string{}
	cause := api.Kicked.Errorf("%s", cmp.Or(reason, "an operator removed you"))
	if o.config.Directory.Withdraw(userID) {
		lost = append(lost, "ticket")
	}
	if seat := o.config.Directory.HoldingOf(clock.Now(), userID).Seat; seat != nil {
		o.config.Ledgers.Kick(seat.GameID, userID, cause)
		lost = append(lost, "seat")
	}
	if id, _ := o.config.Rooms.SpaceOf(userID); id.Name != "" {
		o.config.Spaces.Expel(userID, id, cause)
		lost = append(lost, "avatar")
	}
	sockets := o.config.Post.Sockets(userID)
	if found, online := o.config.Presence(userID); online && len(lost)+len(sockets) == 0 && found.World != o.config.World {
		return "", nil, api.NotFound.Errorf("that player is on the world %q; kick them from its console", found.World)
	}
	for i := 0; disconnect && i < len(sockets); i++ {
		if o.config.Post.Nakama.SessionDisconnect(ctx, sockets[i].SessionID) == nil {
			lost = append(lost, "socket")
		}
	}
	o.config.Post.Log.Info("plaza: an operator kicked user %s, who lost %v: %q", userID, lost, reason)
	return userID, lost, nil
}
