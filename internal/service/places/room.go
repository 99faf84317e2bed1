package places

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/wire"
)

// room is one space match. It only checks input and passes it on: avatars belong to the space.
type room struct {
	host   *Host
	space  *Space
	id     rooms.ID
	launch match.Launch
	match  match.Match
	visits map[string]rooms.Visit // by session id
	// lastLine is closed when a socket's latest line has been through the filter.
	lastLine map[string]chan struct{}
}

func (r *room) Open(_ time.Duration, m match.Match) (int, string) {
	r.match = m
	if r.space.id.Instance != "" {
		return roomTickRate, model.PrivateLabel
	}
	return roomTickRate, string(wire.JSON(map[string]string{"plaza": "space", "space": r.space.layout.Name}))
}

func (r *room) Admit(now time.Duration, client model.Client) error {
	admission, err := r.host.book.Arrive(now, r.id, client)
	if err != nil {
		return err
	}
	if from := r.host.Space(admission.CameFrom); from != nil {
		from.insist(func(sim *avatars.Sim, now int64) { sim.Depart(now, admission.Visit, false) })
	}
	r.visits[client.SessionID] = admission.Visit
	r.space.insist(func(sim *avatars.Sim, now int64) { sim.Arrive(now, r.match.ID(), admission) })
	r.space.wake.Signal()
	// A device that is taken over goes before the new one is counted, so the match never shows one too many.
	r.evict()
	return nil
}

func (r *room) Depart(now time.Duration, client model.Client, dropped bool) {
	visit := r.visits[client.SessionID]
	r.forget(client)
	r.host.book.Depart(now, visit, dropped)
	r.release(visit, dropped)
}

func (r *room) Receive(now time.Duration, input match.Input) error {
	visit := r.visits[input.From.SessionID]
	if input.Op >= api.OpStudio {
		return r.receiveOwn(visit, input)
	}
	message, err := decode(input.Op, input.Data)
	if err == nil {
		err = r.host.limitChatter(now, input.From.UserID, message)
	}
	if err != nil {
		return err
	}
	if say, ok := message.(*api.Say); ok && (r.lastLine[visit.SessionID] != nil || !r.host.config.Filter.PassesAll(visit.UserID)) {
		r.sayFiltered(visit, input.At, say)
		return nil
	}
	return r.forward(visit, input.At, message)
}

func (r *room) forward(visit rooms.Visit, at time.Duration, message proto.Message) error {
	return r.space.offer(func(sim *avatars.Sim, _ int64) { sim.Input(at.Milliseconds(), visit, message) })
}

// refuse answers a message whose fate was not known at once.
func (r *room) refuse(visit rooms.Visit, op int64, cause *api.Error) {
	r.space.post.Stats.Refused(cause.Token)
	r.space.post.Tell(r.match.ID(), visit.Client, api.OpRefusal, &api.Refusal{Token: string(cause.Token), Message: cause.Message, Op: op})
}

func (r *room) forget(client model.Client) {
	delete(r.visits, client.SessionID)
	delete(r.lastLine, client.SessionID)
}

func (r *room) Wake(time.Duration)   {}
func (r *room) Freeze(time.Duration) {}

func (r *room) Tick(time.Duration) bool { return r.evict() }

// evict removes the sockets whose visits have been ended by later ones, and reports whether the room is still open.
func (r *room) evict() bool {
	evictions, open := r.host.book.Poll(r.id)
	for _, eviction := range evictions {
		if r.visits[eviction.SessionID] == eviction.Visit {
			r.forget(eviction.Client)
			r.match.Remove(eviction.Client, eviction.Cause)
		}
		r.release(eviction.Visit, true)
	}
	return open
}

func (r *room) release(visit rooms.Visit, dropped bool) {
	r.space.insist(func(sim *avatars.Sim, now int64) { sim.Depart(now, visit, dropped) })
}

func (r *room) Close(cause *api.Error) {
	for _, visit := range r.host.closeRoom(r.id) {
		r.space.post.TellRemoved(r.match.ID(), visit.Client, cause)
		r.release(visit, true)
	}
}

func (r *room) String() string {
	return fmt.Sprintf("space %s, %d of %d players", r.space.layout.Name, len(r.visits), rooms.Size)
}
