package e2e

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/games/tag"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func encoded(message proto.Message) []byte {
	data, err := proto.Marshal(message)
	if err != nil {
		panic(err)
	}
	return data
}

func firstField(data []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), data)
}

func floatVec(x float64) []byte {
	return protowire.AppendFixed32(protowire.AppendTag(nil, 1, protowire.Fixed32Type), math.Float32bits(float32(x)))
}

// refusalOf sends match data, and returns the refusal that it gets.
func (p player) refusalOf(matchID string, op int64, data []byte) *api.Refusal {
	p.t.Helper()
	before := read(p, func(s *state) int { return len(s.Refusals) })
	require.NoError(p.t, p.SendBytes(matchID, op, data))
	p.await("a refusal", func(s *state) bool { return len(s.Refusals) > before })
	return read(p, func(s *state) *api.Refusal { return s.Refusals[before] })
}

func TestBadMessagesAreRefusedAndChangeNothing(t *testing.T) {
	t.Parallel()
	ada := connect(t, studio, "ada")
	matchID := ada.enter("bad-input").MatchID
	ada.walk(vec{X: 10})
	frames := read(ada, func(s *state) int { return s.Near.Frames })
	for _, c := range []struct {
		op    int64
		data  []byte
		cause string
	}{
		{0, nil, "no op code 0"},
		{999, []byte("?"), "no op code 999"},
		{api.OpWelcome, nil, "no op code"},
		{api.OpGameInput, nil, "no op code"},
		{api.OpMove, []byte(`{"x": 1}`), "not a valid Move"},
		{api.OpMove, nil, "position is missing"},
		{api.OpMove, firstField(floatVec(math.NaN())), "Vec.x must be a sint32"},
		{api.OpWalkTo, firstField(floatVec(math.Inf(1))), "Vec.x must be a sint32"},
		{api.OpMove, encoded(&api.Move{Position: &api.Vec{}, Velocity: &api.Vec{Y: math.MinInt32}}), "velocity has an axis"},
		{api.OpMove, encoded(&api.Move{Position: &api.Vec{}, Facing: 360}), "facing is 360"},
		{api.OpSay, firstField([]byte("caf\xe9")), "invalid UTF-8"},
		{api.OpSay, encoded(&api.Say{Text: " "}), "0 characters"},
		{api.OpSay, encoded(&api.Say{Text: "\x1b[2J"}), "control character"},
		{api.OpSay, encoded(&api.Say{Text: strings.Repeat("a", 257)}), "257 characters"},
		{api.OpSay, encoded(&api.Say{Text: strings.Repeat("a", 2920)}), "the limit is 2900"},
	} {
		refusal := ada.refusalOf(matchID, c.op, c.data)
		require.Equal(t, "bad_request", refusal.GetToken())
		require.Equal(t, c.op, refusal.GetOp())
		require.Contains(t, refusal.GetMessage(), c.cause)
	}
	ada.sync()
	require.Equal(t, frames, read(ada, func(s *state) int { return s.Near.Frames }))

	t.Log("A field from a later version is skipped.")
	later := protowire.AppendVarint(protowire.AppendTag(encoded(&api.Animate{Anim: 4}), 99, protowire.VarintType), 1)
	require.NoError(t, ada.SendBytes(matchID, api.OpAnimate, later))
	ada.await("the animation", func(s *state) bool { return s.Self().Anim == 4 })

	t.Log("Speech has a rate of its own.")
	for range 15 {
		ada.tell(api.OpSay, &api.Say{Text: "again"})
	}
	ada.await("a refusal", func(s *state) bool { return s.Refusals[len(s.Refusals)-1].GetToken() == "rate_limited" })
}

func TestBadGameInputsAreRefused(t *testing.T) {
	t.Parallel()
	ada, ben := connect(t, stock, "ada"), connect(t, stock, "ben")
	seat := ada.play("tag-green")
	steer := func(number uint64, data string) []byte {
		return encoded(&api.GameInput{Number: number, Payload: &api.Payload{Type: tag.TypeSteer, Data: []byte(data)}})
	}
	require.Equal(t, "not_playing", ada.refusalOf(seat.MatchID, api.OpGameInput, steer(1, `{}`)).GetToken())
	ben.play("tag-green")
	ada.awaitPhase(seat, api.GameStatus_PLAYING)
	refusal := ada.refusalOf(seat.MatchID, api.OpGameInput, steer(2, `{"x": NaN}`))
	require.Equal(t, "bad_request", refusal.GetToken())
	require.EqualValues(t, 2, refusal.GetInput())
	require.Equal(t, "bad_request", ada.refusalOf(seat.MatchID, api.OpGameInput, []byte{0xff}).GetToken())
	require.Equal(t, "bad_request", ada.refusalOf(seat.MatchID, api.OpMove, nil).GetToken())

	require.NoError(t, ada.Send(seat.MatchID, api.OpPing, &api.Ping{Echo: 5}))
	ada.awaitPong(5)
	ada.await("the acknowledgement", func(s *state) bool { return s.LastInput == 2 && s.Pongs[0].GetEpoch() == s.Snapshot.GetEpoch() })
}

