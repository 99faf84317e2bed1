package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// change calls Nakama's own friend API: "add", "remove" or "block".
func change(t *testing.T, who *bot.Account, what string, whom *bot.Account) {
	t.Helper()
	method, path := http.MethodPost, "/v2/friend"
	switch what {
	case "remove":
		method = http.MethodDelete
	case "block":
		path += "/block"
	}
	require.NoError(t, who.Request(bounded(t), method, path+"?usernames="+whom.Username, nil, nil))
}

func friendOf(t *testing.T, other *bot.Account, server *stack.Nakama, name string) *bot.Account {
	t.Helper()
	account := newAccount(t, server, name)
	change(t, account, "add", other)
	change(t, other, "add", account)
	return account
}

func online(t *testing.T, account *bot.Account) player {
	t.Helper()
	p := connectWith(t, account, bot.Options{})
	p.awaitList()
	return p
}

// twoFriends returns two who are online and have been told so.
func twoFriends(t *testing.T, server *stack.Nakama) (ada, ben player) {
	t.Helper()
	ada = online(t, newAccount(t, server, "ada"))
	ben = online(t, friendOf(t, ada.Account, server, "ben"))
	ada.awaitFriend(ben.Account, true)
	ben.awaitFriend(ada.Account, true)
	return ada, ben
}

func (p player) awaitList() {
	p.t.Helper()
	p.await("the first list", func(s *state) bool { return s.Listed })
}

func (p player) awaitFriend(friend *bot.Account, isOnline bool) {
	p.t.Helper()
	p.await(fmt.Sprint(friend.Username, " online: ", isOnline), func(s *state) bool { return s.Online[friend.UserID].Online == isOnline })
}

func (p player) awaitEntry(want bot.Friend) {
	p.t.Helper()
	p.await(fmt.Sprintf("%+v", want), func(s *state) bool { return s.Online[want.UserID] == want })
}

// story is all that a player has been told of a friend: true for online.
func (p player) story(friend *bot.Account) (states []bool) {
	for _, entry := range read(p, func(s *state) []bot.Friend { return s.News }) {
		if entry.UserID == friend.UserID {
			states = append(states, entry.Online)
		}
	}
	return states
}

// syncPresence returns when a player has been told all that has happened so far: a new friend's coming follows it.
func (p player) syncPresence(server *stack.Nakama) {
	p.t.Helper()
	marker := online(p.t, friendOf(p.t, p.Account, server, "marker"))
	p.awaitFriend(marker.Account, true)
}

func (p player) listed(friend *bot.Account) (entry bot.Friend) {
	p.t.Helper()
	friends, err := p.Friends(bounded(p.t))
	require.NoError(p.t, err)
	if at := slices.IndexFunc(friends, func(f bot.Friend) bool { return f.UserID == friend.UserID }); at >= 0 {
		entry = friends[at]
	}
	return entry
}

func TestFriendsComeAndGoAndDevicesAndReconnectsTellNothing(t *testing.T) {
	t.Parallel()
	ada := online(t, newAccount(t, studio, "ada"))
	require.Empty(t, read(ada, func(s *state) []bot.Friend { return s.News }), "the first list is empty")
	account := friendOf(t, ada.Account, studio, "ben")
	require.Equal(t, bot.Friend{UserID: account.UserID, Username: account.Username}, ada.listed(account), "never seen")

	phone := online(t, account)
	entry := bot.Friend{UserID: account.UserID, Username: account.Username, Online: true, World: "oak"}
	ada.awaitEntry(entry)
	require.Equal(t, entry, ada.listed(account))
	require.Equal(t, []bool{true}, phone.story(ada.Account), "the first list has Ada")

	desk := connectWith(t, account, bot.Options{AppearOnline: true})
	desk.awaitFriend(ada.Account, true)
	phone.Close()
	desk.mustCall("plaza_status", nil)
	desk.mustCall("plaza_status", object{"invisible": false})
	desk.Close()
	back := online(t, account)
	ada.syncPresence(studio)
	require.Equal(t, []bool{true}, ada.story(account))

	back.Close()
	ada.awaitFriend(account, false)
	last := read(ada, func(s *state) bot.Friend { return s.News[len(s.News)-1] })
	require.Equal(t, bot.Friend{UserID: account.UserID, Username: account.Username, LastSeen: last.LastSeen}, last)
	require.Positive(t, last.LastSeen)
	require.Equal(t, last, ada.listed(account))
	require.Equal(t, []bool{true, false}, ada.story(account))
}

