package contract

import (
	"crypto/rand"
	"slices"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
)

const mode = 200

func (c *Check) join(label string, member client, hidden bool) bool {
	added, err := c.nk.StreamUserJoin(mode, "", "", label, member.id, member.sessionID, hidden, false, "")
	c.ok("joining a stream", err)
	return added
}

// sessionsOn returns sorted session ids.
func (c *Check) sessionsOn(mode uint8, subject, label string, hidden, notHidden bool) (sessionIDs []string) {
	presences, err := c.nk.StreamUserList(mode, subject, "", label, hidden, notHidden)
	c.ok("listing a stream", err)
	for _, p := range presences {
		sessionIDs = append(sessionIDs, p.GetSessionId())
	}
	slices.Sort(sessionIDs)
	return sessionIDs
}

func streamMembers(c *Check) {
	label, ann, ben := rand.Text(), c.connect(c.user()), c.connect(c.user())
	c.equal("which joins are new", []bool{c.join(label, ann, true), c.join(label, ann, false), c.join(label, ben, false)}, []bool{true, false, true})
	c.equal("the hidden", c.sessionsOn(mode, "", label, true, false), []string{ann.sessionID})
	c.equal("the visible", c.sessionsOn(mode, "", label, false, true), []string{ben.sessionID})
	count, err := c.nk.StreamCount(mode, "", "", label)
	c.ok("counting", err)
	c.equal("the count", count, 2)

	for range 2 {
		c.ok("leaving", c.nk.StreamUserLeave(mode, "", "", label, ann.id, ann.sessionID))
	}
	for member, want := range map[client]bool{ann: false, ben: true} {
		meta, err := c.nk.StreamUserGet(mode, "", "", label, member.id, member.sessionID)
		c.ok("getting a member", err)
		c.equal("whether they are on the stream", meta != nil, want)
	}
	c.ok("closing", c.nk.StreamClose(mode, "", "", label))
	c.equal("the members of a closed stream", c.sessionsOn(mode, "", label, true, true), []string(nil))
	_, err = c.nk.StreamCount(mode, "not an id", "", label)
	c.refused("a subject that is no UUID", err)
}

func streamSends(c *Check) {
	label, member, outsider := rand.Text(), c.connect(c.user()), c.connect(c.user())
	c.join(label, member, true)
	toOutsider, err := c.nk.StreamUserList(0, outsider.id, "", "", true, true)
	c.ok("listing sockets", err)
	data := []byte("raw")
	raw := &rtapi.Envelope{Message: &rtapi.Envelope_MatchData{MatchData: &rtapi.MatchData{Data: data}}}

	c.ok("sending to nil", c.nk.StreamSend(mode, "", "", label, "nil", nil, true))
	c.ok("sending to an empty list", c.nk.StreamSend(mode, "", "", label, "empty", []runtime.Presence{}, true))
	c.ok("sending to an outsider", c.nk.StreamSend(mode, "", "", label, "outsider", toOutsider, true))
	c.ok("sending invalid text", c.nk.StreamSend(mode, "", "", label, "\xff", nil, true))
	c.ok("sending an envelope", c.nk.StreamSendRaw(mode, "", "", label, raw, nil, true))
	copy(data, "new")
	c.equal("what the member got", c.texts(member), []string{"nil", "empty", "raw"})
	c.equal("what the outsider got", c.texts(outsider), []string{"outsider"})
}
