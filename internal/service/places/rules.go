package places

import (
	"bytes"
	"context"
	"errors"
	"math"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/avatars"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/matches/space"
)

const (
	callbackTimeout = 3 * time.Second
	// A player's messages are refused well before their lane is too full for the calls that nobody can repeat.
	maxWaitingMessages = 256
	maxWaitingCalls    = 1024
)

// rules are the studio's callbacks for one space of the layout, each with its guard.
type rules struct {
	space.Rules
	open, admit, entered, left, enteredTrigger, leftTrigger, message *guard.Callback
	checkMove                                                        *guard.Prompt
}

func newRules(name string, given space.Rules, log guard.Logger) *rules {
	callback := func(field string) *guard.Callback {
		return &guard.Callback{Name: field + " of space " + name, Timeout: callbackTimeout, Log: log}
	}
	return &rules{
		given, callback("Open"), callback("Admit"), callback("Entered"), callback("Left"), callback("EnteredTrigger"),
		callback("LeftTrigger"), callback("Message"), guard.NewPrompt(log, "CheckMove of space "+name),
	}
}

// connect gives a Sim the callbacks that it calls, where the studio has any.
func (s *Space) connect(config *avatars.Config) {
	r := s.rules
	if r.CheckMove != nil {
		config.CheckMove = func(userID string, from, to space.Vec) space.Vec {
			return guard.Ask(r.checkMove, userID, from, func() space.Vec { return r.CheckMove(s.id, userID, from, to) })
		}
	}
	if r.Entered != nil || r.Left != nil || r.EnteredTrigger != nil || r.LeftTrigger != nil {
		config.Crossed = s.crossed
	}
}

func (s *Space) crossed(userID string, trigger *space.Trigger, entered bool) {
	r := s.rules
	ofSpace, ofTrigger, callback, triggerCallback := r.Left, r.LeftTrigger, r.left, r.leftTrigger
	if entered {
		ofSpace, ofTrigger, callback, triggerCallback = r.Entered, r.EnteredTrigger, r.entered, r.enteredTrigger
	}
	switch {
	case trigger == nil && ofSpace != nil:
		s.host.notify(userID, callback, func(ctx context.Context) error { return ofSpace(ctx, s, userID) })
	case trigger != nil && ofTrigger != nil:
		copied := space.Trigger{Name: trigger.Name, Props: bytes.Clone(trigger.Props)}
		s.host.notify(userID, triggerCallback, func(ctx context.Context) error { return ofTrigger(ctx, s, userID, copied) })
	}
}

// notify calls the studio in a player's lane.
func (h *Host) notify(userID string, callback *guard.Callback, work func(context.Context) error) {
	queued := h.events.Add(userID, maxWaitingCalls, func() {
		if err := callback.Do(h.ctx, work); err != nil {
			_ = guard.Public(h.config.Post.Log, err) // It logs what is not a refusal.
		}
	})
	if !queued {
		h.config.Post.Log.Error("plaza: %s is not called: %d calls wait for user %s", callback.Name, maxWaitingCalls, userID)
	}
}

var errTooManyMessages = api.RateLimited.Errorf("the server is still busy with your earlier messages")

// receiveOwn takes a message of the studio's. It goes by way of the space, so that it follows the player's arrival.
func (r *room) receiveOwn(visit rooms.Visit, input match.Input) error {
	s := r.space
	if s.rules.Message == nil || input.Op-api.OpStudio > math.MaxUint32 {
		return match.UnknownOp(input.Op)
	}
	if len(input.Data) > match.MaxInputBytes {
		return api.BadRequest.Errorf("the message has %d bytes, and the limit is %d", len(input.Data), match.MaxInputBytes)
	}
	message := space.Message{Type: uint32(input.Op - api.OpStudio), Data: input.Data}
	handle := func() {
		err := s.rules.message.Do(r.host.ctx, func(ctx context.Context) error { return s.rules.Message(ctx, s, visit.UserID, message) })
		if err != nil {
			r.refuse(visit, input.Op, guard.Public(s.post.Log, err))
		}
	}
	defer s.wake.Signal()
	return s.offer(func(sim *avatars.Sim, _ int64) {
		if sim.Current(visit) && !r.host.events.Add(visit.UserID, maxWaitingMessages, handle) {
			r.refuse(visit, input.Op, errTooManyMessages)
		}
	})
}

var errNotYours = api.Forbidden.Errorf("that instance is not yours")

// Admit asks the studio whether a player may be in a space of the layout.
func (h *Host) Admit(ctx context.Context, entrant space.Entrant) error {
	r, private := h.rules[entrant.Space.Name], entrant.Space.Instance != ""
	switch {
	case r.Admit == nil && private && entrant.Space.Instance != entrant.UserID:
		return errNotYours
	case r.Admit == nil:
		return nil
	case private:
		if err := h.config.AwaitFriends(ctx, entrant.UserID); err != nil {
			return err
		}
	}
	return r.admit.Do(ctx, func(ctx context.Context) error { return r.Admit(ctx, entrant) })
}

// Readmit asks the studio again about a player who is in a space, and expels one whom it refuses. It returns an error
// if there is no verdict.
func (h *Host) Readmit(ctx context.Context, entrant space.Entrant) (admitted bool, _ error) {
	err := h.Admit(ctx, entrant)
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok || refusal.Token == api.Unavailable {
		return err == nil, err
	}
	h.Expel(entrant.UserID, entrant.Space, refusal)
	return false, nil
}

// Recheck has Readmit called for a player, in their lane.
func (h *Host) Recheck(userID string, instance space.ID) {
	h.events.Add(userID, maxWaitingCalls, func() {
		if _, err := h.Readmit(h.ctx, space.Entrant{UserID: userID, Space: instance, Via: space.Staying}); err != nil {
			h.config.Post.Log.Warn("plaza: could not check whether user %s may stay in %s: %v", userID, instance.Name, err)
		}
	})
}

// Expel takes a user out of a space, and out of any game that is private to it.
func (h *Host) Expel(userID string, from space.ID, cause *api.Error) {
	if seat := h.directory.HoldingOf(clock.Now(), userID).Seat; seat != nil && seat.Private() && seat.Instance == from {
		h.directory.Kick(seat.GameID, userID, cause)
	}
	visit := h.book.Expel(userID, from, cause)
	if s := h.Space(from); s != nil {
		s.insist(func(sim *avatars.Sim, now int64) { sim.Depart(now, visit, false) })
	}
}
