package presence

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

// onOneAndTwoWorlds has ann on here and bob on there, which are the same world and then two.
func onOneAndTwoWorlds(t *testing.T, test func(s *stage, here, there *world, ann, bob client)) {
	for _, count := range []string{"one", "two"} {
		t.Run(count, func(t *testing.T) {
			onStage(t, func(s *stage) {
				var here, there *world
				if count == "one" {
					here = s.start("alone")
					there = here
				} else {
					here, there = s.start("oak"), s.start("elm")
				}
				test(s, here, there, here.connect(s.ann), there.connect(s.bob))
			})
		})
	}
}

func TestAFriendIsOnlineUntilTheGraceIsOver(t *testing.T) {
	onOneAndTwoWorlds(t, func(s *stage, here, there *world, ann, bob client) {
		s.want(ann.sees(s.bob), friend{"bob", there.Friends.world, "town", "", true})
		s.want(here.connect(s.cat).sees(s.bob), friend{})
		there.disconnect(bob)
		s.want(ann.sees(s.bob).Online, true)
		pass(grace)
		s.want(ann.sees(s.bob), friend{Username: "bob"})
		_, lapsed := there.lapsed.Load(s.bob.ID)
		s.want(lapsed && there.Circles.Of(s.bob.ID) == nil, true)
		entries, _, err := here.Friends.List(s.Context(), s.ann.ID, "")
		s.must(err)
		s.want(len(entries) == 1 && strings.Contains(string(entries[0]), `"online":false,"last_seen":`), true)
	})
}

func TestAStatusAndAMuteHoldWhereverTheyAreSet(t *testing.T) {
	onOneAndTwoWorlds(t, func(s *stage, here, there *world, ann, _ client) {
		_, err := here.Statuses.SetStatus(s.Context(), s.bob.ID, nil, new(" brb "))
		s.must(err)
		s.want(ann.sees(s.bob).Text, "brb")
		s.must(here.Statuses.Mute(s.Context(), s.bob.ID, time.Minute))
		s.want(ann.sees(s.bob).Text, "")
		_, err = there.Messages.Message(s.Context(), s.bob.ID, s.ann.ID, "", "hi")
		s.want(token(err), api.Muted)
		_, err = here.Statuses.SetStatus(s.Context(), s.bob.ID, nil, new("x"))
		s.want(token(err), api.Muted)
		person, err := there.Statuses.Inspect(s.Context(), s.bob.ID)
		s.want(err == nil && person.Online && person.MutedUntil != "" && len(person.Sockets) == 1, true)
		pass(time.Minute)
		s.want(ann.sees(s.bob).Text, "brb")
		_, err = here.Statuses.SetStatus(s.Context(), s.bob.ID, new(true), nil)
		s.must(err)
		s.want(ann.sees(s.bob).Online, false)
		s.want(token(here.Friends.Reach(s.Context(), s.ann.ID, s.bob.ID)), api.NotFound)
	})
}

func TestAMessageArrivesOnceAndAnAnnouncementEverywhere(t *testing.T) {
	onOneAndTwoWorlds(t, func(s *stage, here, _ *world, ann, bob client) {
		for _, id := range []string{"1", "1", "2"} {
			_, err := here.Messages.Message(s.Context(), s.ann.ID, s.bob.ID, id, "line "+id)
			s.must(err)
		}
		_, err := here.Messages.Message(s.Context(), s.cat.ID, s.bob.ID, "", "psst")
		s.want(token(err), api.NotFound)
		s.want(bob.told().messages, "line 1;line 2;")
		s.must(here.Messages.Announce("Closing"))
		s.want(ann.told().notices+bob.told().notices, "announcement Closing;announcement Closing;")
	})
}

func TestARefreshOfOneEndReachesTheOther(t *testing.T) {
	onOneAndTwoWorlds(t, func(s *stage, here, there *world, ann, bob client) {
		s.db.SetEdge(s.ann.ID, s.bob.ID, nakamatest.Blocks)
		s.must(here.Loader.Refresh(s.Context(), s.ann.ID))
		s.want(ann.sees(s.bob).Online || bob.sees(s.ann).Online || here.Circles.Hears(s.ann.ID, s.bob.ID), false)
		// The world that hears of this change has nothing to compare it with.
		s.db.Befriend(s.cat.ID, s.bob.ID)
		s.must(here.Loader.Refresh(s.Context(), s.cat.ID))
		pass(time.Second)
		s.want(there.Circles.Of(s.bob.ID).Friends.Has(s.cat.ID), true)
		s.db.Befriend(s.ann.ID, s.bob.ID)
		pass(time.Minute)
		s.want(bob.sees(s.ann).Online, true)
	})
}