func TestAnEntrySaysWhereAFriendIsAndOneCallJoinsThem(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, studio)
	requireToken(t, api.NotFound, ben.call("plaza_enter", object{"friend_id": ada.UserID}))
	entry := bot.Friend{UserID: ada.UserID, Username: ada.Username, Online: true, World: "oak", Space: "meeting"}
	ada.enter("meeting")
	ben.awaitEntry(entry)

	ada.playPuppet("meet")
	entry.Game, entry.Joinable = "puppet", true
	ben.awaitEntry(entry)
	for _, p := range connectMany(t, studio, 3) {
		p.play("meet")
	}
	entry.Joinable = false
	ben.awaitEntry(entry)
	ada.input(0, "end")
	entry.Game = ""
	ben.awaitEntry(entry)

	t.Log("Ben joins her from nowhere, and then from within the same space.")
	for _, at := range []vec{{X: 10_000}, {Y: -20_000}} {
		ada.mustCall("studio_do", object{"do": "teleport", "space": "meeting", "id": ada.UserID, "at": object{"x": at.X / 100, "y": at.Y / 100}})
		ada.await("the teleport", func(s *state) bool { return s.Self().Motion.Position == at })
		var reply bot.Entry
		require.NoError(t, ben.RPC(bounded(t), "plaza_enter", object{"friend_id": ada.UserID}, &reply))
		require.Equal(t, "meeting", reply.Space)
		require.NoError(t, ben.join(reply.MatchID))
		ben.await("Ada beside him", func(s *state) bool {
			if s.Self() == nil || s.Near.Avatar(ada.UserID) == nil {
				return false
			}
			dx, dy := int(s.Self().Motion.Position.X-at.X), int(s.Self().Motion.Position.Y-at.Y)
			return dx*dx+dy*dy >= 99*99 && dx*dx+dy*dy <= 201*201
		})
	}
}

func TestTheWorldIsTheNodesNameByDefault(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, stock)
	require.Equal(t, "plaza", ada.listed(ben.Account).World)
}

func TestOnlyMutualFriendsSeeEachOther(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"remove", "block"} {
		ada, ben := online(t, newAccount(t, studio, "ada")), online(t, newAccount(t, studio, "ben"))
		change(t, ada.Account, "add", ben.Account)
		for p, other := range map[player]player{ada: ben, ben: ada} {
			p.syncPresence(studio)
			require.Empty(t, p.story(other.Account), "an invitation shows nothing")
			require.Zero(t, p.listed(other.Account))
			requireToken(t, api.NotFound, p.call("plaza_message", object{"user_id": other.UserID, "text": "hi"}))
		}
		change(t, ben.Account, "add", ada.Account)
		ben.mustCall("plaza_message", object{"user_id": ada.UserID, "text": "it holds as soon as the call returns"})
		ada.awaitFriend(ben.Account, true)
		ben.awaitFriend(ada.Account, true)

		change(t, ada.Account, ending, ben.Account)
		for p, other := range map[player]player{ada: ben, ben: ada} {
			requireToken(t, api.NotFound, p.call("plaza_message", object{"user_id": other.UserID, "text": "hi"}))
			p.awaitFriend(other.Account, false)
			require.Positive(t, read(p, func(s *state) int64 { return s.News[len(s.News)-1].LastSeen }), "a plain offline")
			require.Zero(t, p.listed(other.Account))
		}
	}
}

func TestChangesThatNoHookSeesShowAtOnceThroughTheExportedCall(t *testing.T) {
	t.Parallel()
	ada, ben := online(t, newAccount(t, studio, "ada")), online(t, newAccount(t, studio, "ben"))
	require.NoError(t, database.Befriend(t.Context(), [][2]string{{ada.UserID, ben.UserID}}))
	ada.mustCall("studio_refresh", ada.UserID)
	ben.mustCall("plaza_message", object{"user_id": ada.UserID, "text": "imported"})
	ada.awaitFriend(ben.Account, true)
	ben.awaitFriend(ada.Account, true)

	t.Log("An import can leave Ben with Ada as a friend while she blocks him. Neither sees the other.")
	_, err := database.SQL(t.Context(), fmt.Sprintf("UPDATE user_edge SET state = 3 WHERE source_id = '%s'", ada.UserID))
	require.NoError(t, err)
	ada.mustCall("studio_refresh", ben.UserID)
	ada.awaitFriend(ben.Account, false)
	ben.awaitFriend(ada.Account, false)
	require.Zero(t, ben.listed(ada.Account))
}

