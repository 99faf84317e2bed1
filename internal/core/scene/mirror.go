package scene

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Lender owns the avatars and entities of a grid. Times are server time in milliseconds.
type Lender interface {
	// Borrow hands over what an actor is in the space, if it can.
	Borrow(now int64, actor *Actor) (interest.ID, bool)
	// Lent reports whether something is still the borrower's.
	Lent(Loan) bool
	// Return takes back something that is still lent.
	Return(now int64, loan Loan)
}

// Mirror keeps a game's entities in a grid equal to its latest scene. They are all anchored to one entity of kind
// "game", so a viewer sees all of them or none.
type Mirror struct {
	showing *Showing
	grid    *interest.Grid
	lender  Lender
	scene   *Scene
	stage   interest.ID
	shown   []shown
}

type shown struct {
	serial, jumps uint32
	id            interest.ID
	loan          Loan
}

// NewMirror returns a mirror that shows nothing yet. With no lender, it borrows nothing.
func NewMirror(showing *Showing, grid *interest.Grid, lender Lender) *Mirror {
	return &Mirror{showing: showing, grid: grid, lender: lender}
}

// Stage returns the game's own entity. It is 0 until a scene has been shown.
func (m *Mirror) Stage() interest.ID { return m.stage }

// Update copies what is new into the grid. It returns false once the showing has closed and all is taken out again.
func (m *Mirror) Update(now int64) bool {
	scene, events, closed := m.showing.read()
	if scene != m.scene {
		m.show(now, scene)
	}
	sent := 0
	for ; sent < len(events); sent++ {
		err := m.grid.Emit(&api.Event{Entity: uint32(m.stage), Number: events[sent].GetNumber(), What: &api.Event_Game{Game: events[sent].GetPayload()}})
		if errors.Is(err, interest.ErrBacklog) {
			break
		}
		must(err)
	}
	if sent > 0 {
		m.showing.consume(sent)
	}
	if !closed {
		return true
	}
	m.dismissAllBut(now, nil)
	if sent < len(events) {
		return true
	}
	m.grid.Remove(m.stage)
	return false
}

func (m *Mirror) show(now int64, scene *Scene) {
	if m.scene = scene; m.stage == 0 {
		m.stage = m.add(interest.Entity{Kind: api.KindGame, Name: scene.Status.GetGame(), Motion: scene.Place})
	}
	m.dismissAllBut(now, scene.Actors)
	status := proto.CloneOf(scene.Status)
	for _, actor := range scene.Actors {
		if id := m.showActor(now, actor); actor.Kind == api.KindPlayer {
			status.Seats[actor.Seat].Avatar = uint32(id)
		}
	}
	must(m.grid.Update(m.stage, interest.Details{State: scene.View, Game: status}))
}

func (m *Mirror) showActor(now int64, actor Actor) interest.ID {
	actor.Anchor = m.stage
	at := slices.IndexFunc(m.shown, func(s shown) bool { return s.serial == actor.Serial })
	if at < 0 {
		at, m.shown = len(m.shown), append(m.shown, m.bringOn(now, actor))
	}
	s := &m.shown[at]
	if s.loan != (Loan{}) && !m.lender.Lent(s.loan) {
		return s.id
	}
	if s.loan.UserID != "" {
		// The game has the avatar's motion and animation. The rest is still the space's.
		avatar, _ := m.grid.Entity(s.id)
		actor.Look, actor.State, actor.Away = avatar.Look, avatar.State, avatar.Away
	}
	move := m.grid.Move
	if s.jumps != actor.Jumps {
		s.jumps, move = actor.Jumps, m.grid.Jump
	}
	must(errors.Join(move(s.id, actor.Motion), m.grid.Update(s.id, actor.Details)))
	return s.id
}

func (m *Mirror) dismissAllBut(now int64, actors []Actor) {
	m.shown = slices.DeleteFunc(m.shown, func(s shown) bool {
		switch {
		case slices.ContainsFunc(actors, func(a Actor) bool { return a.Serial == s.serial }):
			return false
		case s.loan == Loan{}:
			m.grid.Remove(s.id)
		case m.lender.Lent(s.loan):
			m.lender.Return(now, s.loan)
		}
		return true
	})
}

func (m *Mirror) bringOn(now int64, actor Actor) shown {
	if m.lender != nil && actor.Loan() != (Loan{}) {
		if id, lent := m.lender.Borrow(now, &actor); lent {
			return shown{actor.Serial, actor.Jumps, id, actor.Loan()}
		}
	}
	return shown{serial: actor.Serial, jumps: actor.Jumps, id: m.add(actor.Entity)}
}

// Shown yields the entities of the game's actors.
func (m *Mirror) Shown(yield func(interest.ID) bool) {
	for i := 0; i < len(m.shown) && yield(m.shown[i].id); {
		i++
	}
}

func (m *Mirror) add(entity interest.Entity) interest.ID {
	id, err := m.grid.Add(entity)
	must(err)
	return id
}

// must is for the grid's errors. A round checks all that it publishes, so one would be a bug there.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
