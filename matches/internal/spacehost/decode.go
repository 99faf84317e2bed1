package spacehost

import (
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/matches/internal/match"
	"github.com/nakama-plaza/plaza/streams/interest"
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
		var err error
		message.Text, err = chat.Clean(api.ChannelSpeech, message.GetText())
		return err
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
