package gossip

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"
)

// FuzzReceive gives a world that knows another some messages, one a line.
func FuzzReceive(f *testing.F) {
	const elm, ash = `{"major":1,"world":"elm","start":"elm-0","type":`, `{"major":1,"world":"ash","start":"a","type":`
	for _, seed := range []string{
		elm + `"update","number":2,"entries":{"k":null,"new":{"n":"Ada"}}}`,
		elm + `"page","number":5,"pages":2,"entries":{"a":1}}` + "\n" + elm + `"page","number":5,"page":1,"pages":2,"entries":{"b":2}}`,
		elm + `"beat","number":9,"info":{"address":"elm:7350","population":3}}` + "\n" + elm + `"resync"}`,
		elm + `"letter","letter":{"kind":"ask","id":4,"data":"aGk="}}`,
		ash + `"hello"}` + "\n" + ash + `"identify","info":{}}` + "\n" + ash + `"update","number":1,"entries":{"k":2}}`,
		`{"major":2,"world":"ash","start":"a","type":"refuse","cause":"too old","number":"seven"}`,
		`{"major":1,"world":"oak","start":"twin","born":-1,"type":"hello"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, lines []byte) {
		b := &broker{T: t}
		oak, elm := b.start("oak"), b.start("elm")
		oak.Set("own", "1")
		elm.Set("k", "1")
		b.pass(200 * time.Millisecond)
		b.wantEntry(oak, "k", "elm=1")
		for line := range bytes.Lines(lines) {
			m, err := Decode(line)
			if err != nil {
				continue
			}
			before := copiesOf(oak)
			b.now += 300 * time.Millisecond
			oak.Receive(b.now, m)
			effects, after := oak.Take(), copiesOf(oak)
			for _, out := range effects.Send {
				if _, err := Decode(out.Data); err != nil || out.To != "" && !startID.MatchString(out.To) {
					t.Fatalf("it sends %s to %q: %v", out.Data, out.To, err)
				}
			}
			if m.Major != Major && (len(effects.Datagrams) > 0 || !maps.Equal(before, after)) {
				t.Fatal("another major was heard")
			}
			for _, copies := range []map[copyKey]string{before, after} {
				for at, value := range copies {
					if before[at] != after[at] && !slices.Contains(effects.Changed, at.key) {
						t.Fatalf("%v changed, and nobody was told", at)
					}
					if at.world == "oak" || len(at.key) > maxKeyBytes || len(value) > maxValueBytes || !json.Valid([]byte(value)) {
						t.Fatalf("it keeps %v: %q", at, value)
					}
				}
			}
		}
		oak.Tick(b.now + deadAfter)
		if len(oak.peers)+len(oak.byStart) > 0 || !maps.Equal(oak.own, map[string]string{"own": "1"}) {
			t.Fatalf("after a silence it has the peers %v, and the entries %v", oak.peers, oak.own)
		}
	})
}

type copyKey struct{ world, key string }

func copiesOf(n *Node) map[copyKey]string {
	copies := map[copyKey]string{}
	for _, p := range n.peers {
		for key, value := range p.entries {
			copies[copyKey{p.World, key}] = value
		}
	}
	return copies
}
