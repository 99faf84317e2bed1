package presence

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/online"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/heard"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/service/presence/store"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/internal/wire"
)

const (
	announcementTopic = relay.OwnTopics + "announcement"
	// maxUnchecked bounds the messages of one sender on another world that wait to be checked.
	maxUnchecked = 64
)

var messageLimit = ratelimit.Limit{PerSecond: 2, Burst: 30}

type topics interface {
	Publish(topic string, data []byte) error
	Subscribe(topic string, handle func(ctx context.Context, world string, data []byte) error) (cancel func())
}

type asks interface {
	Ask(ctx context.Context, world string, data []byte) error
	Run(ctx context.Context, serve func(data []byte, reply func(error)))
}

// Messages carries private messages and an operator's announcements, within this world and to others.
type Messages struct {
	db      store.Store
	relay   worlds
	topics  topics
	asks    asks
	online  *Online
	circles *Circles
	friends *Friends
	filter  *chat.Filter
	sent    *ratelimit.Keyed
	// unchecked has the messages from other worlds, by sender.
	unchecked guard.Queues
}

// relayed is a private message between worlds.
type relayed struct {
	ID   string `json:"id"`
	From string `json:"from"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// Message does all that does not depend on the recipient first, so that no error or delay tells why one is out of reach.
func (m *Messages) Message(ctx context.Context, fromID, toID, id, text string) (_ string, err error) {
	message := online.Message{ID: cmp.Or(id, rand.Text()), From: fromID, To: toID}
	if m.online.config.Hidden(fromID) {
		return "", api.Forbidden.Errorf("you are hidden, and a message would name you")
	}
	var retry bool
	if m.online.with(func(core *online.Core, _ time.Duration) { retry = core.Receipts.Has(message) }); retry {
		return message.ID, nil
	}
	if m.sent.Judge(fromID, clock.Now()) != ratelimit.Allow {
		return "", api.RateLimited.Errorf("send at most %g messages a second", messageLimit.PerSecond)
	}
	if message.Text, err = m.filter.Check(ctx, api.Text{Channel: api.ChannelMessage, SenderID: fromID, RecipientID: toID, Body: text}); err != nil {
		return "", err
	}
	if _, err := m.friends.locate(ctx, fromID, toID); err != nil {
		return "", err
	}
	return message.ID, m.deliverEverywhere(ctx, message)
}

// deliverEverywhere gives a checked message to each world that has its recipient. One that takes it is enough.
func (m *Messages) deliverEverywhere(ctx context.Context, message online.Message) (err error) {
	err = m.deliverHere(message)
	var others []string
	m.relay.Lookup(online.SightingKey+message.To, func(world, _ string) { others = append(others, world) })
	for _, world := range others {
		if there := m.asks.Ask(ctx, world, wire.JSON(relayed(message))); there == nil || errors.Is(err, online.ErrUnreachable) {
			err = there
		}
	}
	if err == nil {
		m.online.with(func(core *online.Core, now time.Duration) { core.Receipts.Note(now, message) })
	}
	return err
}

func (m *Messages) deliverHere(message online.Message) (err error) {
	var retry bool
	m.online.with(func(core *online.Core, now time.Duration) {
		retry = core.Receipts.Has(message)
		err = core.Deliver(now, message)
	})
	if err == nil && !retry {
		m.online.config.Post.Heard.Add(heard.Line{Channel: api.ChannelMessage, From: message.From, Text: message.Text}, message.To)
	}
	return err
}

func parseRelayed(data []byte) (online.Message, error) {
	var r relayed
	err := json.Unmarshal(data, &r)
	if err == nil {
		r.Text, err = chat.Clean(api.ChannelMessage, r.Text)
	}
	if err != nil || !userid.IsCanonical(r.From) || !userid.IsCanonical(r.To) || len(r.ID) > model.MaxMessageID {
		return online.Message{}, api.BadRequest.Errorf("the private message is not valid") // The cause could quote its text.
	}
	return online.Message(r), nil
}

// run takes the messages from other worlds.
func (m *Messages) run(ctx context.Context) {
	defer m.unchecked.Wait()
	m.asks.Run(ctx, func(data []byte, reply func(error)) {
		message, err := parseRelayed(data)
		deliver := func() { reply(m.deliverRelayed(ctx, message)) }
		if err != nil {
			m.relay.Malformed(err)
			reply(err)
		} else if !m.unchecked.Add(message.From, maxUnchecked, func() { _ = guard.Run(m.db.Log, "a message from another world", deliver) }) { // Run logs a panic.
			reply(online.ErrFlooded)
		}
	})
}

// deliverRelayed delivers a message if this world too finds the two to be friends.
func (m *Messages) deliverRelayed(ctx context.Context, message online.Message) error {
	// News of a friendship that has only just begun can still be on its way.
	if circle := m.circles.Of(message.To); circle == nil || !circle.Friends.Has(message.From) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if mutual, err := m.db.Mutual(ctx, message.From, message.To); err != nil {
			return unavailable(m.db, err)
		} else if !mutual {
			return online.ErrUnreachable
		}
	}
	return m.deliverHere(message)
}

// Announce shows an operator's text to every player on every world.
func (m *Messages) Announce(text string) error {
	text, err := chat.Clean(api.ChannelMessage, text)
	if err != nil {
		return err
	}
	return m.topics.Publish(announcementTopic, []byte(text))
}

func (m *Messages) hearAnnouncement(_ context.Context, _ string, data []byte) error {
	text, err := chat.Clean(api.ChannelMessage, string(data))
	if err == nil {
		m.online.with(func(core *online.Core, now time.Duration) { core.Announce(now, text) })
	}
	return err
}