func TestAFlooderIsRemovedAndItsNeighbourLosesNothing(t *testing.T) {
	for hook, skipped := range map[bool]string{true: "", false: "MatchDataSend"} {
		t.Run(fmt.Sprint("hook ", hook), func(t *testing.T) {
			t.Parallel()
			server := ownServer(t, stack.Options{Settings: []string{"PLAZA_SKIP_HOOKS=" + skipped}})
			flooder, neighbour := connect(t, server, "flooder"), enter(t, server, "neighbour", "")
			matchID := flooder.enter("").MatchID
			flood := func(count int) {
				for range count {
					_ = flooder.Tell(api.OpAnimate, &api.Animate{Anim: 1}) // The socket may close under it.
				}
			}
			eventually(t, "a refusal", func() bool {
				flood(20)
				return read(flooder, func(s *state) bool {
					if hook {
						return slices.ContainsFunc(s.Errors, func(e string) bool { return strings.HasPrefix(e, "rate_limited: ") })
					}
					return len(s.Refusals) > 0 && s.Refusals[0].GetToken() == "rate_limited" && len(s.Errors) == 0
				})
			})
			eventually(t, "removal", func() bool {
				flood(40)
				return flooder.Err() != nil || read(flooder, func(s *state) bool { return s.Removed[matchID].GetToken() == "rate_limited" })
			})
			neighbour.walk(vec{X: 900, Y: -500})
			require.Contains(t, server.Log(), "for flooding")
			if hook {
				second := enter(t, server, "second", "")
				for range 2000 {
					_ = second.Tell(api.OpAnimate, &api.Animate{Anim: 1})
				}
				eventually(t, "a disconnection", func() bool { return second.Err() != nil })
				require.NotContains(t, server.Log(), "dropping data message", "the match's shared queue overflowed")
			}
		})
	}
}

func TestRPCsWorkOverSocketHTTPAndConsole(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{}) // It counts the players of a match.
	ada := connect(t, server, "ada")
	var entries [2]bot.Entry
	require.NoError(t, ada.RPC(bounded(t), "plaza_enter", `"{\"space\": \"arcade\", \"protocol\": \"1.3\"}"`, &entries[0]))
	require.NoError(t, ada.Request(bounded(t), http.MethodPost, "/v2/rpc/plaza_enter?unwrap", object{"space": "arcade"}, &entries[1]))

	console := bot.Server{Address: server.ConsoleAddress}
	var session struct{ Token string }
	require.NoError(t, console.Request(bounded(t), http.MethodPost, "/v2/console/authenticate", "", object{"username": "admin", "password": "password"}, &session))
	var explorer struct {
		Body         string
		ErrorMessage string `json:"error_message"`
	}
	fromConsole := func(userID string) {
		require.NoError(t, console.Request(bounded(t), http.MethodPost, "/v2/console/api/endpoints/rpc/plaza_enter", "Bearer "+session.Token,
			object{"user_id": userID, "body": `{"space": "arcade"}`}, &explorer))
	}
	fromConsole(ada.UserID)
	require.Contains(t, explorer.Body, entries[0].MatchID)
	require.Equal(t, entries[0], entries[1])
	require.Len(t, entries[0].LayoutHash, 16)
	fromConsole("")
	require.Contains(t, explorer.ErrorMessage, "forbidden: ")
	require.NoError(t, ada.join(entries[0].MatchID))

	var shown struct{ State string }
	require.NoError(t, console.Request(bounded(t), http.MethodGet, "/v2/console/match/"+entries[0].MatchID+"/state", "Bearer "+session.Token, nil, &shown))
	require.Equal(t, "space arcade, 1 of 50 players", shown.State)

	for _, c := range []struct {
		id, payload string
		token       api.Token
	}{
		{"plaza_enter", `{"space": "atlantis"}`, api.NotFound},
		{"plaza_enter", `{"space": NaN}`, api.BadRequest},
		{"plaza_enter", `{"protocol": "2.0"}`, api.OutdatedClient},
		{"plaza_play", ``, api.BadRequest},
		{"plaza_play", `{"station": "nowhere"}`, api.NotFound},
		{"plaza_play", `{"station": "tag-lawn"}`, api.TooFar},
		{"plaza_play", `{"match_id": "` + entries[0].MatchID + `"}`, api.NotFound},
		{"plaza_watch", `null`, api.BadRequest},
	} {
		requireToken(t, c.token, ada.call(c.id, c.payload))
		requireToken(t, c.token, ada.Request(bounded(t), http.MethodPost, "/v2/rpc/"+c.id+"?unwrap", c.payload, nil))
	}
	var err error
	for i := 0; err == nil && i < 3000; i++ {
		err = ada.call("plaza_leave", nil)
	}
	requireToken(t, api.RateLimited, err)
}
