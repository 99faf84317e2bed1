package spacehost

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/internal/match"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// maxSpeech is in characters. Even at four bytes each, that fits interest.MaxEvent.
const maxSpeech = 256

// Speech and emotes go to everyone near, so they have tighter limits than other input.
var (
	speechLimit = ratelimit.Limit{PerSecond: 1, Burst: 8}
	emoteLimit  = ratelimit.Limit{PerSecond: 2, Burst: 8}
)

// decode returns a message that a Sim can take as it is.
func decode(op int64, data []byte) (proto.Message, error) {
	var message proto.Message
	switch op {
	case api.OpMove:
		message = &api.Move{}
	case api.OpWalkTo:
		message = &api.WalkTo{}
	case api.OpAnimate:
		message = &api.Animate{}
	case api.OpEmote:
		message = &api.Emote{}
	case api.OpSay:
		message = &api.Say{}
	case api.OpPing:
		message = &api.Ping{}
	case api.OpResync:
		message = &api.Resync{}
	default:
		return nil, match.UnknownOp(op)
	}
	if err := match.Decode(data, message); err != nil {
		return nil, err
	}
	return message, check(message)
}

func check(message proto.Message) error {
	switch message := message.(type) {
	case *api.Move:
		if message.GetFacing() > 359 {
			return api.BadRequest.Errorf("facing is %d, and must be from 0 to 359", message.GetFacing())
		}
		if message.Velocity != nil {
			if err := checkVec("velocity", message.GetVelocity()); err != nil {
				return err
			}
		}
		return checkVec("position", message.GetPosition())
	case *api.WalkTo:
		return checkVec("target", message.GetTarget())
	case *api.Say:
		message.Text = strings.TrimSpace(strings.ReplaceAll(message.GetText(), "\r\n", "\n"))
		if length := utf8.RuneCountInString(message.GetText()); length == 0 || length > maxSpeech {
			return api.BadRequest.Errorf("text has %d characters, and must have from 1 to %d", length, maxSpeech)
		}
		if strings.ContainsFunc(message.GetText(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			return api.BadRequest.Errorf("text has a control character")
		}
	}
	return nil
}

func checkVec(name string, v *api.Vec) error {
	if v == nil {
		return api.BadRequest.Errorf("%s is missing", name)
	}
	// Most languages turn a NaN or an infinity into the least or greatest integer, which is caught here.
	if !interest.VecFromProto(v).InRange() {
		return api.BadRequest.Errorf("%s has an axis that is not within %d of zero", name, interest.MaxCoordinate)
	}
	return nil
}

func (h *Host) limitChatter(now time.Duration, userID string, message proto.Message) error {
	switch message.(type) {
	case *api.Say:
		if h.speech.Judge(userID, now) != ratelimit.Allow {
			return api.RateLimited.Errorf("say at most %g line a second", speechLimit.PerSecond)
		}
	case *api.Emote:
		if h.emotes.Judge(userID, now) != ratelimit.Allow {
			return api.RateLimited.Errorf("emote at most %g times a second", emoteLimit.PerSecond)
		}
	}
	return nil
}
