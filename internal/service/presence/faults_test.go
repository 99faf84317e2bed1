package presence

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

func TestAMuteWinsARaceWithThePlayersOwnStatusCalls(t *testing.T) {
	onOneAndTwoWorlds(t, func(s *stage, here, there *world, _, _ client) {
		s.db.Inject(nakamatest.Fault{Call: "StorageWrite", Delay: time.Millisecond})
		var calls sync.WaitGroup
		errs := make([]error, 25)
		for i := range errs {
			calls.Go(func() {
				_, errs[i] = there.Statuses.SetStatus(s.Context(), s.bob.ID, new(i%2 == 0), new(fmt.Sprint("brb ", i)))
			})
		}
		err := here.Statuses.Mute(s.Context(), s.bob.ID, -1)
		calls.Wait()
		s.must(err)
		for _, err := range errs {
			if token(err) != api.Muted {
				s.must(err)
			}
		}
		person, err := there.Statuses.Inspect(s.Context(), s.bob.ID)
		s.want(err == nil && person.MutedUntil != "", true)
	})
}

func TestWithTheDatabaseDownEachCallIsTrueOrUnavailable(t *testing.T) {
	onStage(t, func(s *stage) {
		w, ctx := s.start("alone"), s.Context()
		s.db.Befriend(s.ann.ID, s.cat.ID)
		w.connect(s.ann)
		w.connect(s.cat)
		s.db.Down()
		w.connect(s.bob)
		errs := map[string]error{"mute": w.Statuses.Mute(ctx, s.ann.ID, -1), "reach a newcomer": w.Friends.Reach(ctx, s.ann.ID, s.bob.ID)}
		_, errs["message a newcomer"] = w.Messages.Message(ctx, s.ann.ID, s.bob.ID, "", "hi")
		_, errs["a newcomer's message"] = w.Messages.Message(ctx, s.bob.ID, s.ann.ID, "", "hi")
		_, errs["status"] = w.Statuses.SetStatus(ctx, s.ann.ID, nil, nil)
		_, errs["inspect"] = w.Statuses.Inspect(ctx, s.ann.ID)
		_, _, errs["list"] = w.Friends.List(ctx, s.ann.ID, "")
		_, _, errs["explain"] = w.Friends.Explain(ctx, s.ann.ID, s.bob.ID)
		for call, err := range errs {
			if token(err) != api.Unavailable {
				s.Errorf("%s: %v", call, err)
			}
		}
		_, err := w.Messages.Message(ctx, s.ann.ID, s.cat.ID, "", "hi")
		s.must(err)
	})
}

func TestAStatusThatWasStoredWithNoAnswerStillHolds(t *testing.T) {
	onOneAndTwoWorlds(t, func(s *stage, here, _ *world, ann, _ client) {
		s.db.Inject(nakamatest.Fault{Call: "StorageWrite", About: "plaza_status", Err: nakamatest.ErrDown, AfterEffect: true})
		_, err := here.Statuses.SetStatus(s.Context(), s.bob.ID, new(true), nil)
		s.want(token(err), api.Unavailable)
		s.want(ann.sees(s.bob).Online, false)
	})
}

func TestNoticesWaitForTheNextSocket(t *testing.T) {
	expired := model.SeatNews{Notice: string(api.NoticeTicketExpired)}
	for name, story := range map[string]func(w *world, ann client){
		"told as the socket closes": func(w *world, ann client) {
			w.Online.Tell(ann.User.ID, model.SeatNews{Notice: string(api.NoticeQueued)})
			pass(50 * time.Millisecond)
			w.Online.Tell(ann.User.ID, expired)
			w.disconnect(ann)
		},
		"told within the grace": func(w *world, ann client) { w.disconnect(ann); w.Online.Tell(ann.User.ID, expired) },
		"told after it":         func(w *world, ann client) { w.disconnect(ann); pass(time.Minute); w.Online.Tell(ann.User.ID, expired) },
	} {
		t.Run(name, func(t *testing.T) {
			onStage(t, func(s *stage) {
				w := s.start("alone")
				story(w, w.connect(s.ann))
				pass(9 * time.Minute)
				s.want(w.connect(s.ann).told().notices, "ticket_expired ;")
				s.want(w.connect(s.ann).told().notices, "")
			})
		})
	}
}