func TestAFriendElsewhereIsARedirectOrUnavailable(t *testing.T) {
	onStage(t, func(s *stage) {
		oak, elm := s.start("oak"), s.start("elm")
		oak.connect(s.ann)
		elm.connect(s.bob)
		way, _ := errors.AsType[*model.Redirect](oak.Friends.Reach(s.Context(), s.ann.ID, s.bob.ID))
		s.want(*way, model.Redirect{World: "elm", Address: "elm:7350"})
		s.broker.SetCut("oak", true)
		pass(6 * time.Second)
		s.want(token(oak.Friends.Reach(s.Context(), s.ann.ID, s.bob.ID)), api.Unavailable)
	})
}

func TestANewcomerWaitsForTheDatabase(t *testing.T) {
	onStage(t, func(s *stage) {
		w := s.start("alone")
		ann := w.connect(s.ann)
		s.db.Down()
		w.connect(s.bob)
		s.want(token(w.Loader.AwaitLoaded(s.Context(), s.bob.ID)), api.Unavailable)
		s.want(ann.sees(s.bob).Online, false)
		s.db.Up()
		s.must(w.Loader.AwaitLoaded(s.Context(), s.bob.ID))
		s.want(ann.sees(s.bob).Online, true)
	})
}

func TestTheNewestSocketIsTheDefaultAndAllGetSeatNews(t *testing.T) {
	onStage(t, func(s *stage) {
		w := s.start("alone")
		older, newer := w.connect(s.ann), w.connect(s.ann)
		found, _ := w.Online.Socket(s.ann.ID, "")
		s.want(found.SessionID, newer.SessionID)
		_, err := w.Online.Socket(s.bob.ID, older.SessionID)
		s.want(token(err), api.NoSocket)
		w.Online.Tell(s.ann.ID, model.SeatNews{Notice: string(api.NoticeQueued)})
		s.want(older.told().notices+newer.told().notices, "queued ;queued ;")
	})
}

func TestTheStudiosFilterFailsOnlyItsOwnCall(t *testing.T) {
	onStage(t, func(s *stage) {
		w := s.start("alone", func(c *Config) {
			c.FilterText = func(ctx context.Context, text api.Text) (string, error) {
				switch text.Body {
				case "hang":
					<-ctx.Done()
					return "", ctx.Err()
				case "panic":
					panic("boom")
				}
				return strings.ReplaceAll(text.Body, "rude", ""), nil
			}
		})
		w.connect(s.ann)
		bob := w.connect(s.bob)
		for text, want := range map[string]api.Token{"hang": api.Unavailable, "panic": api.Unavailable, "rude": api.Forbidden, "rude hi": "", " ": api.BadRequest} {
			_, err := w.Messages.Message(s.Context(), s.ann.ID, s.bob.ID, "", text)
			s.want(token(err), want)
		}
		s.want(bob.told().messages, "hi;")
	})
}

func TestAnOperatorIsToldWhy(t *testing.T) {
	onStage(t, func(s *stage) {
		w := s.start("alone")
		w.connect(s.ann)
		explain := func(other nakamatest.User, want string) {
			s.Helper()
			if _, why, err := w.Friends.Explain(s.Context(), s.ann.ID, other.ID); err != nil || !strings.Contains(why, want) {
				s.Fatal(why, err)
			}
		}
		explain(s.bob, "is offline")
		explain(s.cat, "are not friends")
		s.db.SetEdge(s.cat.ID, s.ann.ID, nakamatest.Blocks)
		explain(s.cat, "has blocked the player")
		w.connect(s.bob)
		explain(s.bob, "is online")
		s.db.SetEdge(s.ann.ID, s.bob.ID, nakamatest.Blocks)
		explain(s.bob, "friends no more")
	})
}
