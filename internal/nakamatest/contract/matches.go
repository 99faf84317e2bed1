package contract

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
)

func (c *Check) match() *probe {
	p, key := &probe{release: make(chan struct{})}, rand.Text()
	c.server.probes.Store(key, p)
	var err error
	p.id, err = c.nk.MatchCreate(c.ctx, matchKind, map[string]any{"key": key})
	c.ok("creating a match", err)
	return p
}

func (c *Check) member(m *probe) client {
	joiner := c.connect(c.user())
	c.ok("joining", joiner.JoinMatch(m.id, nil))
	c.awaitLine(&m.record, "join", joiner.sessionID)
	return joiner
}

func (c *Check) signal(m *probe, order string) {
	answer, err := c.nk.MatchSignal(c.ctx, m.id, order)
	c.ok("the signal "+order, err)
	c.equal("the answer", answer, line(order, nil))
}

// hold keeps a match's goroutine in a callback.
func (c *Check) hold(m *probe) (release func()) {
	go func() { _, _ = c.nk.MatchSignal(c.ctx, m.id, "hold") }() // It may time out, and the match is held all the same.
	c.awaitLine(&m.record, "signal", "hold")
	return sync.OnceFunc(func() { close(m.release) })
}

func (p *probe) seen(kind string) []string {
	return slices.DeleteFunc(p.all(), func(line string) bool { return !strings.HasPrefix(line, "["+kind) })
}

func matchMembers(c *Check) {
	m := c.match()
	kicked, leaver, dropper, stranger := c.member(m), c.member(m), c.member(m), c.connect(c.user())
	c.equal("a refused join", stranger.JoinMatch(m.id, map[string]string{"refuse": "not you"}),
		runtime.NewError("not you", int(rtapi.Error_MATCH_JOIN_REJECTED)))
	c.ok("joining again", leaver.JoinMatch(m.id, nil))
	c.equal("the attempts, without a member's second", len(m.seen("attempt")), 4)

	c.signal(m, "broadcast")
	c.equal("what the first member got", c.texts(kicked), []string{"to all", "to the first"})
	c.equal("what another got", c.texts(leaver), []string{"to all"})
	c.equal("what a stranger got", c.texts(stranger), []string(nil))
	listed, err := c.nk.MatchGet(c.ctx, m.id)
	c.ok("getting the match", err)
	c.equal("its label and size", line(listed.GetLabel().GetValue(), listed.GetSize()), line("new label", 3))
	id, node, _ := strings.Cut(m.id, ".")
	tracked, err := c.nk.StreamCount(6, id, "", node)
	c.ok("counting the match's stream", err)
	c.equal("the members on the match's stream", tracked, 3)

	c.signal(m, "kick the first")
	c.awaitLine(&m.record, "leave", kicked.sessionID, runtime.PresenceReasonLeave)
	for _, sender := range []client{stranger, kicked, leaver} {
		sender.SendMatchData(m.id, 1, []byte("hello"))
		c.flush(sender)
	}
	c.awaitLine(&m.record, "input", leaver.sessionID, "hello")
	c.equal("the inputs, without those of outsiders", len(m.seen("input")), 1)

	c.ok("leaving", leaver.LeaveMatch(m.id))
	c.awaitLine(&m.record, "leave", leaver.sessionID, runtime.PresenceReasonLeave)
	dropper.Close()
	c.awaitLine(&m.record, "leave", dropper.sessionID, runtime.PresenceReasonDisconnect)
}

func matchInputQueue(c *Check) {
	m := c.match()
	sender := c.member(m)
	release := c.hold(m)
	defer release()
	var want []string
	for i := range 140 {
		if sender.SendMatchData(m.id, 1, fmt.Append(nil, i)); i < 128 {
			want = append(want, line("input", sender.sessionID, i))
		}
	}
	c.equal("what the sender was told of the overflow", c.texts(sender), []string(nil))
	release()
	c.awaitLine(&m.record, "input", sender.sessionID, 127)
	sender.SendMatchData(m.id, 1, []byte("last"))
	c.awaitLine(&m.record, "input", sender.sessionID, "last")
	c.equal("the inputs", m.seen("input"), append(want, line("input", sender.sessionID, "last")))
}

func matchSignalQueue(c *Check) {
	const room, excess = 10, 3
	m := c.match()
	release := c.hold(m)
	defer release()
	results := make(chan error, room+excess)
	for range cap(results) {
		go func() {
			_, err := c.nk.MatchSignal(c.ctx, m.id, "queued")
			results <- err
		}()
	}
	for range excess {
		c.is("a signal with no room", <-results, runtime.ErrMatchBusy)
	}
	time.Sleep(time.Millisecond) // Were the queue shorter, a signal could still be on its way.
	release()
	for range room {
		<-results
	}
	c.signal(m, "last")
	c.equal("the signals that ran", len(m.seen("signal queued")), room)
}

func matchEnd(c *Check) {
	_, err := c.nk.MatchCreate(c.ctx, matchKind, map[string]any{"key": "none"})
	c.refused("a match with no state", err)
	_, err = c.nk.MatchSignal(c.ctx, "not an id", "")
	c.is("a signal to a bad id", err, runtime.ErrMatchIdInvalid)

	m := c.match()
	member := c.member(m)
	_, err = c.nk.MatchSignal(c.ctx, m.id, "end")
	c.is("a signal that ends the match", err, runtime.ErrMatchBusy)
	c.awaitLine(&m.record, "cancelled")
	_, err = c.nk.MatchSignal(c.ctx, m.id, "")
	c.is("a signal to a match that has ended", err, runtime.ErrMatchNotFound)
	listed, err := c.nk.MatchGet(c.ctx, m.id)
	c.ok("getting a match that has ended", err)
	c.equal("whether it is gone", listed == nil, true)
	c.equal("joining it", member.JoinMatch(m.id, nil), runtime.NewError("Match not found", int(rtapi.Error_MATCH_NOT_FOUND)))
	c.equal("the leaves", m.seen("leave"), []string{})
	c.equal("what its member was told", c.texts(member), []string(nil))
}
