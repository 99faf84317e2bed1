package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func TestASilentLinkEndsInOneOfflineAndACrashLeavesNobodyOnline(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{
		Settings: []string{"PLAZA_OFFLINE_GRACE=0.5"}, Flags: []string{"--socket.ping_period_ms", "500", "--socket.pong_wait_ms", "4000"},
	})
	ada, ben := twoFriends(t, server)
	cy := online(t, friendOf(t, ada.Account, server, "cy"))
	ben.GoSilent()
	ada.awaitFriend(ben.Account, false)
	ada.syncPresence(server)
	require.Equal(t, []bool{true, false}, ada.story(ben.Account))

	eventually(t, "Cy's coming is stored", func() bool {
		found, err := database.SQL(t.Context(), fmt.Sprintf("SELECT 1 FROM storage WHERE key = '%s'", cy.UserID))
		return err == nil && found != ""
	})
	server.Kill()
	ada = online(t, login(t, ownServer(t, stack.Options{}), ada.Username))
	require.Empty(t, read(ada, func(s *state) []bot.Friend { return s.News }))
	require.False(t, ada.listed(cy.Account).Online)
	require.Positive(t, ada.listed(cy.Account).LastSeen)
}

func TestLostSessionEventsHeal(t *testing.T) {
	t.Parallel()
	options := studioOptions("", "PLAZA_FRIEND_REFRESH=1s")
	options.Flags = []string{"--runtime.event_queue_size", "1", "--runtime.event_queue_workers", "1"}
	server := ownServer(t, options)
	ada, ben := twoFriends(t, server)
	eventually(t, "the jam", func() bool {
		ada.mustCall("studio_event", "jam")
		return strings.Contains(server.Log(), "studio: jammed")
	})
	ada.mustCall("studio_event", "filler")
	dropped := func() int { return strings.Count(server.Log(), "events may be lost") }
	before := dropped()

	ben.Close()
	cy := connectWith(t, friendOf(t, ada.Account, server, "cy"), bot.Options{})
	ada.awaitFriend(ben.Account, false)
	ada.awaitFriend(cy.Account, true)
	cy.awaitFriend(ada.Account, true)
	require.Equal(t, 2, dropped()-before, "Ben's end and Cy's start were both lost")
}

func TestWithTheDatabaseDownPresenceStaysAndNewcomersGetTheirsLater(t *testing.T) {
	t.Parallel()
	db, stop, err := stack.StartScratchPostgres(t.Context())
	require.NoError(t, err)
	t.Cleanup(stop)
	server := ownServerOn(t, db, stack.Options{Settings: []string{"PLAZA_FRIEND_REFRESH=1s"}})
	ada, ben := twoFriends(t, server)
	account := friendOf(t, ada.Account, server, "cy")

	db.Stop()
	cy := connectWith(t, account, bot.Options{})
	eventually(t, "failed loads", func() bool { return strings.Count(server.Log(), "could not load friends") >= 2 })
	ben.enter("garden")
	ada.await("Ben in the garden", func(s *state) bool { return s.Online[ben.UserID].Space == "garden" })
	ben.mustCall("plaza_message", object{"user_id": ada.UserID, "text": "still here"})
	ada.awaitMessages(1)
	requireToken(t, api.Unavailable, ben.call("plaza_friends", nil))
	requireToken(t, api.Unavailable, ben.call("plaza_status", object{"invisible": true}))

	t.Log("Until Cy's settings and blocks have loaded, Cy is invisible and hears no speech.")
	cy.enter("garden")
	ben.tell(api.OpSay, &api.Say{Text: "hello"})
	ben.await("his own line", func(s *state) bool { return len(speech(&s.Near)) == 1 })
	cy.sync()
	require.Empty(t, read(cy, func(s *state) []string { return speech(&s.Near) }))
	require.Empty(t, ada.story(account))

	require.NoError(t, db.Start(t.Context()))
	ada.awaitFriend(account, true)
	cy.awaitFriend(ada.Account, true)
	require.NotContains(t, ada.story(ben.Account), false)
}

func TestAPlayerWith1500Friends(t *testing.T) {
	const total, present = 1500, 500
	server := ownServer(t, stack.Options{})
	star := newAccount(t, server, "star")
	var pairs [][2]string
	var fans []player
	for i := range total {
		fan := newAccount(t, server, strings.Repeat("fan", 1+i%35))
		if pairs = append(pairs, [2]string{star.UserID, fan.UserID}); i < present {
			fans = append(fans, online(t, fan))
		}
	}
	require.NoError(t, database.Befriend(t.Context(), pairs))

	p := online(t, star)
	p.Read(func(s *state) {
		require.Len(t, s.Online, present)
		require.Greater(t, s.Batches, 5, "the list is paged")
	})
	_, errs := atOnce(t, fans, func(fan player) (any, error) {
		return nil, fan.Await(bounded(t), func(s *state) bool { return s.Online[star.UserID].Online })
	})
	require.NoError(t, errors.Join(errs...))

	friends, err := p.Friends(bounded(t))
	require.NoError(t, err)
	seen, onlineCount := map[string]bool{}, 0
	for _, friend := range friends {
		if seen[friend.UserID] = true; friend.Online {
			onlineCount++
		}
	}
	require.Equal(t, []int{total, total, present}, []int{len(friends), len(seen), onlineCount})

	t.Log("All of them leave at once. That takes few messages, and the socket stays open.")
	before := read(p, func(s *state) int { return s.Batches })
	for _, fan := range fans {
		fan.Close()
	}
	p.await("all gone", func(s *state) bool { return len(s.Online) == 0 })
	require.Less(t, read(p, func(s *state) int { return s.Batches })-before, present/10)
}
