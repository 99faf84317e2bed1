package presence

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/wire"
)

var (
	messageLimit = ratelimit.Limit{PerSecond: 2, Burst: 30}
	statusLimit  = ratelimit.Limit{PerSecond: 1, Burst: 30}
)

// listBatch is more friends than fit one reply.
const listBatch = 250

const firstID = "00000000-0000-0000-0000-000000000000"

// databaseError logs an error of the database, and returns one that tells the client to try again.
func (f *Service) databaseError(err error) error {
	if _, public := errors.AsType[*api.Error](err); public {
		return err
	}
	f.config.Post.Log.Warn("plaza: %v", err)
	return api.Unavailable.Errorf("the database is not answering; try again")
}

func (f *Service) Reach(ctx context.Context, userID, friendID string) error {
	world, err := f.locate(ctx, userID, friendID)
	if err != nil || world == f.config.World {
		return err
	}
	if way := f.worlds.Find(world); way != nil {
		return way
	}
	return online.ErrUnreachable
}

// locate returns the world on which a user sees a friend.
func (f *Service) locate(ctx context.Context, userID, friendID string) (world string, err error) {
	var linked, known bool
	f.with(func(core *online.Core, _ time.Duration) { linked, known = core.Linked(userID, friendID) })
	// A caller with no socket, or one that has only just opened, is not loaded.
	if !known {
		if linked, err = f.store.Mutual(ctx, userID, friendID); err != nil {
			return "", f.databaseError(err)
		}
	}
	f.with(func(core *online.Core, _ time.Duration) { world = core.WorldOf(friendID) })
	switch {
	case linked && world != "":
		return world, nil
	case f.worlds.Cut(): // They may well be online, on a world that is not heard.
		return "", relay.ErrCut
	}
	return "", online.ErrUnreachable
}

func (f *Service) List(ctx context.Context, userID, cursor string) (entries []json.RawMessage, next string, err error) {
	found, err := f.store.Friends(ctx, userID, cmp.Or(cursor, firstID), listBatch)
	if err != nil {
		return nil, "", f.databaseError(err)
	}
	// Memory is read before storage, so a time that is being stored just now is found in one or the other.
	ids, unsaved := make([]string, len(found)), make([]int64, len(found))
	entries = make([]json.RawMessage, len(found))
	f.with(func(core *online.Core, _ time.Duration) {
		for i, friend := range found {
			ids[i] = friend.UserID
			entries[i], unsaved[i] = core.Shown(friend.UserID)
		}
	})
	stored, err := f.store.LastSeen(ctx, ids)
	if err != nil {
		return nil, "", f.databaseError(err)
	}
	var page wire.Page
	for i, friend := range found {
		if entries[i] == nil {
			entries[i] = online.Offline(friend.UserID, friend.Username, max(unsaved[i], stored[friend.UserID]))
		}
		if !page.Add(entries[i]) {
			return entries[:i], ids[i-1], nil
		}
	}
	return entries, "", nil
}

func (f *Service) SetStatus(ctx context.Context, userID string, invisible *bool, text *string) (model.Status, error) {
	if f.statusEdit.Judge(userID, clock.Now()) != ratelimit.Allow {
		return model.Status{}, api.RateLimited.Errorf("change your status at most %g time a second", statusLimit.PerSecond)
	}
	var shown string
	if text != nil && strings.TrimSpace(*text) != "" {
		var err error
		if shown, err = f.filtered(ctx, api.Text{Channel: api.ChannelStatus, SenderID: userID, Body: *text}); err != nil {
			return model.Status{}, err
		}
	}
	status, err := f.store.ChangeStatus(ctx, userID, func(status *online.Status) {
		if invisible != nil {
			status.Invisible = *invisible
		}
		if text != nil {
			status.Text = shown
		}
	})
	if err != nil {
		return model.Status{}, f.databaseError(err)
	}
	f.statusStored(userID, status)
	return model.Status{Invisible: status.Invisible, Text: status.Text}, nil
}

func (f *Service) statusStored(userID string, status online.Status) {
	f.with(func(core *online.Core, now time.Duration) { core.SetStatus(now, userID, status) })
	f.announce(userID, nil, false)
}

// Message does all that does not depend on the recipient first, so that no error or delay tells why one is out of reach.
func (f *Service) Message(ctx context.Context, fromID, toID, id, text string) (_ string, err error) {
	message := online.Message{ID: cmp.Or(id, rand.Text()), From: fromID, To: toID}
	var retry bool
	f.with(func(core *online.Core, _ time.Duration) { retry = core.Delivered(message) })
	if retry {
		return message.ID, nil
	}
	if f.messages.Judge(fromID, clock.Now()) != ratelimit.Allow {
		return "", api.RateLimited.Errorf("send at most %g messages a second", messageLimit.PerSecond)
	}
	if message.Text, err = f.filtered(ctx, api.Text{Channel: api.ChannelMessage, SenderID: fromID, RecipientID: toID, Body: text}); err != nil {
		return "", err
	}
	if _, err := f.locate(ctx, fromID, toID); err != nil {
		return "", err
	}
	return message.ID, f.deliverEverywhere(ctx, message)
}

func (f *Service) filtered(ctx context.Context, text api.Text) (_ string, err error) {
	if text.Body, err = chat.Clean(text.Channel, text.Body); err != nil {
		return "", err
	}
	body, refusal := f.filter.Apply(ctx, text)
	if refusal != nil {
		return "", refusal
	}
	return body, nil
}
