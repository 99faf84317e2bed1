package bot

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Entry is the reply of plaza_enter.
type Entry struct {
	MatchID    string `json:"match_id"`
	Space      string `json:"space"`
	Instance   string `json:"instance"`
	LayoutHash string `json:"layout_hash"`
}

// Seat is the reply of plaza_play.
type Seat struct {
	MatchID string `json:"match_id"`
	GameID  string `json:"game_id"`
	Seat    int    `json:"seat"`
	Team    int    `json:"team"`
}

// Enter enters a space, or the first if the name is empty, and waits until the bot sees its own avatar.
func (b *Bot) Enter(ctx context.Context, space string) (Entry, error) {
	return b.EnterWith(ctx, map[string]string{"space": space})
}

// EnterWith is Enter with any request.
func (b *Bot) EnterWith(ctx context.Context, request any) (entry Entry, err error) {
	if err := b.RPC(ctx, "plaza_enter", request, &entry); err != nil {
		return entry, err
	}
	if err := b.joinSpace(ctx, entry.MatchID); err != nil {
		return entry, err
	}
	return entry, b.Await(ctx, func(s *State) bool { return s.Self() != nil })
}

// joinSpace waits for the Welcome of this join, since the socket may be in the match already.
func (b *Bot) joinSpace(ctx context.Context, matchID string) error {
	var before *api.Welcome
	b.Read(func(s *State) { before = s.Welcome })
	if _, err := b.JoinMatch(ctx, matchID); err != nil {
		return err
	}
	return b.Await(ctx, func(s *State) bool { return s.spaceMatch == matchID && s.Welcome != before })
}

// Tell sends a message to the bot's space match.
func (b *Bot) Tell(op int64, message proto.Message) error {
	var matchID string
	b.Read(func(s *State) { matchID = s.spaceMatch })
	return b.Send(matchID, op, message)
}

// Post sends a message of the studio's to the bot's space match. Data that is not a string is sent as JSON.
func (b *Bot) Post(messageType uint32, data any) error {
	encoded, err := encode(data)
	if err != nil {
		return err
	}
	var matchID string
	b.Read(func(s *State) { matchID = s.spaceMatch })
	return b.SendBytes(matchID, api.OpStudio+int64(messageType), encoded)
}

// Move reports a motion: to the bot's game if that is steered and has corrected it, and else to its space. With Since 0,
// the server takes the time of arrival.
func (b *Bot) Move(motion interest.Motion) error {
	move := &api.Move{Position: motion.Position.Proto(), Velocity: motion.Velocity.Proto(), Facing: motion.Facing, Time: motion.Since}
	var matchID string
	b.Read(func(s *State) {
		corrections := s.Corrections
		if matchID = s.spaceMatch; s.GameCorrections != nil && s.Removed[s.gameMatch] == nil {
			matchID, corrections = s.gameMatch, s.GameCorrections
		}
		if count := len(corrections); count > 0 {
			move.Correction = corrections[count-1].GetNumber()
		}
	})
	return b.Send(matchID, api.OpMove, move)
}

// WalkTo walks to a point at a speed in centimetres a second, or the top speed if that is 0. It waits until the avatar
// has stopped, which is short of the point if something is in the way.
func (b *Bot) WalkTo(ctx context.Context, target interest.Vec, speed uint32) error {
	var before interest.Motion
	b.Read(func(s *State) { before = s.Self().Motion })
	if before.Position == target && before.Velocity == (interest.Vec{}) {
		return nil
	}
	if err := b.Tell(api.OpWalkTo, &api.WalkTo{Target: target.Proto(), Speed: speed}); err != nil {
		return err
	}
	return b.Await(ctx, func(s *State) bool {
		self := s.Self()
		return self != nil && self.Motion != before && self.Motion.Velocity == interest.Vec{}
	})
}

// Play takes a seat at a station and joins its game.
func (b *Bot) Play(ctx context.Context, station string) (seat Seat, err error) {
	if err := b.RPC(ctx, "plaza_play", map[string]string{"station": station}, &seat); err != nil {
		return seat, err
	}
	return seat, b.Sit(ctx, seat)
}

// Backfill calls plaza_backfill. The seat is nil if the bot is queued.
func (b *Bot) Backfill(ctx context.Context, request any) (*Seat, error) {
	var reply struct {
		Status string
		*Seat
	}
	if err := b.RPC(ctx, "plaza_backfill", request, &reply); err != nil {
		return nil, err
	}
	if want := map[bool]string{true: "queued", false: "reserved"}[reply.Seat == nil]; reply.Status != want {
		return nil, fmt.Errorf("the status is %q, with the seat %v", reply.Status, reply.Seat)
	}
	return reply.Seat, nil
}

// Sit joins the game of a seat that the bot has, and waits for its snapshot and its scene.
func (b *Bot) Sit(ctx context.Context, seat Seat) error {
	b.switchGame(seat.MatchID)
	if _, err := b.JoinMatch(ctx, seat.MatchID); err != nil {
		return err
	}
	return b.Await(ctx, func(s *State) bool {
		return s.Snapshot != nil && s.Game.Round(seat.GameID) != nil || s.Removed[seat.MatchID] != nil
	})
}

// Input sends the next input to the bot's game, and returns its number. Data that is not a string is sent as JSON.
func (b *Bot) Input(inputType uint32, data any) (number uint64, err error) {
	encoded, err := encode(data)
	if err != nil {
		return 0, err
	}
	var matchID string
	b.Read(func(s *State) {
		b.lastInput = max(b.lastInput, s.LastInput) + 1
		matchID, number = s.gameMatch, b.lastInput
	})
	return number, b.Send(matchID, api.OpGameInput, &api.GameInput{Number: number, Payload: &api.Payload{Type: inputType, Data: encoded}})
}