func TestWithAHookSkippedItsChangesShowWithinTheRefreshTime(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{
		Settings: []string{"PLAZA_SKIP_HOOKS=BlockFriends", "PLAZA_FRIEND_REFRESH=1s"},
	})
	require.Regexp(t, `(?i)After function invocation","id":"DeleteFriends"`, server.Log())
	require.NotRegexp(t, `(?i)After function invocation","id":"BlockFriends"`, server.Log())
	ada, ben := twoFriends(t, server)
	change(t, ada.Account, "block", ben.Account)
	ada.awaitFriend(ben.Account, false)
	ben.awaitFriend(ada.Account, false)
}

func TestInvisibleIsExactlyLikeOffline(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, studio)
	ben.mustCall("plaza_status", object{"text": ` <b>"darn" & fishing</b> `})
	ada.await("the text", func(s *state) bool { return s.Online[ben.UserID].Text == `<b>"****" & fishing</b>` })
	ben.enter("lobby")
	ben.mustCall("plaza_status", object{"invisible": true})
	ada.awaitFriend(ben.Account, false)
	hidden, told := ada.listed(ben.Account), len(ada.story(ben.Account))
	require.Equal(t, bot.Friend{UserID: ben.UserID, Username: ben.Username, LastSeen: hidden.LastSeen}, hidden)

	absent, stranger := friendOf(t, ada.Account, studio, "absent"), online(t, newAccount(t, studio, "stranger"))
	blocker := online(t, friendOf(t, ada.Account, studio, "blocker"))
	change(t, blocker.Account, "block", ada.Account)
	answers := map[string]bool{}
	for _, id := range []string{ben.UserID, absent.UserID, blocker.UserID, stranger.UserID, "6ba7b810-9dad-11d1-80b4-00c04fd430c8"} {
		answers[ada.call("plaza_message", object{"user_id": id, "text": "hi"}).Error()] = true
		answers[ada.call("plaza_enter", object{"friend_id": id}).Error()] = true
	}
	require.Equal(t, map[string]bool{"not_found: no friend with that user id is online": true}, answers)

	t.Log("His next login, on a server that has only the database to go by, shows nothing either.")
	other := ownServer(t, stack.Options{})
	adaThere := online(t, login(t, other, ada.Username))
	benThere := online(t, login(t, other, ben.Username))
	benThere.enter("")
	benThere.awaitFriend(ada.Account, true)
	adaThere.syncPresence(other)
	require.Empty(t, adaThere.story(ben.Account))
	eventually(t, "the same last_seen", func() bool { return adaThere.listed(ben.Account) == hidden })
	require.Len(t, ada.story(ben.Account), told)

	benThere.mustCall("plaza_status", object{"invisible": false})
	adaThere.await("his text, kept", func(s *state) bool { return s.Online[ben.UserID].Text == `<b>"****" & fishing</b>` })
	benThere.mustCall("plaza_status", object{"text": ""})
	adaThere.await("no text", func(s *state) bool { return s.Online[ben.UserID].Online && s.Online[ben.UserID].Text == "" })
}

func TestStoredRecordsAreVersionedAndOutOfClientsReach(t *testing.T) {
	t.Parallel()
	ada := online(t, newAccount(t, studio, "ada"))
	first, later := friendOf(t, ada.Account, studio, "first"), friendOf(t, ada.Account, studio, "later")
	store(t, "plaza_last_seen", first.UserID, readFile(t, "testdata/last_seen_v1.json"))
	require.EqualValues(t, 1798000000, ada.listed(first).LastSeen)
	store(t, "plaza_status", first.UserID, readFile(t, "testdata/status_v1.json"))
	store(t, "plaza_status", later.UserID, `{"version": 2, "mood": "new"}`)
	requireToken(t, api.Internal, online(t, later).call("plaza_status", object{"text": "overwritten"}))
	online(t, first)
	ada.await("the stored text", func(s *state) bool { return s.Online[first.UserID].Text == "gone fishing" })
	require.Empty(t, ada.story(later), "a record from a later version counts as invisible")

	ada.mustCall("plaza_status", object{"invisible": true})
	var reply struct{ Objects []object }
	ids := object{"object_ids": []object{{"collection": "plaza_status", "key": ada.UserID}, {"collection": "plaza_last_seen", "key": first.UserID}}}
	require.NoError(t, ada.Request(bounded(t), http.MethodPost, "/v2/storage", ids, &reply))
	require.Empty(t, reply.Objects)
}

func TestAPlayerWhoFlapsIsDampedAndTheLastWordIsTrue(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, studio)
	for i := range 25 {
		ben.mustCall("plaza_status", object{"text": fmt.Sprint(i)})
	}
	ada.await("the last text", func(s *state) bool { return s.Online[ben.UserID].Text == "24" })
	require.Less(t, len(ada.story(ben.Account)), 13)
}
