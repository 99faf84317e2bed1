package online

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
)

func twoFriends(t *testing.T) (w *world, viewer *client, subject *person) {
	w = newWorld(t, 2)
	w.befriendAll()
	viewer, subject = w.connect(w.people[0]), w.people[1]
	w.connect(subject)
	w.pass(time.Second)
	viewer.sentAt = viewer.sentAt[:1]
	return w, viewer, subject
}

func (w *world) disconnect(p *person) {
	p.sockets = nil
	w.core.Look(w.now, p.id)
}

func TestAReconnectWithinTheGraceTellsNothing(t *testing.T) {
	w, viewer, subject := twoFriends(t)
	w.disconnect(subject)
	w.pass(grace - step)
	w.open(subject) // Its start event is lost, too.
	if w.pass(time.Minute); len(viewer.sentAt) > 1 {
		t.Fatal("the viewer was told something")
	}
	w.disconnect(subject)
	if w.pass(grace + placeInterval); len(viewer.sentAt) != 2 || len(viewer.online) > 0 {
		t.Fatalf("%d messages, and online: %v", len(viewer.sentAt), viewer.online)
	}
}

func TestAnInvisibleLoginLeavesNoTrace(t *testing.T) {
	w, viewer, subject := twoFriends(t)
	w.setStatus(subject, true, "")
	w.pass(time.Second)
	lastSeen, messages := w.saved[subject.id], len(viewer.sentAt)
	for range 3 {
		w.disconnect(subject)
		w.pass(time.Minute)
		w.connect(subject)
		subject.place.Space += "x"
		w.pass(2 * saveInterval)
	}
	if lastSeen != 1001 || w.saved[subject.id] != lastSeen || len(viewer.sentAt) != messages {
		t.Fatalf("last_seen went from %d to %d, and %d messages came", lastSeen, w.saved[subject.id], len(viewer.sentAt)-messages)
	}
}

func TestFlappingIsDampedAndHidingNeverIs(t *testing.T) {
	w, viewer, subject := twoFriends(t)
	for i := range 200 {
		subject.place.Space = fmt.Sprint(i)
		w.pass(300 * time.Millisecond)
	}
	if len(viewer.sentAt) > 42 {
		t.Fatalf("%d messages in a minute", len(viewer.sentAt))
	}
	w.setStatus(subject, true, "")
	if w.pass(gatherFor + step); len(viewer.online) > 0 {
		t.Fatal("still shown")
	}
}

func TestAStormIsBatchedAndALoneChangeIsNotKeptWaiting(t *testing.T) {
	w := newWorld(t, 102)
	w.befriendAll()
	viewer := w.connect(w.people[0])
	for _, p := range w.people[1:101] {
		w.connect(p)
		w.pass(100 * time.Millisecond)
	}
	if w.pass(2 * time.Second); len(viewer.sentAt) > 35 {
		t.Fatalf("%d messages for 100 logins in 10 s", len(viewer.sentAt))
	}
	w.connect(w.people[101])
	if w.pass(2 * step); len(viewer.online) != 101 {
		t.Fatal("a lone change waited")
	}
}

func TestMessagesAreBoundedAndARetryIsDeliveredOnce(t *testing.T) {
	w, viewer, sender := twoFriends(t)
	send := func(id int) error {
		return w.core.Deliver(w.now, Message{ID: fmt.Sprint(id), From: sender.id, To: viewer.UserID, Text: fmt.Sprint(id)})
	}
	var want []string
	for i := range maxWaitingMessages {
		if err := errors.Join(send(i), send(i)); err != nil {
			t.Fatal(err)
		}
		want = append(want, fmt.Sprint(i))
	}
	if err := send(-1); !strings.HasPrefix(fmt.Sprint(err), "rate_limited: ") {
		t.Fatal(err)
	}
	if w.pass(2 * time.Second); !slices.Equal(viewer.messages, want) {
		t.Fatal(viewer.messages)
	}
	w.disconnect(w.people[0])
	if err := send(-1); !strings.HasPrefix(fmt.Sprint(err), "unavailable: ") || send(0) != nil {
		t.Fatalf("within the grace: %v", err)
	}
	if w.pass(retryWindow + sweepInterval); !errors.Is(send(0), ErrUnreachable) || len(w.core.Receipts.at) > 0 {
		t.Fatal("the ids were never forgotten")
	}
}

func TestSeatNewsWaitsForTheNextSocketAndNeverNamesASeatThatIsGone(t *testing.T) {
	w, _, subject := twoFriends(t)
	w.disconnect(subject)
	w.core.Tell(w.now, subject.id, model.SeatNews{Seat: &model.Seat{GameID: "first"}})
	w.core.Tell(w.now, subject.id, model.SeatNews{Notice: string(api.NoticeRequeued), Game: "tag"})
	w.connect(subject)
	out, _ := w.core.Tick(w.now)
	if len(out) != 1 || !strings.HasPrefix(out[0].Data, `{"notices":[{"type":"requeued","game":"tag"}],"friends":[`) {
		t.Fatal(out)
	}
}

func TestOneUsersReloadShowsAndHidesBothAtOnce(t *testing.T) {
	w, viewer, subject := twoFriends(t)
	for _, friends := range []bool{false, true} {
		subject.lists[viewer.UserID] = friends
		w.core.Reload(subject.id)
		w.pass(gatherFor + 4*step)
		w.checkTruth()
	}
}
