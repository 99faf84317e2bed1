package presence

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/service/accounts"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/relay/relaytest"
	"github.com/nakama-plaza/plaza/internal/shutdown"
	"github.com/nakama-plaza/plaza/matches/space"
)

const grace = 5 * time.Second

// stage is a database in which ann and bob are friends, and cat is a stranger.
type stage struct {
	*testing.T
	db            *nakamatest.Database
	broker        *relaytest.Broker
	ann, bob, cat nakamatest.User
}

func onStage(t *testing.T, test func(s *stage)) {
	synctest.Test(t, func(t *testing.T) {
		db := nakamatest.NewDatabase(t)
		s := &stage{T: t, db: db, broker: &relaytest.Broker{}, ann: db.AddUser("ann"), bob: db.AddUser("bob"), cat: db.AddUser("cat")}
		db.Befriend(s.ann.ID, s.bob.ID)
		test(s)
	})
}

// world has everyone in the town, and nobody in a game.
type world struct {
	*Service
	server *nakamatest.Server
	stop   func()
	// lapsed has those whose tickets were given up.
	lapsed sync.Map
}

func (*world) SpaceOf(string) (space.ID, bool)             { return space.ID{Name: "town"}, true }
func (*world) Holds(time.Duration, string) bool            { return true }
func (*world) GameOf(time.Duration, string) (string, bool) { return "", false }
func (*world) TakeMoved() []string                         { return nil }

func (w *world) Lapse(userID string) { w.lapsed.Store(userID, true) }

// start joins the world to the broker, unless it is named "alone".
func (s *stage) start(name string, changed ...func(*Config)) *world {
	w := &world{server: nakamatest.NewServer(s.db, nakamatest.Config{Name: name})}
	link := relay.Config{World: name, Address: name + ":7350", Prefix: "plaza", Log: w.server.Log}
	if name != "alone" {
		link.Dial = s.broker.Dialer(name)
	}
	others, err := relay.New(link)
	s.must(err)
	topics := relay.NewTopics(others)
	config := Config{
		Post: delivery.Post{Nakama: w.server.Nakama, Log: w.server.Log}, DB: w.server.SQL, World: name, OfflineGrace: grace, FriendRefresh: time.Minute,
		Rooms: w, Seats: w, Relay: others, Topics: topics, Asks: relay.NewAsks(others), FriendsChanged: changes.NewQueue(),
		Names: accounts.NewCache(w.server.SQL).Names, Backlog: shutdown.NewBacklog(),
	}
	for _, change := range changed {
		change(&config)
	}
	w.Service = New(config)
	ctx, cancel := context.WithCancel(s.Context())
	var running sync.WaitGroup
	for _, run := range []func(context.Context){others.Run, topics.Run, w.Run} {
		running.Go(func() { run(ctx) })
	}
	w.stop = func() { cancel(); running.Wait() }
	s.Cleanup(w.stop)
	pass(time.Second)
	return w
}

func pass(period time.Duration) {
	time.Sleep(period)
	synctest.Wait()
}

func (s *stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *stage) want(got, want any) {
	s.Helper()
	if got != want {
		s.Fatalf("got %+v, want %+v", got, want)
	}
}

func token(err error) api.Token {
	if refusal, is := errors.AsType[*api.Error](err); is {
		return refusal.Token
	} else if err != nil {
		return api.Internal
	}
	return ""
}

type client struct{ *nakamatest.Socket }

func (w *world) connect(user nakamatest.User) client {
	c := client{w.server.Connect(user)}
	w.Online.Look(user.ID)
	pass(time.Second)
	return c
}

func (w *world) disconnect(c client) {
	c.Close()
	synctest.Wait()
	w.Online.Look(c.User.ID)
}

type friend struct {
	Username, World, Space, Text string
	Online                       bool
}

// told is all that a client has had on the presence stream, after a second more.
type told struct {
	friends           map[string]friend
	messages, notices string
}

func (c client) told() told {
	pass(time.Second)
	all := told{friends: map[string]friend{}}
	for _, envelope := range c.Received() {
		var news struct {
			Friends []struct {
				friend
				UserID string `json:"user_id"`
			}
			Messages, Notices []struct{ Type, Text string }
		}
		if data := envelope.GetStreamData().GetData(); data != "" && json.Unmarshal([]byte(data), &news) != nil {
			panic(data)
		}
		for _, f := range news.Friends {
			all.friends[f.UserID] = f.friend
		}
		for _, m := range news.Messages {
			all.messages += m.Text + ";"
		}
		for _, n := range news.Notices {
			all.notices += n.Type + " " + n.Text + ";"
		}
	}
	return all
}

func (c client) sees(user nakamatest.User) friend { return c.told().friends[user.ID] }
