package relay_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/relay/relaytest"
)

// world answers an ask with the refusal that it spells, and not at all if that is "silence".
type world struct {
	*relay.Relay
	*relay.Topics
	*relay.Asks
	log  *nakamatest.Log
	stop func()
}

func start(t *testing.T, broker *relaytest.Broker, name string) *world {
	t.Helper()
	config := relay.Config{World: name, Address: name + ":7350", Capacity: 9, Prefix: "plaza", Draining: func() bool { return name == "elm" }}
	w := &world{log: &nakamatest.Log{}}
	if config.Log = w.log; broker != nil {
		config.Dial = broker.Dialer(name)
	}
	var err error
	if w.Relay, err = relay.New(config); err != nil {
		t.Fatal(err)
	}
	w.Topics, w.Asks = relay.NewTopics(w.Relay), relay.NewAsks(w.Relay)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { w.Relay.Run(ctx) })
	running.Go(func() { w.Topics.Run(ctx) })
	running.Go(func() {
		w.Asks.Run(ctx, func(data []byte, reply func(error)) {
			if len(data) == 0 {
				reply(nil)
			} else if string(data) != "silence" {
				reply(api.Token(data).Errorf("no"))
			}
		})
	})
	w.stop = func() { cancel(); running.Wait() }
	t.Cleanup(w.stop)
	return w
}

func pass(period time.Duration) {
	time.Sleep(period)
	synctest.Wait()
}

func withTwoWorlds(t *testing.T, test func(t *testing.T, broker *relaytest.Broker, oak, elm *world)) {
	synctest.Test(t, func(t *testing.T) {
		broker := &relaytest.Broker{}
		oak, elm := start(t, broker, "oak"), start(t, broker, "elm")
		pass(2 * time.Second)
		test(t, broker, oak, elm)
	})
}

func (w *world) entry(key string) (found string) {
	w.Lookup(key, func(world, value string) { found += world + "=" + value })
	return found
}

// record subscribes to "news", and returns what gives all that has come so far.
func (w *world) record() (heard func() []string, cancel func()) {
	var mu sync.Mutex
	var all []string
	cancel = w.Subscribe("news", func(_ context.Context, world string, data []byte) error {
		mu.Lock()
		defer mu.Unlock()
		all = append(all, world+":"+string(data))
		return nil
	})
	return func() []string {
		synctest.Wait()
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(all)
	}, cancel
}

func TestWorldsListEachOtherUntilOneIsSilent(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, _ *relaytest.Broker, oak, elm *world) {
		elm.SetPopulation(3)
		pass(2 * time.Second)
		if got := fmt.Sprint(oak.List(), oak.Find("elm").Address); got != "[{elm {elm:7350 3 9 true} false} {oak {oak:7350 0 9 false} true}]elm:7350" {
			t.Fatal(got)
		}
		elm.stop()
		if pass(6 * time.Second); oak.Find("elm") != nil || oak.Health().Peers != 0 || oak.Cut() {
			t.Fatalf("after a silence: %+v", oak.Health())
		}
	})
}

func TestEntriesSetDuringACutArriveAfterIt(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, broker *relaytest.Broker, oak, elm *world) {
		changed := make(chan string, 8)
		go elm.Changed().Serve(t.Context(), elm.log, "test", func(key string) { changed <- key })
		broker.SetCut("oak", true)
		oak.Set("k", "1")
		if pass(2 * time.Second); !oak.Cut() || oak.Health().Dropped == 0 || elm.entry("k") != "" {
			t.Fatalf("during the cut: %+v", oak.Health())
		}
		broker.SetCut("oak", false)
		if pass(time.Second); elm.entry("k") != "oak=1" || <-changed != "k" {
			t.Fatalf("the entry is %q", elm.entry("k"))
		}
	})
}

