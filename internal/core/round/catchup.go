package round

import (
	"fmt"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

const (
	snapshotVersion = 1
	maxViewBytes    = 128 << 10
	// pageBytes leaves room in a message for the status, which the first page carries.
	pageBytes = 5 << 10

	maxLogEvents = 256
	maxLogBytes  = 256 << 10
)

// eventLog numbers the events of one recipient, and keeps the latest.
type eventLog struct {
	last   uint64
	events []*api.GameEvent
	bytes  int
}

func sizeOf(event *api.GameEvent) int { return len(event.GetPayload().GetData()) + itemOverhead }

func (l *eventLog) add(payload *api.Payload) *api.GameEvent {
	l.last++
	event := &api.GameEvent{Number: l.last, Payload: payload}
	l.events, l.bytes = append(l.events, event), l.bytes+sizeOf(event)
	for len(l.events) > maxLogEvents || l.bytes > maxLogBytes {
		l.bytes -= sizeOf(l.events[0])
		l.events[0], l.events = nil, l.events[1:]
	}
	return event
}

// cut uses up a number, so that no earlier view can be brought up to date with events alone.
func (l *eventLog) cut() { *l = eventLog{last: l.last + 1} }

// since returns the events after a number, if the log still has them all.
func (l *eventLog) since(number uint64) ([]*api.GameEvent, bool) {
	if number > l.last || l.last-number > uint64(len(l.events)) {
		return nil, false
	}
	return l.events[uint64(len(l.events))-(l.last-number):], true
}

// snapshot returns the pages of a seat's view, or of the spectators' for nil. It returns none if the game has failed.
func (r *Round) snapshot(s *seat) (pages []*api.Snapshot) {
	if r.game == nil {
		return nil
	}
	r.guarded("View", func() {
		audience, log := minigame.ToSpectators(), &r.publicLog
		if s != nil {
			audience, log = minigame.ToSeat(s.Seat), &s.outbox.log
		}
		view := payloadOf("a view", r.game.View(audience), maxViewBytes)
		for offset := 0; offset == 0 || offset < len(view.GetData()); offset += pageBytes {
			page := &api.Snapshot{
				Version: snapshotVersion, Epoch: r.setup.Epoch, LastEvent: log.last, Spectator: s == nil,
				Offset: uint32(offset), Size: uint32(len(view.GetData())),
				View: &api.Payload{Type: view.GetType(), Data: view.GetData()[offset:min(offset+pageBytes, len(view.GetData()))]},
			}
			if s != nil {
				page.Seat, page.Team, page.LastInput = uint32(s.Seat), uint32(s.Team), s.outbox.lastInput
			}
			pages = append(pages, page)
		}
		pages[0].Status = r.status()
	})
	return pages
}

// ViewOf returns what a snapshot of a seat would hold now.
func (r *Round) ViewOf(number int) (view minigame.Message) {
	for _, page := range r.snapshot(&r.seats[number]) {
		view = minigame.Message{Type: page.GetView().GetType(), Data: append(view.Data, page.GetView().GetData()...)}
	}
	return view
}

// Question asks for a user's view of a round.
type Question struct {
	UserID string
	// SessionID is the socket that will go on from the answer.
	SessionID string
	// Since, if set, asks for only the events after it in Epoch.
	Epoch uint32
	Since *uint64
	// Cursor asks for more of an earlier answer.
	Cursor string
}

// Answer has a page of a snapshot, or events. With a Cursor, there is more.
type Answer struct {
	Snapshot *api.Snapshot
	Events   *api.GameUpdate
	Cursor   string
}

// catchUp is what a seat's player has been given through RPCs.
type catchUp struct {
	// pages are those of the last snapshot, until all have been fetched. serial tells it from earlier ones.
	pages  []*api.Snapshot
	serial int
	// sessionID has everything up to event upTo, and needs no snapshot when it joins.
	sessionID string
	upTo      uint64
}

const (
	eventsCursor = "events-%d-%d"
	pagesCursor  = "pages-%d-%d"
)

// Answer gives a player their seat's view or events, and anyone else the spectators'.
func (r *Round) Answer(now time.Duration, q Question) (Answer, error) {
	r.step(now)
	var s *seat
	if at := slices.IndexFunc(r.seats, func(s seat) bool { return s.taken() && s.UserID == q.UserID }); at >= 0 {
		s = &r.seats[at]
	}
	answer, upTo, err := r.answer(s, q)
	if s != nil && err == nil && answer.Cursor == "" {
		s.catchUp = catchUp{serial: s.catchUp.serial, sessionID: q.SessionID, upTo: upTo}
	}
	return answer, err
}

func (r *Round) answer(s *seat, q Question) (_ Answer, upTo uint64, _ error) {
	if q.Cursor != "" {
		var serial, page int
		if _, err := fmt.Sscanf(q.Cursor, pagesCursor, &serial, &page); err == nil &&
			s != nil && serial == s.catchUp.serial && page > 0 && page < len(s.catchUp.pages) {
			return s.catchUp.page(page)
		}
		q.Since = new(uint64)
		if _, err := fmt.Sscanf(q.Cursor, eventsCursor, &q.Epoch, q.Since); err != nil {
			return Answer{}, 0, api.BadRequest.Errorf("that cursor is not good any more; ask again without one")
		}
	}
	log, update := &r.publicLog, &api.GameUpdate{Time: r.now.Milliseconds()}
	if s != nil {
		log, update.LastInput = &s.outbox.log, s.outbox.lastInput
	}
	if q.Since != nil && q.Epoch == r.setup.Epoch {
		if missed, kept := log.since(*q.Since); kept {
			return r.eventPage(update, missed), log.last, nil
		}
	}
	pages := r.snapshot(s)
	switch {
	case pages == nil:
		return Answer{}, 0, api.NotFound.Errorf("this game has ended")
	case s == nil: // A spectators' view that needs more than a page has aborted the round.
		return Answer{Snapshot: pages[0]}, 0, nil
	}
	s.catchUp = catchUp{pages: pages, serial: s.catchUp.serial + 1}
	return s.catchUp.page(0)
}

func (c *catchUp) page(number int) (answer Answer, upTo uint64, _ error) {
	if answer.Snapshot = c.pages[number]; number+1 < len(c.pages) {
		answer.Cursor = fmt.Sprintf(pagesCursor, c.serial, number+1)
	}
	return answer, answer.Snapshot.GetLastEvent(), nil
}

func (r *Round) eventPage(update *api.GameUpdate, missed []*api.GameEvent) Answer {
	size := 0
	for _, event := range missed {
		if size += sizeOf(event); size > updateBytes {
			return Answer{Events: update, Cursor: fmt.Sprintf(eventsCursor, r.setup.Epoch, event.GetNumber()-1)}
		}
		update.Events = append(update.Events, event)
	}
	return Answer{Events: update}
}

// resume starts a socket off: with the events since what it has been given, or else with a snapshot.
func (r *Round) resume(s *seat, sessionID string) {
	missed, kept := s.outbox.log.since(s.catchUp.upTo)
	s.outbox.waiting, s.outbox.owesAck = nil, true
	if kept && sessionID != "" && sessionID == s.catchUp.sessionID {
		for _, event := range missed {
			s.outbox.waiting = append(s.outbox.waiting, outgoing{event: event, size: sizeOf(event)})
		}
	} else {
		r.queueSnapshot(s)
	}
	s.catchUp.sessionID = ""
}
