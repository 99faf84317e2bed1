package gossip

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// peer is one start of another world.
type peer struct {
	Header
	metAt, heardAt time.Duration
	identified     bool
	// greeted means that it has been sent a hello, and so may identify.
	greeted bool
	// The times before which nothing more of each kind is sent to it.
	nextHello, nextRefusal, nextResync, nextPages time.Duration
	// refused and refusedUs are the causes that have been logged.
	refused, refusedUs string
	info               Info
	replica
}

// due reports whether a time has come, and if so sets it for the next.
func (n *Node) due(next *time.Duration) bool {
	if n.now < *next {
		return false
	}
	*next = n.now + retryInterval
	return true
}

// meet takes a message's sender through handshake and identification. It returns nil if the sender is refused.
func (n *Node) meet(m *Message) *peer {
	p := n.byStart[m.Start]
	if p == nil {
		if m.Start == n.self.Start || len(n.peers) >= maxPeers {
			return nil
		}
		p = &peer{Header: m.Header, metAt: n.now}
		n.peers, n.byStart[p.Start] = append(n.peers, p), p
	}
	if p.heardAt = n.now; m.Type == typeRefuse && m.Cause != p.refusedUs {
		p.refusedUs = m.Cause
		n.log.Error("plaza: the world %q refuses this one: %q", p.World, m.Cause)
	}
	switch {
	case m.Major != Major:
		n.refuse(p, fmt.Sprintf("%q speaks relay protocol %d.%d, and %q speaks %d.%d", p.World, m.Major, m.Minor, n.self.World, Major, Minor))
	case p.World == n.self.World && n.self.olderThan(p.Header):
		n.refuse(p, DuplicateCause(p.World))
	case p.World == n.self.World:
		n.giveWay()
	case n.Duplicate():
	case p.identified:
		return p
	case m.Type == typeIdentify && p.greeted:
		n.identify(p, *m.Info)
		return p
	default:
		if n.due(&p.nextHello) {
			p.greeted = true
			n.send(p.Start, typeHello, Message{})
		}
		return p
	}
	return nil
}

// DuplicateCause says that a world id is taken.
func DuplicateCause(world string) string {
	return fmt.Sprintf("a live world has the id %q already; give each its own PLAZA_WORLD", world)
}

func (n *Node) refuse(p *peer, cause string) {
	if p.refused != cause {
		p.refused = cause
		n.log.Error("plaza: the world %q (start %s) is refused: %s", p.World, p.Start, cause)
	}
	if n.due(&p.nextRefusal) {
		n.send(p.Start, typeRefuse, Message{Header: Header{Cause: cause}})
	}
}

// giveWay keeps this world out of the relay for as long as an older one with its id is heard.
func (n *Node) giveWay() {
	if !n.Duplicate() {
		n.log.Error("plaza: this world is left out of the relay: %s", DuplicateCause(n.self.World))
	}
	n.duplicateUntil = n.now + replacedAfter
	for _, p := range n.peers {
		n.unidentify(p)
	}
}

// Duplicate reports whether an older world with this one's id is alive.
func (n *Node) Duplicate() bool { return n.now < n.duplicateUntil }

// identify accepts a world's id, unless another start has it. A restart is told from a duplicate by whether the old
// start is still heard; until that is clear, the new one goes on being asked.
func (n *Node) identify(p *peer, info Info) {
	switch holder := n.identified(p.World); {
	case holder == nil:
	case p.olderThan(holder.Header):
		n.unidentify(holder)
		n.refuse(holder, DuplicateCause(p.World))
	case n.now-holder.heardAt >= replacedAfter:
		n.unidentify(holder)
	case holder.heardAt-p.metAt >= heartbeatInterval:
		n.refuse(p, DuplicateCause(p.World))
		return
	default:
		return
	}
	p.identified, p.refused, p.info = true, "", info
	n.log.Info("plaza: the world %q has joined, with relay protocol %d.%d", p.World, p.Major, p.Minor)
}

func (n *Node) unidentify(p *peer) {
	n.effects.Changed = append(n.effects.Changed, slices.Sorted(maps.Keys(p.entries))...)
	p.identified, p.greeted, p.metAt, p.replica = false, false, n.now, replica{}
}

// forgetIfDue keeps a world that is refused for as long as it is heard, so that the refusal is logged once.
func (n *Node) forgetIfDue(p *peer) bool {
	silent := n.now-p.heardAt >= deadAfter
	if !silent && (p.identified || p.refused+p.refusedUs != "" || n.now-p.metAt < deadAfter) {
		return false
	}
	if p.identified {
		n.log.Error("plaza: the world %q has been silent for %v, and its players count as offline", p.World, deadAfter)
	}
	n.unidentify(p)
	delete(n.byStart, p.Start)
	return true
}

func (n *Node) identified(world string) *peer {
	for _, p := range n.peers {
		if p.identified && p.World == world {
			return p
		}
	}
	return nil
}

// Worlds returns the other worlds that have identified, by id.
func (n *Node) Worlds() map[string]Info {
	worlds := map[string]Info{}
	for _, p := range n.peers {
		if p.identified {
			worlds[p.World] = p.info
		}
	}
	return worlds
}