func TestNewsThatIsOldOrUntrueIsNotTold(t *testing.T) {
	onStage(t, func(s *stage) {
		w := s.start("alone")
		w.Online.Tell(s.ann.ID, model.SeatNews{Notice: string(api.NoticeTicketExpired)})
		pass(11 * time.Minute)
		w.Online.Tell(s.ann.ID, model.SeatNews{Seat: &model.Seat{GameID: "gone"}})
		if all := fmt.Sprint(w.connect(s.ann).Received()); strings.Contains(all, "gone") || strings.Contains(all, "ticket_expired") {
			s.Fatal(all)
		}
	})
}

func TestWhatIsDueIsSentAsTheServiceStops(t *testing.T) {
	onStage(t, func(s *stage) {
		w := s.start("alone")
		ann := w.connect(s.ann)
		w.Online.Tell(s.ann.ID, model.SeatNews{Notice: string(api.NoticeQueued)})
		pass(50 * time.Millisecond)
		w.Online.Tell(s.ann.ID, model.SeatNews{Notice: string(api.NoticeTicketFailed)})
		w.stop()
		s.want(ann.told().notices, "queued ;ticket_failed ;")
	})
}

func TestTextIsCleanOnEveryPath(t *testing.T) {
	const raw, clean = "a\u202e\n\n\n\nb", "a\n\nb"
	onOneAndTwoWorlds(t, func(s *stage, here, there *world, ann, bob client) {
		_, err := here.Messages.Message(s.Context(), s.ann.ID, s.bob.ID, "", raw)
		s.must(err)
		s.must(here.Messages.Announce(raw))
		s.want(bob.told().messages+bob.told().notices, clean+";announcement "+clean+";")
		_, err = there.Statuses.SetStatus(s.Context(), s.bob.ID, nil, new(raw))
		s.must(err)
		s.want(ann.sees(s.bob).Text, clean)
		_, err = there.Statuses.SetStatus(s.Context(), s.bob.ID, nil, new("\u200b\u200d"))
		s.want(token(err), api.BadRequest)

		// An earlier release stored these as they were typed.
		for stored, want := range map[string]string{`a\u202e\n\n\n\nb`: clean, `\u200b`: ""} {
			user := s.db.AddUser("e\u202eve" + want)
			s.db.Befriend(s.ann.ID, user.ID)
			s.db.Put("plaza_status", user.ID, "", `{"version": 1, "revision": 1, "text": "`+stored+`"}`)
			there.connect(user)
			s.must(here.Loader.Refresh(s.Context(), s.ann.ID))
			seen := ann.sees(user)
			s.want(seen.Online && seen.Text == want && strings.HasPrefix(seen.Username, "eve"), true)
		}
		s.db.Befriend(s.ann.ID, s.db.AddUser("off\u202eline").ID)
		entries, _, err := here.Friends.List(s.Context(), s.ann.ID, "")
		s.want(err == nil && strings.Contains(fmt.Sprintf("%s", entries), `"offline"`), true)
	})
}

func TestTextFromAWorldOfAnEarlierReleaseIsCleanedHere(t *testing.T) {
	onStage(t, func(s *stage) {
		oak, elm := s.start("oak"), s.start("elm")
		ann := oak.connect(s.ann)
		elm.Friends.relay.Set("u:"+s.bob.ID, `{"n": "b\u202eob", "t": "\u200b"}`)
		s.want(ann.sees(s.bob), friend{Username: "bob", World: "elm", Online: true})
		ask := func(text string) error {
			return elm.Messages.asks.Ask(s.Context(), "oak", fmt.Appendf(nil, `{"id": "%s", "from": %q, "to": %q, "text": "%s"}`, text, s.bob.ID, s.ann.ID, text))
		}
		s.must(ask(`h\u202ei`))
		s.want(token(ask(`\u200b`)), api.BadRequest)
		s.want(ann.told().messages, "hi;")
	})
}
