package accounts_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/service/accounts"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/relay/relaytest"
)

func TestServerCodeErasesAPlayerWhoCanThenComeBack(t *testing.T) {
	inDuel(t, func(d duel) {
		// Her last_seen is being stored when the erasure comes.
		d.db.Inject(nakamatest.Fault{Call: "StorageWrite", About: "plaza_last_seen", Delay: 5 * time.Second})
		d.ann.MustCall("plaza_status", `{"invisible": true}`, nil)
		time.Sleep(time.Second)
		d.must(d.server.Plaza.Erase(d.Context(), d.ann.ID))
		d.wantErased(d.ann.User)
		time.Sleep(time.Minute)
		d.wantToldAndClosed(d.ann, "deleted")
		d.wantAnnGone()
		d.wantErased(d.ann.User)

		d.ann.Connect()
		d.ann.Enter("yard")
		if time.Sleep(time.Second); !d.ben.Told().Friends[d.ann.ID].Online {
			d.Fatal("she is not back")
		}
		if d.db.Down(); d.server.Plaza.Erase(d.Context(), d.ann.ID) == nil || d.server.Plaza.Erase(d.Context(), "ann") == nil {
			d.Fatal("an erasure that did not happen gave no error")
		}
	})
}

func TestAnErasureReachesEveryWorldOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, broker, erased := nakamatest.NewDatabase(t), &relaytest.Broker{}, make(chan string, 8)
		start := func(name string) (*nakamatest.Server, *accounts.Enforcer) {
			server := nakamatest.NewServer(db, nakamatest.Config{Name: name})
			others, err := relay.New(relay.Config{World: name, Prefix: "plaza", Dial: broker.Dialer(name), Log: server.Log})
			if err != nil {
				t.Fatal(err)
			}
			topics := relay.NewTopics(others)
			enforcer := accounts.NewEnforcer(accounts.Config{
				World: name, Log: server.Log, Topics: topics, Cache: accounts.NewCache(server.SQL),
				Sockets: accounts.NewSockets(delivery.Post{Nakama: server.Nakama, Log: server.Log}, false),
				Holders: func() []string { return nil }, Remove: func(context.Context, string, *api.Error) {},
				Erasers: accounts.Erasers{func(context.Context, ...string) error { erased <- name; return nil }},
			})
			for _, run := range []func(context.Context){others.Run, topics.Run, enforcer.Run} {
				go run(server.Context())
			}
			return server, enforcer
		}
		_, oak := start("oak")
		elm, _ := start("elm")
		socket := elm.Connect(db.AddUser("ann"))
		time.Sleep(2 * time.Second)
		err := oak.Erase(t.Context(), socket.User.ID)
		if time.Sleep(time.Minute); err != nil || len(erased) != 2 || fmt.Sprint(<-erased, <-erased) != "oakelm" || !socket.Closed() {
			t.Fatal(err, len(erased), socket.Closed())
		}
		if broker.SetCut("oak", true); oak.Erase(t.Context(), socket.User.ID) == nil {
			t.Fatal("no error, though the other world was not told")
		}
	})
}