func TestASecondWorldWithALiveIDDoesNotStart(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, broker *relaytest.Broker, oak, elm *world) {
		_, err := relay.New(relay.Config{World: "oak", Prefix: "plaza", Dial: broker.Dialer("twin"), Log: &nakamatest.Log{}})
		if err == nil || !strings.Contains(err.Error(), "PLAZA_WORLD") {
			t.Fatal(err)
		}
		if pass(10 * time.Second); oak.Duplicate() || elm.Find("oak").Address != "oak:7350" {
			t.Fatal("the first has given way")
		}
	})
}

func TestAnAskGetsTheAnswerOrUnavailable(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, broker *relaytest.Broker, oak, _ *world) {
		for data, want := range map[string]string{"": "<nil>", "muted": "muted: no", "silence": "unavailable: the other world did not answer; try again"} {
			if got := fmt.Sprint(oak.Ask(t.Context(), "elm", []byte(data))); got != want {
				t.Errorf("%q got %s", data, got)
			}
		}
		if broker.SetCut("oak", true); !errors.Is(oak.Ask(t.Context(), "elm", nil), relay.ErrCut) {
			t.Error("an ask during a cut was not refused")
		}
	})
}

func TestAPublicationReachesEveryWorldInOrder(t *testing.T) {
	withTwoWorlds(t, func(t *testing.T, broker *relaytest.Broker, oak, elm *world) {
		here, _ := oak.record()
		there, cancel := elm.record()
		err := errors.Join(oak.Publish("news", []byte("a")), oak.Publish("other", nil), oak.Publish("news", []byte("b")))
		synctest.Wait()
		cancel()
		err = errors.Join(err, oak.Publish("news", []byte("c")))
		if broker.SetCut("oak", true); err != nil || !errors.Is(oak.Publish("news", []byte("d")), relay.ErrCut) {
			t.Fatal(err)
		}
		if got := fmt.Sprint(here(), there()); got != "[oak:a oak:b oak:c oak:d] [oak:a oak:b]" {
			t.Fatal(got)
		}
	})
}

func TestAWorldAloneHasTopicsWithLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		oak := start(t, nil, "oak")
		heard, _ := oak.record()
		oak.Subscribe("news", func(context.Context, string, []byte) error { panic("boom") })
		if oak.Publish("", nil) == nil || oak.Publish("news", make([]byte, 32<<10+1)) == nil || oak.Publish("news", []byte("a")) != nil {
			t.Fatal("the limits do not hold")
		}
		if !slices.Equal(heard(), []string{"oak:a"}) || oak.log.Lines("panic in the subscriber of topic news") == nil || oak.Cut() {
			t.Fatal(heard(), oak.log.Lines(""))
		}
	})
}

func TestASlowSubscriberMissesNothingAndNeverOverlaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		oak := start(t, nil, "oak")
		others, _ := oak.record()
		steps := make(chan string, 4)
		oak.Subscribe("news", func(_ context.Context, _ string, data []byte) error {
			steps <- "begin " + string(data)
			time.Sleep(10 * time.Second)
			steps <- "end " + string(data)
			return nil
		})
		if err := errors.Join(oak.Publish("news", []byte("a")), oak.Publish("news", []byte("b"))); err != nil || len(others()) != 2 {
			t.Fatal(err, others())
		}
		if got := fmt.Sprint([]string{<-steps, <-steps, <-steps, <-steps}); got != "[begin a end a begin b end b]" || oak.log.Lines("topic news was too slow") == nil {
			t.Fatal(got, oak.log.Lines(""))
		}
	})
}

func TestAPublicationTooLargeForTheBrokerIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		oak := start(t, &relaytest.Broker{MaxPayload: 8 << 10}, "oak")
		if err := oak.Publish("news", make([]byte, 7<<10)); err == nil || !strings.Contains(err.Error(), "max_payload") {
			t.Fatal(err)
		}
		if err := oak.Publish("news", make([]byte, 4<<10)); err != nil {
			t.Fatal(err)
		}
	})
}
