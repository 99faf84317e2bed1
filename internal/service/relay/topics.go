package relay

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// OwnTopics starts the topics that are Plaza's.
const OwnTopics = "plaza/"

const (
	maxTopicBytes     = 128
	maxPublishedBytes = 32 << 10
	// maxUndelivered bounds what waits for one subscription.
	maxUndelivered = 1024
	topicTimeout   = 3 * time.Second
)

// topics are the studio's subscriptions on this world.
type topics struct {
	ctx   context.Context
	log   guard.Logger
	lanes guard.Lanes

	mu      sync.Mutex
	last    int
	byTopic map[string][]*subscription
}

type subscription struct {
	lane      string
	callback  guard.Callback
	handle    func(ctx context.Context, world string, data []byte) error
	cancelled atomic.Bool
}

// Subscribe has handle called with what any world publishes on a topic, one call at a time.
func (w *Worlds) Subscribe(topic string, handle func(ctx context.Context, world string, data []byte) error) (cancel func()) {
	t := &w.topics
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last++; t.byTopic == nil {
		t.byTopic = map[string][]*subscription{}
	}
	s := &subscription{lane: strconv.Itoa(t.last), handle: handle, callback: guard.Callback{Name: "the subscriber of topic " + topic, Timeout: topicTimeout, Log: t.log}}
	t.byTopic[topic] = append(t.byTopic[topic], s)
	return func() {
		s.cancelled.Store(true)
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.byTopic[topic] = slices.DeleteFunc(t.byTopic[topic], func(other *subscription) bool { return other == s }); len(t.byTopic[topic]) == 0 {
			delete(t.byTopic, topic)
		}
	}
}

// Publish sends data to a topic's subscribers on every world. ErrCut means that only this world's have it.
func (w *Worlds) Publish(topic string, data []byte) error {
	if topic == "" || len(topic) > maxTopicBytes || !utf8.ValidString(topic) || len(data) > maxPublishedBytes {
		return fmt.Errorf("plaza: a topic is text of 1 to %d bytes, and takes up to %d bytes of data", maxTopicBytes, maxPublishedBytes)
	}
	w.topics.deliver(w.config.World, topic, data)
	if w.Shared() && !w.post("", gossip.Letter{Kind: kindTopic, Subject: topic, Data: data}) {
		return ErrCut
	}
	return nil
}

func (t *topics) deliver(world, topic string, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byTopic[topic] {
		own := bytes.Clone(data)
		queued := t.lanes.Add(s.lane, maxUndelivered, func() {
			if s.cancelled.Load() {
				return
			}
			if err := s.callback.Do(t.ctx, func(ctx context.Context) error { return s.handle(ctx, world, own) }); err != nil {
				t.log.Error("plaza: %v", err)
			}
		})
		if !queued {
			t.log.Error("plaza: %s is %d messages behind, and misses one", s.callback.Name, maxUndelivered)
		}
	}
}
