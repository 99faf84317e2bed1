package round

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// maxRefusalBytes bounds the text of a game's error, which may quote a player's input.
const maxRefusalBytes = 512

// seat is the round's copy of a line of the ledger, with what the round keeps for its player.
type seat struct {
	minigame.Player
	state     api.Seat_State
	heldUntil time.Duration
	pauseLeft time.Duration
	// activeAt is the round's clock at the player's last input or join.
	activeAt time.Duration
	avatar   *actor
	outbox   outbox
	catchUp  catchUp
	steering steering
	// attributes are JSON, kept for the checkpoint.
	attributes []byte
}

// taken reports whether the Game knows of a player in the seat.
func (s *seat) taken() bool { return s.state == api.Seat_PLAYING || s.state == api.Seat_HELD }

// Apply takes in what the ledger has to tell.
func (r *Round) Apply(now time.Duration, poll seats.Poll) {
	r.step(now)
	for _, change := range poll.Changes {
		r.changeSeat(&r.seats[change.After.Number], change.After)
		r.changed = true
	}
	wasAdmitting := r.admitting
	r.admitting = poll.Admitting && r.result == nil
	r.changed = r.changed || r.admitting != wasAdmitting
	switch {
	case poll.Deserted:
		r.abort(api.TooFewPlayers, false)
		r.phaseEnds = r.now
	case r.admitting:
	case wasAdmitting:
		r.call("AdmissionEnded", func() { r.game.AdmissionEnded() })
	case len(poll.Changes) == 0 && !r.started && !r.hasMinimum(api.Seat_RESERVED, api.Seat_PLAYING, api.Seat_HELD):
		// The game has had its say, and nobody more can come.
		r.abort(api.TooFewPlayers, false)
	}
}

func (s *seat) connected() bool { return s.state == api.Seat_PLAYING && !s.Bot }

func (r *Round) kickIdlers() {
	limit := r.setup.Definition.IdleLimit
	for i := range r.seats {
		if s := &r.seats[i]; limit > 0 && s.connected() && r.clock()-s.activeAt >= limit {
			r.setup.Ledger.Kick(r.setup.GameID, s.UserID, api.Idle.Errorf("you sent no input for %v", limit))
		}
	}
}

func (r *Round) changeSeat(s *seat, next seats.Seat) {
	wasTaken, wasHeld, heldUntil := s.taken(), s.state == api.Seat_HELD, s.heldUntil
	r.revision++
	s.state, s.heldUntil, s.activeAt = next.State, 0, r.clock()
	switch {
	case next.State == api.Seat_PLAYING && !wasTaken:
		s.UserID, s.Username, s.pauseLeft = next.UserID, next.Client.Username, r.setup.Definition.PauseBudget
		if s.Data = next.Data; next.Attributes != nil {
			s.attributes, _ = json.Marshal(next.Attributes) // They came from JSON.
		}
		if s.Party, s.Bot = next.Party, next.Bot; s.Bot {
			s.Username = fmt.Sprint("Bot ", s.Seat+1)
		}
		s.avatar = r.addAvatar(next.Player, s.Player)
		r.tell(s.Player, minigame.Joined)
		r.resume(s, next.Client.SessionID)
		r.restartSteering(s)
	case next.State == api.Seat_PLAYING:
		s.avatar.Away = false
		r.tell(s.Player, minigame.Returned)
		r.resume(s, next.Client.SessionID)
		r.restartSteering(s)
	case next.State == api.Seat_HELD:
		if s.heldUntil, s.avatar.Away = next.Until, true; wasHeld { // It was away before a restart too.
			return
		}
		r.stopSteering(s)
		if r.started {
			// The countdown after a pause holds everyone up too, so dropping again and again uses up the budget.
			s.pauseLeft -= r.setup.Definition.Countdown
		}
		r.tell(s.Player, minigame.Dropped)
	case wasTaken:
		r.noteLeaver(leaver{s.Player, wasHeld && heldUntil != 0 && r.now >= heldUntil})
		r.tell(s.Player, minigame.Left)
		r.cast.remove(s.avatar)
		*s = seat{Player: minigame.Player{Seat: s.Seat, Team: s.Team}}
	}
}

func (r *Round) tell(player minigame.Player, change minigame.Change) {
	r.note("seat %d: %s %s", player.Seat, player.Username, changeNames[change])
	r.call("SeatChanged", func() { r.game.SeatChanged(player, change) })
}

// Input gives the Game a player's input. An error is for that player.
func (r *Round) Input(now time.Duration, number int, input *api.GameInput) error {
	r.step(now)
	s := &r.seats[number]
	if s.activeAt = r.clock(); input.GetNumber() != 0 {
		if s.outbox.owesAck = true; input.GetNumber() <= s.outbox.lastInput {
			return nil
		}
		s.outbox.lastInput = input.GetNumber()
	}
	if r.phase != api.GameStatus_PLAYING {
		return api.NotPlaying.Errorf("the round is in phase %s", strings.ToLower(r.phase.String()))
	}
	var refusal error
	r.revision++
	r.call("Input", func() {
		payload := input.GetPayload()
		if err := r.game.Input(s.Player, minigame.Message{Type: payload.GetType(), Data: payload.GetData()}); err != nil {
			refusal = asRefusal(err)
			r.note("seat %d: an input of type %d was refused", number, payload.GetType())
		}
	})
	return refusal
}

func asRefusal(err error) *api.Error {
	token, text := api.IllegalMove, err.Error()
	if own, ok := errors.AsType[*api.Error](err); ok {
		token, text = own.Token, own.Message
	}
	return &api.Error{Token: token, Message: strings.ToValidUTF8(text[:min(len(text), maxRefusalBytes)], "?")}
}
