package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

func askStudio[T any](p player, order object) (answer T) {
	p.t.Helper()
	require.NoError(p.t, p.RPC(bounded(p.t), "studio_ask", order, &answer))
	return answer
}

func (p player) have(order object) { askStudio[any](p, order) }

func (p player) setMood(mood string) { p.have(object{"do": "mood", "id": p.UserID, "text": mood}) }

// lettersAbout returns the studio's reports that start with a prefix, without it.
func lettersAbout(s *state, prefix string) (lines []string) {
	for _, letter := range s.Letters {
		if line, about := strings.CutPrefix(string(letter.GetData()), prefix); about {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p player) awaitRefusal(token api.Token) {
	p.t.Helper()
	p.await(string(token), func(s *state) bool {
		return len(s.Refusals) > 0 && s.Refusals[len(s.Refusals)-1].GetToken() == string(token)
	})
}

func TestServerCodeHearsAndActsInASpace(t *testing.T) {
	t.Parallel()
	ada, ben := enter(t, studio, "ada", "reports"), enter(t, studio, "ben", "reports")
	ben.have(object{"do": "speed", "count": 20})
	ben.await("his speed", func(s *state) bool { return s.Speed == 2000 })
	ben.walk(vec{X: 2000})

	near := askStudio[[]space.Found](ada, object{"do": "near", "at": space.Vec{X: 15}, "count": 16})
	require.Equal(t, []string{ben.UserID, ada.UserID}, []string{near[0].ID, near[1].ID})
	require.Len(t, askStudio[[]space.Found](ada, object{"do": "near", "at": space.Vec{X: 15}, "count": 14}), 1)
	ada.have(object{"do": "send-near", "at": space.Vec{X: 20}, "count": 5, "text": "psst"})

	t.Log("A burst of 300 is paced, and would otherwise close the socket.")
	require.NoError(t, ben.Post(300, "echo"))
	ben.await("all of them", func(s *state) bool { return len(lettersAbout(s, "echo")) == 300 && len(lettersAbout(s, "psst")) == 1 })

	ben.have(object{"do": "portal", "space": "lobby"})
	ben.await("the portal", func(s *state) bool { return len(s.Portals) == 1 && s.Portals[0].GetSpace() == "lobby" })
	ada.have(object{"do": "expel", "id": ben.UserID})
	ben.awaitRemoval(ada.enter("reports").MatchID, api.Forbidden)
	ada.await("his whole story", func(s *state) bool { return len(lettersAbout(s, ben.UserID+" ")) == 4 })
	ada.Read(func(s *state) {
		require.Equal(t, []string{"entered", "entered mat7", "left mat", "left"}, lettersAbout(s, ben.UserID+" "))
		require.Empty(t, append(lettersAbout(s, "psst"), lettersAbout(s, "echo")...))
	})
}

func TestABadCallbackHarmsOnlyItsPlayer(t *testing.T) {
	t.Parallel()
	ada := enter(t, studio, "ada", "moods")
	for mood, token := range map[string]api.Token{"refuse": api.Forbidden, "panic": api.Internal, "hang": api.Unavailable} {
		inside, outside := enter(t, studio, "inside", "moods"), connect(t, studio, "outside")
		inside.setMood(mood)
		outside.setMood(mood)
		require.NoError(t, inside.Post(1, "hello"))
		for range 20 {
			require.NoError(t, inside.Move(interest.Motion{Position: vec{X: 10}}))
		}
		require.NoError(t, ada.Post(1, mood))
		ada.await("her own echo", func(s *state) bool { return len(lettersAbout(s, mood)) == 1 })
		requireToken(t, token, outside.call("plaza_enter", object{"space": "moods"}))
		inside.awaitRefusal(token)
		if mood != "hang" {
			requireToken(t, token, outside.call("plaza_backfill", object{"game": "choosy"}))
		}
		if inside.sync(); mood != "refuse" {
			require.Equal(t, vec{}, inside.position())
		}
	}
	ada.walk(vec{X: 100})
	for _, line := range []string{
		"panic in Admit of space moods", "panic in Message of space moods", "panic in CheckMove of space moods", "panic in Admit of game choosy",
		"Admit of space moods was too slow", "Message of space moods was too slow", "CheckMove of space moods is too slow",
	} {
		require.Contains(t, studio.Log(), line)
	}
}

func TestAnOldBuildIsRefused(t *testing.T) {
	t.Parallel()
	ada := connect(t, studio, "ada")
	requireToken(t, api.OutdatedClient, ada.call("plaza_enter", object{"build": "1"}))
	requireToken(t, api.OutdatedClient, ada.call("plaza_reconnect", `{"build": 1.0}`))
	ada.mustCall("plaza_enter", object{"build": "2"})
}

func TestAMuteIsStoredAndCoversAllText(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, studio)
	ada.mustCall("plaza_status", object{"text": "rude"})
	ben.await("her status", func(s *state) bool { return s.Online[ada.UserID].Text == "rude" })
	ben.have(object{"do": "mute", "id": ada.UserID, "count": -1})
	ben.await("her status hidden", func(s *state) bool { return s.Online[ada.UserID].Text == "" })
	requireToken(t, api.Muted, ada.call("plaza_status", object{"text": "ruder"}))
	requireToken(t, api.Muted, ada.call("plaza_message", object{"user_id": ben.UserID, "text": "hi"}))

	t.Log("A server that has never seen her, and has no filter, knows too.")
	elsewhere := connectWith(t, login(t, stock, ada.Username), bot.Options{})
	elsewhere.enter("arcade")
	elsewhere.tell(api.OpSay, &api.Say{Text: "hi"})
	elsewhere.awaitRefusal(api.Muted)

	ben.have(object{"do": "mute", "id": ada.UserID, "count": 1})
	ben.await("the mute to run out", func(s *state) bool { return s.Online[ada.UserID].Text == "rude" })
	ada.mustCall("plaza_message", object{"user_id": ben.UserID, "text": "sorry"})
}

func TestServerCodeReadsPeopleFromMemory(t *testing.T) {
	t.Parallel()
	ada, ben := twoFriends(t, studio)
	absent := friendOf(t, ada.Account, studio, "absent")
	about := func(id string) string { return askStudio[string](ada, object{"do": "people", "id": id}) }
	ben.enter("lobby")
	eventually(t, "his place", func() bool { return about(ben.UserID) == "true lobby true false 2" })
	require.Equal(t, "false  true false 2", about(absent.UserID))
	change(t, absent, "remove", ada.Account)
	change(t, ada.Account, "block", ben.Account)
	require.Equal(t, "true lobby false true 0", about(ben.UserID))
}

func TestBackfillIsRankedByAttributes(t *testing.T) {
	t.Parallel()
	server := patientServer(t)
	ask := func(skill any) (*bot.Seat, error) {
		return connect(t, server, "asker").Backfill(bounded(t), object{"game": "choosy", "attributes": object{"skill": skill}})
	}
	rounds := map[string][]int{}
	for _, skill := range []int{0, 1, 15, 9, 2, 3, 4} {
		seat, err := ask(skill)
		require.NoError(t, err)
		rounds[seat.GameID] = append(rounds[seat.GameID], skill)
	}
	require.ElementsMatch(t, [][]int{{0, 1, 2, 3}, {15, 9}, {4}}, slices.Collect(maps.Values(rounds)), "the nearest, not the fullest; and four seats at most")
	_, err := ask("a word")
	requireToken(t, api.Unavailable, err)
	require.Contains(t, server.Log(), "panic in Rank of game choosy")
	_, err = ask(strings.Repeat("x", 3000))
	requireToken(t, api.BadRequest, err)
}

func TestServerCodeStartsAndInvites(t *testing.T) {
	t.Parallel()
	ada, ben := online(t, newAccount(t, studio, "ada")), online(t, newAccount(t, studio, "ben"))
	gameID := askStudio[string](ada, object{"do": "start", "text": "shy-puppet"})
	ada.sit(ada.awaitSeat())
	requireToken(t, api.AlreadySeated, ada.call("studio_ask", object{"do": "start", "text": "shy-puppet"}))
	require.ErrorContains(t, ada.call("studio_ask", object{"do": "start", "text": "chess"}), `there is no game "chess"`)
	ada.have(object{"do": "invite", "text": gameID, "id": ben.UserID})
	require.Equal(t, gameID, ben.sit(ben.awaitSeat()).GameID)
}

func TestAGameInAnInstanceIsPrivate(t *testing.T) {
	t.Parallel()
	world := newWorld()
	server := patientServer(t, world)
	ada, friend := twoFriends(t, server)
	ben, neighbour := connect(t, server, "ben"), connect(t, server, "neighbour")
	requireToken(t, api.Forbidden, friend.call("plaza_enter", object{"space": "den", "instance": ada.UserID}))
	requireToken(t, api.BadRequest, friend.call("plaza_enter", object{"space": "lobby", "instance": "x"}))
	requireToken(t, api.BadRequest, friend.call("plaza_enter", object{"space": "club", "instance": strings.Repeat("x", 129)}))
	for p, key := range map[player]string{ada: "red", ben: "red", neighbour: "blue"} {
		p.enterWith(object{"space": "club", "instance": key})
	}
	requireToken(t, api.Forbidden, ada.call("plaza_play", object{"station": "club-choosy"}))
	seat := ada.play("club-table")
	require.NotEqual(t, seat.GameID, neighbour.play("club-table").GameID)

	requireToken(t, api.TooFar, friend.call("plaza_play", object{"station": "club-table"}))
	requireToken(t, api.NotFound, friend.call("plaza_backfill", object{"friend_id": ada.UserID}))
	for _, id := range []string{"plaza_watch", "plaza_snapshot", "plaza_play"} {
		requireToken(t, api.NotFound, friend.call(id, object{"match_id": seat.MatchID}))
	}
	public := friend.reserve("duel")
	eventually(t, "the public game is listed", func() bool { return len(friend.matches()) > 0 })
	require.Equal(t, public.MatchID, friend.matches()[0].MatchID)
	require.Len(t, friend.matches(), 1)

	t.Log("After a restart the duel is back in its instance, for those who may still enter.")
	require.Equal(t, seat.GameID, ben.play("club-table").GameID)
	ben.awaitPhase(seat, api.GameStatus_PLAYING)
	server.Stop()
	server = patientServer(t, world)
	ada, ben = connectWith(t, login(t, server, ada.Username), bot.Options{}), connectWith(t, login(t, server, ben.Username), bot.Options{})
	require.Equal(t, "red", ada.reconnect().Space.Instance)
	ada.await("the table", func(s *state) bool { return s.Near.Round(seat.GameID) != nil })
	ben.setMood("refuse")
	back := ben.reconnect()
	require.True(t, back.Game == nil && back.Space == nil, back)
}
