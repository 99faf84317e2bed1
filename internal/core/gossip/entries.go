package gossip

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"slices"
)

const gone = "null"

// replica is the copy of one world's entries.
type replica struct {
	entries map[string]string
	// synced means that a resync has come whole. The copy then has every update up to applied.
	synced bool
	// announced is the latest number that the world is known to have sent.
	applied, announced uint64
	// incoming gathers the pages of the resync as of incomingAt.
	incoming   map[string]string
	incomingAt uint64
	nextPage   int
}

// Set shares an entry, whose value is JSON of up to 16 KiB. An empty value takes it away.
func (n *Node) Set(key, value string) {
	if n.own[key] == value {
		return
	}
	if n.dirty[key] = struct{}{}; value == "" {
		delete(n.own, key)
	} else {
		n.own[key] = value
	}
}

// Lookup calls visit for each other world that has an entry.
func (n *Node) Lookup(key string, visit func(world, value string)) {
	for _, p := range n.peers {
		if value, has := p.entries[key]; has {
			visit(p.World, value)
		}
	}
}

// paged splits the values of some keys into parts that each fit a message. There is one part at least.
func (n *Node) paged(keys iter.Seq[string]) []map[string]json.RawMessage {
	const headerBytes = 1024
	pages, size := []map[string]json.RawMessage{{}}, headerBytes
	for _, key := range slices.Sorted(keys) {
		value := cmp.Or(n.own[key], gone)
		more := len(key) + len(value) + len(`"":,`)
		if size += more; size > min(n.MaxPayload, maxPageBytes) {
			pages, size = append(pages, map[string]json.RawMessage{}), headerBytes+more
		}
		pages[len(pages)-1][key] = json.RawMessage(value)
	}
	return pages
}

func (n *Node) sendUpdates() {
	if len(n.dirty) == 0 {
		return
	}
	for _, entries := range n.paged(maps.Keys(n.dirty)) {
		n.number++
		n.send("", typeUpdate, Message{Number: n.number, Entries: entries})
	}
	n.dirty = map[string]struct{}{}
}

func (n *Node) sendPages(to *peer) {
	if !n.due(&to.nextPages) {
		return
	}
	n.sendUpdates()
	pages := n.paged(maps.Keys(n.own))
	for i, entries := range pages {
		n.send(to.Start, typePage, Message{Number: n.number, Entries: entries, Page: i, Pages: len(pages)})
	}
}

// applyUpdate takes an update after a gap too, since it is newer than what it replaces. A resync brings the rest.
func (n *Node) applyUpdate(p *peer, m *Message) {
	if m.Number <= p.applied {
		return
	}
	if p.announced = max(p.announced, m.Number); m.Number == p.applied+1 {
		p.applied++
	}
	for _, key := range slices.Sorted(maps.Keys(m.Entries)) {
		p.entries = store(p.entries, key, m.Entries[key])
		n.effects.Changed = append(n.effects.Changed, key)
	}
}

func store(entries map[string]string, key string, value json.RawMessage) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	if delete(entries, key); string(value) != gone && len(entries) < maxEntries {
		entries[key] = string(value)
	}
	return entries
}

func (n *Node) applyPage(p *peer, m *Message) {
	if m.Page == 0 {
		p.incoming, p.incomingAt, p.nextPage = nil, m.Number, 0
	}
	if m.Page != p.nextPage || m.Number != p.incomingAt || m.Number < p.applied {
		return
	}
	for key, value := range m.Entries {
		p.incoming = store(p.incoming, key, value)
	}
	// More pages are on their way, so do not ask again yet.
	if p.nextPage, p.nextResync = p.nextPage+1, n.now+retryInterval; p.nextPage < m.Pages {
		return
	}
	var changed []string
	for key, value := range p.incoming {
		if p.entries[key] != value {
			changed = append(changed, key)
		}
	}
	for key := range p.entries {
		if _, still := p.incoming[key]; !still {
			changed = append(changed, key)
		}
	}
	slices.Sort(changed)
	n.effects.Changed = append(n.effects.Changed, changed...)
	p.replica = replica{entries: p.incoming, synced: true, applied: m.Number, announced: max(p.announced, m.Number)}
}

func (n *Node) resyncIfBehind(p *peer) {
	if (!p.synced || p.applied < p.announced) && n.due(&p.nextResync) {
		n.Resyncs++
		n.send(p.Start, typeResync, Message{})
	}
}
