package presence

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/service/relay"
)

// announcementTopic cannot be one of the studio's, which are refused this prefix.
const announcementTopic = relay.OwnTopics + "announcement"

func (f *Service) Announce(text string) error {
	text, err := chat.Clean(api.ChannelMessage, text)
	if err != nil {
		return err
	}
	return f.worlds.Publish(announcementTopic, []byte(text))
}

func (f *Service) hearAnnouncement(_ context.Context, _ string, data []byte) error {
	text, err := chat.Clean(api.ChannelMessage, string(data))
	if err == nil {
		f.with(func(core *online.Core, now time.Duration) { core.Announce(now, text) })
	}
	return err
}

func (f *Service) Inspect(ctx context.Context, userID string) (person model.Person, err error) {
	status, err := f.store.Status(ctx, userID)
	person = model.Person{Sockets: []string{}, Invisible: status.Invisible, Text: status.Text}
	if time.Now().Unix() < status.MutedUntil {
		person.MutedUntil = time.Unix(status.MutedUntil, 0).UTC().Format(time.RFC3339)
	}
	for _, client := range f.config.Post.Sockets(userID) {
		person.Sockets = append(person.Sockets, client.SessionID)
	}
	found, online := f.Presence(userID)
	person.Online, person.World = online, found.World
	return person, err
}

func (f *Service) Explain(ctx context.Context, viewerID, friendID string) (sees bool, why string, _ error) {
	own, ownErr := f.store.Edge(ctx, viewerID, friendID)
	theirs, theirsErr := f.store.Edge(ctx, friendID, viewerID)
	status, statusErr := f.store.Status(ctx, friendID)
	if err := errors.Join(ownErr, theirsErr, statusErr); err != nil {
		return false, "", err
	}
	var linked, loaded bool
	var world string
	f.with(func(core *online.Core, _ time.Duration) {
		linked, loaded = core.Linked(viewerID, friendID)
		world = core.WorldOf(friendID)
	})
	mutual := own == store.Friends && theirs == store.Friends
	sees = linked && world != ""
	switch {
	case sees && mutual:
		why = fmt.Sprintf("they are friends, and the friend is online on the world %q", world)
	case sees:
		why = "they are friends no more, which this world will notice within PLAZA_FRIEND_REFRESH"
	case own == store.Blocks:
		why = "the player has blocked the other"
	case theirs == store.Blocks:
		why = "the other has blocked the player"
	case own == store.Invites:
		why = "the other has not accepted the player's friend request"
	case theirs == store.Invites:
		why = "the player has not accepted the other's friend request"
	case !mutual:
		why = "they are not friends"
	case status.Invisible:
		why = "the friend is invisible"
	case world == "" && f.worlds.Cut():
		why = "the friend is not on this world, and other worlds cannot be reached"
	case world == "":
		why = "the friend is offline"
	case !loaded:
		why = "the player is not online on this world, or their friends have not been read yet"
	default:
		why = "they have become friends, which this world will notice within PLAZA_FRIEND_REFRESH"
	}
	return sees, why, nil
}
