package gossip

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

type testLog struct{ lines []string }

func (l *testLog) Info(string, ...any) {}
func (l *testLog) Error(format string, v ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, v...))
}

// broker passes messages between nodes at once, unless lose says otherwise.
type broker struct {
	*testing.T
	now       time.Duration
	nodes     []*Node
	lose      func(from *Node, m *Message) bool
	datagrams []Received
	largest   int
}

func (b *broker) start(world string) *Node {
	n := New(Config{World: world, Start: fmt.Sprint(world, "-", b.now.Milliseconds()), Born: b.now.Milliseconds(), Log: &testLog{}})
	b.nodes = append(b.nodes, n)
	return n
}

func (b *broker) kill(n *Node) {
	b.nodes = slices.DeleteFunc(b.nodes, func(other *Node) bool { return other == n })
}

func (b *broker) pass(length time.Duration) {
	for range length / (20 * time.Millisecond) {
		b.now += 20 * time.Millisecond
		for _, from := range b.nodes {
			from.Tick(b.now)
			effects := from.Take()
			b.datagrams = append(b.datagrams, effects.Datagrams...)
			for _, out := range effects.Send {
				m, err := Decode(out.Data)
				if err != nil {
					b.Fatal(err)
				}
				b.largest = max(b.largest, len(out.Data))
				for _, to := range b.nodes {
					if to != from && cmp.Or(out.To, to.self.Start) == to.self.Start && (b.lose == nil || !b.lose(from, m)) {
						to.Receive(b.now, m)
					}
				}
			}
		}
	}
}

func (b *broker) wantEntry(n *Node, key, want string) {
	b.Helper()
	got := ""
	n.Lookup(key, func(world, value string) { got += world + "=" + value })
	if got != want {
		b.Fatalf("%s has %q for %s, want %q", n.self.Start, got, key, want)
	}
}

func (b *broker) wantLog(n *Node, want ...string) {
	b.Helper()
	if got := n.log.(*testLog).lines; !slices.EqualFunc(got, want, strings.Contains) {
		b.Fatalf("%s logged %q, want %q", n.self.Start, got, want)
	}
}

func TestAnotherMinorIsAcceptedAndAnotherMajorRefused(t *testing.T) {
	b := &broker{T: t}
	oak, elm, ash := b.start("oak"), b.start("elm"), b.start("ash")
	elm.self.Minor, ash.self.Major = 7, 2
	elm.Set("k", "1")
	ash.Set("k", "2")
	ash.Post("", Datagram{Kind: "topic"})
	b.pass(time.Minute)
	b.wantEntry(oak, "k", "elm=1")
	b.wantLog(oak, `"ash" (start ash-0) is refused: "ash" speaks relay protocol 2.0, and "oak" speaks 1.0`)
	b.wantLog(ash, `"oak" refuses this one`, `"elm" refuses this one`)
	if len(b.datagrams) > 0 {
		t.Fatal(b.datagrams)
	}
}

func TestAWorldThatDoesNotIdentifyIsIgnoredAndForgotten(t *testing.T) {
	b := &broker{T: t}
	oak, elm := b.start("oak"), b.start("elm")
	b.lose = func(from *Node, m *Message) bool { return from == elm && m.Type == typeIdentify }
	b.pass(time.Second)
	first := oak.peers[0]
	elm.Set("k", "1")
	elm.Post("", Datagram{Kind: "topic"})
	b.pass(deadAfter)
	if b.wantEntry(oak, "k", ""); len(b.datagrams)+len(oak.Worlds()) > 0 || slices.Contains(oak.peers, first) {
		t.Fatal(b.datagrams, oak.Worlds(), oak.peers)
	}
	b.lose = nil
	b.pass(2 * time.Second)
	b.wantEntry(oak, "k", "elm=1")
}

func TestADuplicateIsRefusedAndARestartReplaces(t *testing.T) {
	b := &broker{T: t}
	first, elm := b.start("oak"), b.start("elm")
	first.Set("k", "1")
	b.pass(time.Second)
	second := b.start("oak")
	second.Set("k", "2")
	for range 100 {
		b.pass(100 * time.Millisecond)
		b.wantEntry(elm, "k", "oak=1")
	}
	late := b.start("ash")
	b.pass(2 * time.Second)
	b.wantEntry(late, "k", "oak=1")
	b.wantLog(first, "is refused: a live world has the id")
	if !second.Duplicate() || first.Duplicate() || len(second.Worlds()) > 0 {
		t.Fatal("the wrong one gave way")
	}

	b.kill(first)
	b.kill(second)
	b.start("oak").Set("other", "3")
	b.pass(deadAfter - time.Second)
	b.wantEntry(elm, "k", "")
	b.wantEntry(elm, "other", "oak=3")
}

func TestAResyncIsPagedAndRepairsALastUpdateThatWasLost(t *testing.T) {
	b := &broker{T: t}
	oak := b.start("oak")
	oak.MaxPayload = 8192
	for i := range 5000 {
		oak.Set(fmt.Sprint("key", i), fmt.Sprintf(`"%d <é>"`, i))
	}
	b.pass(time.Second)
	elm := b.start("elm")
	b.pass(time.Second)
	if len(elm.peers[0].entries) != 5000 || b.largest > 8192 || elm.Resyncs != 1 {
		t.Fatal(len(elm.peers[0].entries), b.largest, elm.Resyncs)
	}
	b.lose = func(_ *Node, m *Message) bool { return m.Type == typeUpdate }
	oak.Set("key7", "")
	b.pass(1500 * time.Millisecond)
	b.wantEntry(elm, "key7", "")
	b.wantEntry(elm, "key8", `oak="8 <é>"`)
	if b.pass(time.Minute); elm.Resyncs != 2 {
		t.Fatal(elm.Resyncs)
	}
}

func TestMalformedMessagesAreRefused(t *testing.T) {
	const header = `"major": 1, "world": "oak", "start": "s1", `
	for _, text := range []string{
		``, `null`, `[]`, `{}`, `{"major": "1"}`, `{"major": 1, "world": "oak", "start": "a.>"}`, `{"major": 1, "start": "s1"}`,
		`{` + header + `"type": "beat"}`, `{` + header + `"type": "letter"}`, `{` + header + `"type": "page", "page": 2, "pages": 2}`,
		`{` + header + `"type": "update", "number": -1}`, `{` + header + `"entries": {"k": "` + strings.Repeat("x", maxValueBytes) + `"}}`,
	} {
		if _, err := Decode([]byte(text)); err == nil {
			t.Errorf("%.80s passed", text)
		}
	}
	for _, text := range []string{`{` + header + `"type": "gossip", "rumour": 1}`, `{"major": 2, "world": "oak", "start": "s1", "number": "seven"}`} {
		if _, err := Decode([]byte(text)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}
