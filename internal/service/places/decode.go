package places

import (
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/match"
)

// decode returns a message that a Sim can take as it is.
func decode(op int64, data []byte) (proto.Message, error) {
	var message proto.Message
	switch op {
	case api.OpMove:
		move := &api.Move{}
		return move, match.DecodeMove(data, move)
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
	case *api.WalkTo:
		return match.CheckVec("target", message.GetTarget())
	case *api.Say:
		var err error
		message.Text, err = chat.Clean(api.ChannelSpeech, message.GetText())
		return err
	}
	return nil
}
