package presence

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// maxWaitingLetters bounds the messages of one sender that wait to be checked.
const maxWaitingLetters = 64

// letter is a private message between worlds.
type letter struct {
	ID   string `json:"id"`
	From string `json:"from"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// deliverEverywhere gives a checked message to each world that has its recipient. One that takes it is enough.
func (f *Service) deliverEverywhere(ctx context.Context, message online.Message) (err error) {
	f.with(func(core *online.Core, now time.Duration) { err = core.Deliver(now, message) })
	var others []string
	f.worlds.Lookup(relay.Online+message.To, func(world, _ string) { others = append(others, world) })
	for _, world := range others {
		if there := f.worlds.Ask(ctx, world, wire.JSON(letter(message))); there == nil || errors.Is(err, online.ErrUnreachable) {
			err = there
		}
	}
	if err == nil {
		f.with(func(core *online.Core, now time.Duration) { core.NoteDelivered(now, message) })
	}
	return err
}

func parseLetter(data []byte) (online.Message, error) {
	var l letter
	err := json.Unmarshal(data, &l)
	if err == nil {
		l.Text, err = chat.Clean(api.ChannelMessage, l.Text)
	}
	if err != nil || !userid.IsCanonical(l.From) || !userid.IsCanonical(l.To) || len(l.ID) > model.MaxMessageID {
		return online.Message{}, errors.New("a private message is not valid") // The cause could quote its text.
	}
	return online.Message(l), nil
}

// takeLetter delivers a message from another world, if this world too finds the two to be friends.
func (f *Service) takeLetter(data []byte, reply func(error)) {
	message, err := parseLetter(data)
	if err != nil {
		f.worlds.Malformed(err)
		return
	}
	queued := f.letters.Add(message.From, maxWaitingLetters, func() {
		_ = guard.Run(f.config.Post.Log, "a message from another world", func() { reply(f.deliverLetter(message)) }) // Run logs a panic.
	})
	if !queued {
		reply(api.RateLimited.Errorf("that friend is getting too many messages; try again in a moment"))
	}
}

func (f *Service) deliverLetter(message online.Message) (err error) {
	// News of a friendship that has only just begun can still be on its way.
	if circle := f.Circle(message.To); circle == nil || !circle.Friends.Has(message.From) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if mutual, err := f.store.Mutual(ctx, message.From, message.To); err != nil {
			return f.databaseError(err)
		} else if !mutual {
			return online.ErrUnreachable
		}
	}
	f.with(func(core *online.Core, now time.Duration) { err = core.Deliver(now, message) })
	return err
}
