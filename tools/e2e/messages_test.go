package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/bot"
)

func (p player) awaitMessages(count int) []bot.Message {
	p.t.Helper()
	p.await("messages", func(s *state) bool { return len(s.Messages) >= count })
	return read(p, func(s *state) []bot.Message { return s.Messages })
}

func TestMessagesReachAllSocketsOnceAndInOrder(t *testing.T) {
	t.Parallel()
	ada, phone := twoFriends(t, studio)
	desk := online(t, phone.Account)
	var want []bot.Message
	for i := range 20 {
		// The longest texts, with the characters that grow most on the wire.
		message := bot.Message{ID: fmt.Sprint(i), From: ada.UserID, Text: strings.Repeat([]string{`"`, "🦊"}[i%2], 500)}
		ada.mustCall("plaza_message", object{"user_id": strings.ToUpper(phone.UserID), "text": message.Text, "id": message.ID})
		ada.mustCall("plaza_message", fmt.Sprintf(`{"user_id": %q, "text": "a retry", "id": %d.0}`, phone.UserID, i))
		want = append(want, message)
	}
	t.Log("A friend with no socket can write too.")
	caller := friendOf(t, phone.Account, studio, "caller")
	var reply struct{ ID string }
	require.NoError(t, caller.Request(bounded(t), http.MethodPost, "/v2/rpc/plaza_message?unwrap", object{"user_id": phone.UserID, "text": "over HTTP"}, &reply))
	want = append(want, bot.Message{ID: reply.ID, From: caller.UserID, Text: "over HTTP"})
	require.Equal(t, want, phone.awaitMessages(21))
	require.Equal(t, want, desk.awaitMessages(21))

	for _, request := range []object{
		{"user_id": "ben", "text": "hi"}, {"user_id": ada.UserID}, {"user_id": ada.UserID, "text": strings.Repeat("a", 501)},
		{"user_id": ada.UserID, "text": "hi", "id": strings.Repeat("a", 65)}, {"user_id": ada.UserID, "text": "hi", "id": true},
	} {
		requireToken(t, api.BadRequest, phone.call("plaza_message", request))
	}
	requireToken(t, api.BadRequest, phone.call("plaza_status", object{"text": strings.Repeat("a", 129)}))
	requireToken(t, api.BadRequest, phone.call("plaza_friends", object{"cursor": "next"}))
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		err = phone.call("plaza_message", object{"user_id": ada.UserID, "text": "again"})
	}
	require.ErrorContains(t, err, "rate_limited: send at most 2 messages")
}

func TestTheStudiosFilterSeesAllText(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, studio)
	for text, token := range map[string]api.Token{"spam": api.Forbidden, "fail": api.Unavailable, "panic": api.Unavailable, "hang": api.Unavailable} {
		requireToken(t, token, ada.call("plaza_message", object{"user_id": ben.UserID, "text": text}))
	}
	requireToken(t, api.Forbidden, ada.call("plaza_status", object{"text": "spam"}))
	ada.mustCall("plaza_message", object{"user_id": ben.UserID, "text": "who"})
	require.Equal(t, "message from "+ada.UserID+" to "+ben.UserID, ben.awaitMessages(1)[0].Text)

	t.Log("A slow line holds up its speaker's next, and nobody else's.")
	ada.enter("filter")
	ben.enter("filter")
	for _, text := range []string{"hang", "darn it", "spam", "who"} {
		ada.tell(api.OpSay, &api.Say{Text: text})
	}
	ada.sync()
	ben.tell(api.OpSay, &api.Say{Text: "hello"})
	ben.await("three lines", func(s *state) bool { return len(speech(&s.Near)) == 3 })
	require.Equal(t, []string{"hello", "**** it", "speech from " + ada.UserID + " to"}, read(ben, func(s *state) []string { return speech(&s.Near) }))
	ada.await("two refusals", func(s *state) bool { return len(s.Refusals) == 2 && s.Refusals[1].GetToken() == "forbidden" })
}

func TestABlockedSpeakerIsNotHeard(t *testing.T) {
	t.Parallel()
	ada, ben, cy := enter(t, studio, "ada", "blocks"), enter(t, studio, "ben", "blocks"), enter(t, studio, "cy", "blocks")
	say := func(text string) {
		ben.tell(api.OpSay, &api.Say{Text: text})
		cy.await(text, func(s *state) bool { return slices.Contains(speech(&s.Near), text) })
	}
	ada.awaitList()
	cy.awaitList()
	say("before")
	change(t, ada.Account, "block", ben.Account)
	say("while blocked")
	change(t, ada.Account, "remove", ben.Account)
	say("after")
	ada.sync()
	require.Equal(t, []string{"before", "after"}, read(ada, func(s *state) []string { return speech(&s.Near) }))
}
