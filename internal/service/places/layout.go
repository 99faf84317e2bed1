package places

import (
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/matches/space"
)

// level holds the newest level of a running space. The Sim has it from the next tick on.
type level struct {
	atomic.Pointer[avatars.Level]
	loop *loop
	// changing is held from reading the level to setting the next.
	changing sync.Mutex
	// queued means that a command waits to hand it over.
	queued atomic.Bool
}

func (l *level) set(next *avatars.Level) {
	if l.Store(next); l.queued.Swap(true) {
		return
	}
	l.loop.insist(func(sim *avatars.Sim, now int64) {
		l.queued.Store(false)
		l.loop.config.Level = l.Load()
		sim.SetLevel(now, l.loop.config.Level)
	})
}

// edition is a layout with its rules. It never changes.
type edition struct {
	*layout.Layout
	// rules also has those of the spaces that are gone, which may still run.
	rules map[kind]*rules
}

// kind is a space of a layout. One that becomes instanced, or ceases to be, is another.
type kind struct {
	name      string
	instanced bool
}

func kindOf(id space.ID) kind { return kind{id.Name, id.Instance != ""} }

// planOf returns nil for a space that the layout does not have.
func (e *edition) planOf(id space.ID) *layout.Space {
	if plan := e.Space(id.Name); plan != nil && plan.Instanced == kindOf(id).instanced {
		return plan
	}
	return nil
}

// Layout returns the current layout.
func (p *Places) Layout() *layout.Layout { return p.edition.Load().Layout }

func (p *Places) rulesOf(id space.ID) *rules { return p.edition.Load().rules[kindOf(id)] }

// Ground returns what the avatars of a running space are held to, or nil. It never waits.
func (p *Places) Ground(id space.ID) (*ground.Ground, ground.Limits) {
	if s := p.spaces.find(id); s != nil {
		return s.level.Load().Moves(), p.config.Limits
	}
	return nil, ground.Limits{}
}

// SetLayout changes to another layout while people play, or returns an error and changes nothing. Spaces that it adds
// are opened, with their rules from byName. One that it lacks keeps its old level and takes nobody new, and closes
// once it is empty. commit is called when nothing can fail any more, before any client hears of the change; it must not
// open a space or change an obstacle. Call SetLayout from one goroutine at a time.
func (p *Places) SetLayout(plan *layout.Layout, byName map[string]space.Rules, commit func()) error {
	old := p.edition.Load()
	next := &edition{plan, map[kind]*rules{}}
	for _, s := range plan.Spaces {
		next.rules[kind{s.Name, s.Instanced}] = p.newRules(s.Name, byName[s.Name])
	}
	maps.Copy(next.rules, old.rules)

	// The layout holds each of its spaces that has no instances.
	var held, made []*Space
	var err error
	for _, added := range plan.Spaces {
		id := space.ID{Name: added.Name}
		if added.Instanced || old.planOf(id) != nil {
			continue
		}
		var s *Space
		var isNew bool
		if s, isNew, err = p.spaces.hold(id, func(id space.ID) (*Space, error) { return p.newSpace(next, id) }); err == nil {
			if held = append(held, s); isNew {
				made, err = append(made, s), p.openAtOnce(s)
			}
		}
		if err != nil {
			err = fmt.Errorf("space %q: %w", added.Name, err)
			break
		}
	}
	if err == nil {
		err = p.swap(old, next, commit)
	}
	if err != nil {
		for _, s := range held {
			s.Release()
		}
		for _, s := range made {
			p.spaces.close(s, true)
		}
	}
	return err
}

// swap gives every running space its level in another edition, unless one cannot have its obstacles there.
func (p *Places) swap(old, next *edition, commit func()) error {
	p.swapping.Lock()
	defer p.swapping.Unlock()
	running, levels := p.spaces.all(), map[*Space]*avatars.Level{}
	for _, s := range running {
		if plan := next.planOf(s.id); plan != nil {
			var err error
			if levels[s], err = s.level.Load().On(plan, next.Hash); err != nil {
				return fmt.Errorf("space %q, with the obstacles that it has: %w", s.id.Name, err)
			}
		}
	}
	p.edition.Store(next)
	commit()
	for _, s := range running {
		if levels[s] != nil {
			s.level.set(levels[s])
		} else if s.id.Instance == "" && old.planOf(s.id) != nil {
			s.Release()
		}
	}
	return nil
}
