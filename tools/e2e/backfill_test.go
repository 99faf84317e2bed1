package e2e

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func (p player) backfill(request object) *bot.Seat {
	p.t.Helper()
	seat, err := p.Backfill(bounded(p.t), request)
	require.NoError(p.t, err)
	return seat
}

func (p player) reserve(game string) bot.Seat {
	p.t.Helper()
	seat := p.backfill(object{"game": game})
	require.NotNil(p.t, seat, "queued")
	return *seat
}

func (p player) sit(seat bot.Seat) bot.Seat {
	p.t.Helper()
	require.NoError(p.t, p.Sit(bounded(p.t), seat))
	return seat
}

// awaitSeat returns the first seat that comes on the presence stream.
func (p player) awaitSeat() bot.Seat {
	p.t.Helper()
	p.await("a seat", func(s *state) bool { return len(s.Seats) > 0 })
	return read(p, func(s *state) bot.Seat { return s.Seats[0] })
}

func (p player) awaitNotice(notice api.Notice) {
	p.t.Helper()
	p.await(string(notice), func(s *state) bool { return slices.Contains(s.Notices, notice) })
}

// fill seats some new players in a game.
func fill(t *testing.T, server *stack.Nakama, game string, count int) (players []player, seat bot.Seat) {
	players = connectMany(t, server, count)
	for _, p := range players {
		seat = p.sit(p.reserve(game))
	}
	return players, seat
}

func partyOf(t *testing.T, server *stack.Nakama, count int) (members []player, partyID string) {
	members = connectMany(t, server, count)
	partyID, err := members[0].CreateParty(bounded(t))
	require.NoError(t, err)
	for _, member := range members[1:] {
		require.NoError(t, member.JoinParty(bounded(t), partyID))
	}
	return members, partyID
}

func TestTwoHundredWhoAskThreeTimesAtOnceFillFiftyGames(t *testing.T) {
	players := connectMany(t, ownServer(t, stack.Options{}), 200)
	// Each asks from three sockets, since one socket's calls would run one after another.
	sockets := slices.Clone(players)
	for _, p := range slices.Concat(players, players) {
		sockets = append(sockets, p.otherDevice())
	}
	seats, errs := atOnce(t, sockets, func(p player) (*bot.Seat, error) { return p.Backfill(bounded(t), object{"game": "tag"}) })
	require.NoError(t, errors.Join(errs...))
	given, games := map[bot.Seat]bool{}, map[string]int{}
	for i, seat := range seats[:200] {
		require.Equal(t, []*bot.Seat{seat, seat}, []*bot.Seat{seats[200+i], seats[400+i]})
		given[*seat] = true
		games[seat.MatchID]++
	}
	require.Len(t, given, 200, "a seat was given twice")
	require.Len(t, games, 50)

	stations := map[string]int{}
	for i, p := range players {
		p.sit(*seats[i])
		stations[read(p, func(s *state) string { return s.Game.Status(seats[i].GameID).GetStation() })]++
	}
	require.Equal(t, map[string]int{"tag-green": 4, "tag-orchard": 4, "tag-meadow": 4, "tag-common": 4, "tag-lawn": 4, "": 180}, stations)
	for i, p := range players {
		p.awaitPhase(*seats[i], api.GameStatus_PLAYING)
	}
	eventually(t, "fifty matches", func() bool { return len(players[0].matches()) == 50 })
}

func TestAtTheCapSeatsArriveInOrderAndANoShowsGoesToTheNext(t *testing.T) {
	t.Parallel()
	server := ownServer(t, studioOptions("", "PLAZA_MAX_GAMES=1", "PLAZA_OFFLINE_GRACE=0"))
	players, _ := fill(t, server, "puppet", 3)
	watcher := online(t, newAccount(t, server, "watcher"))
	noShow, leaver, next, last := connect(t, server, "noshow"), connect(t, server, "leaver"), connect(t, server, "next"), connect(t, server, "last")
	vanisher := online(t, friendOf(t, watcher.Account, server, "vanisher"))
	watcher.awaitFriend(vanisher.Account, true)
	unused := noShow.reserve("puppet")
	for _, p := range []player{vanisher, leaver, next, last, next} {
		require.Nil(t, p.backfill(object{"game": "puppet"}))
	}
	requireToken(t, api.Full, watcher.call("plaza_play", object{"station": "rush"}))
	var reply struct{ Left bool }
	require.NoError(t, leaver.RPC(bounded(t), "plaza_leave", nil, &reply))
	require.True(t, reply.Left)
	vanisher.Close()
	watcher.awaitFriend(vanisher.Account, false)

	require.Equal(t, unused, next.sit(next.awaitSeat()))
	noShow.awaitNotice(api.NoticeSeatLost)
	requireToken(t, api.NoSeat, noShow.join(unused.MatchID))
	require.Nil(t, last.backfill(object{"game": "puppet"}))
	require.NoError(t, players[0].LeaveMatch(bounded(t), unused.MatchID))
	require.Zero(t, last.sit(last.awaitSeat()).Seat)
}

func TestATicketExpiresWithANotice(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{Settings: []string{"PLAZA_MAX_GAMES=1", "PLAZA_TICKET_TTL=2"}})
	fill(t, server, "duel", 1)
	ada := connect(t, server, "ada")
	require.Nil(t, ada.backfill(object{"game": "tag"}))
	ada.awaitNotice(api.NoticeTicketExpired)
	requireToken(t, api.NotFound, ada.call("plaza_backfill", object{"game": "chess"}))
	requireToken(t, api.BadRequest, ada.call("plaza_backfill", nil))
}

func TestAPartyIsSeatedWholeOnOneTeamOrNotAtAll(t *testing.T) {
	t.Parallel()
	server := ownServer(t, studioOptions("", "PLAZA_CONNECT_GRACE=60"))
	_, halfFull := fill(t, server, "duel", 2)
	pair, partyID := partyOf(t, server, 2)
	requireToken(t, api.Forbidden, connect(t, server, "stranger").call("plaza_backfill", object{"game": "duel", "party_id": partyID}))
	requireToken(t, api.BadRequest, pair[0].call("plaza_backfill", object{"game": "duel", "party_id": "ours"}))

	t.Log("The open seats are on different teams, so the pair gets a new round. Any member may ask.")
	seat := pair[1].backfill(object{"game": "duel", "party_id": partyID})
	other := pair[0].awaitSeat()
	require.NotEqual(t, halfFull.GameID, seat.GameID)
	require.Equal(t, bot.Seat{MatchID: seat.MatchID, GameID: seat.GameID, Seat: seat.Seat + 1, Team: seat.Team}, other)
	require.Equal(t, &other, pair[0].backfill(object{"game": "duel", "party_id": partyID}))

	t.Log("Three can never fit a duel. They walk into another game, where one declines.")
	trio, trioID := partyOf(t, server, 3)
	requireToken(t, api.PartyTooLarge, trio[0].call("plaza_backfill", object{"game": "duel", "party_id": trioID}))
	host := connect(t, server, "host")
	hosted := host.playPuppet("stage")
	reported := host.input(0, "report")
	host.await("the game to listen", func(s *state) bool { return s.LastInput == reported })
	var walkedIn bot.Seat
	require.NoError(t, trio[0].RPC(bounded(t), "plaza_play", object{"station": "stage", "party_id": trioID}, &walkedIn))
	require.Equal(t, hosted.GameID, trio[1].awaitSeat().GameID)
	trio[1].mustCall("plaza_leave", nil)
	requireToken(t, api.NoSeat, trio[1].join(hosted.MatchID))
	requireToken(t, api.AlreadySeated, trio[1].call("plaza_backfill", object{"game": "tag", "party_id": trioID}))

	t.Log("The game learns of a new player and of a return, with the seat and the party.")
	trio[0].sit(walkedIn)
	trio[0].otherDevice().sit(walkedIn)
	host.await("both joins", func(s *state) bool { return len(s.GameEvents) == 2 })
	for i, change := range []minigame.Change{minigame.Joined, minigame.Returned} {
		event := read(host, func(s *state) *api.Payload { return s.GameEvents[i].GetPayload() })
		require.Equal(t, fmt.Sprint(change, " 1 ", trioID), fmt.Sprint(event.GetType(), " ", string(event.GetData())))
	}
}

func TestJoiningAFriendsGameAndWaitingForIt(t *testing.T) {
	t.Parallel()
	server := ownServer(t, studioOptions(""))
	fill(t, server, "puppet", 3)
	ada, ben := twoFriends(t, server)
	requireToken(t, api.NotFound, ben.call("plaza_backfill", object{"friend_id": ada.UserID}))
	seat := ada.playPuppet("screen-0")
	requireToken(t, api.NotFound, connect(t, server, "stranger").call("plaza_backfill", object{"friend_id": ada.UserID}))
	require.Equal(t, seat.GameID, ben.backfill(object{"game": "puppet", "friend_id": ada.UserID}).GameID, "and not the fuller one")
	ben.mustCall("plaza_leave", nil)

	others := connectMany(t, server, 3)
	for _, p := range others {
		p.play("screen-0")
	}
	requireToken(t, api.Full, ben.call("plaza_backfill", object{"friend_id": ada.UserID}))
	require.Nil(t, ben.backfill(object{"friend_id": ada.UserID, "wait": true}))
	ada.input(2, "kick")
	require.Equal(t, bot.Seat{MatchID: seat.MatchID, GameID: seat.GameID, Seat: 2}, ben.awaitSeat())
	ben.mustCall("plaza_leave", nil)
	require.NotEqual(t, seat.GameID, others[1].reserve("puppet").GameID, "a kicked player goes elsewhere")
}

func TestAfterAdmissionTagFillsWithBotsAndALoneDuelEnds(t *testing.T) {
	t.Parallel()
	server := ownServer(t, stack.Options{Settings: []string{"PLAZA_ADMISSION_PERIOD=2"}})
	ada, late, lonely := enter(t, server, "ada", ""), connect(t, server, "late"), connect(t, server, "lonely")
	seat, lateSeat := ada.reserve("tag"), late.reserve("tag")
	ada.sit(seat)
	duel := lonely.sit(lonely.reserve("duel"))
	ada.await("two bots", func(s *state) bool {
		status := s.Game.Status(seat.GameID)
		return !status.GetAdmitting() && status.GetSeats()[2].GetBot() && status.GetSeats()[3].GetBot()
	})
	require.Equal(t, seat.GameID, late.sit(lateSeat).GameID, "a reservation stays good")
	require.NotEqual(t, seat.GameID, connect(t, server, "later").reserve("tag").GameID)
	ada.await("a bot running in the town", func(s *state) bool {
		status := s.Near.Status(seat.GameID)
		if status == nil {
			return false
		}
		runner := s.Near.Entities[interest.ID(status.GetSeats()[3].GetAvatar())]
		return runner != nil && runner.Name == "Bot 4" && runner.Motion.Velocity != vec{}
	})
	lonely.awaitRemoval(duel.MatchID, api.TooFewPlayers)
}

func TestThoseReservedForARoundThatFallsThroughArePlacedElsewhere(t *testing.T) {
	t.Parallel()
	server := ownServer(t, studioOptions("", "PLAZA_CONNECT_GRACE=60"))
	for _, fault := range []string{"end", "panic", "block", "abort"} {
		players, seat := fill(t, server, "puppet", 1)
		host, waiter := players[0], connect(t, server, "waiter")
		host.awaitPhase(seat, api.GameStatus_PLAYING)
		require.Equal(t, seat.GameID, waiter.reserve("puppet").GameID)
		host.input(0, fault)
		waiter.awaitNotice(api.NoticeRequeued)
		next := waiter.sit(waiter.awaitSeat())
		require.NotEqual(t, seat.GameID, next.GameID, fault)
		if fault == "abort" {
			host.awaitRemoval(seat.MatchID, api.Aborted)
			require.Equal(t, next.GameID, host.awaitSeat().GameID)
		}
		waiter.mustCall("plaza_leave", nil)
		host.mustCall("plaza_leave", nil)
	}

	t.Log("A match that cannot be created is tried again, up to a limit.")
	lucky, unlucky := connect(t, server, "lucky"), connect(t, server, "doomed")
	lucky.mustCall("studio_do", object{"do": "fail-matches", "space": "lobby", "count": 2})
	require.Nil(t, lucky.backfill(object{"game": "tag"}))
	lucky.sit(lucky.awaitSeat())
	lucky.mustCall("studio_do", object{"do": "fail-matches", "space": "lobby", "count": 5})
	require.Nil(t, unlucky.backfill(object{"game": "duel"}))
	unlucky.awaitNotice(api.NoticeTicketFailed)
	unlucky.sit(unlucky.reserve("duel"))
	lucky.mustCall("studio_do", object{"do": "unblock", "space": "lobby"})
}

func TestNakamasMatchmakerGetsAGameWithSeatsReserved(t *testing.T) {
	t.Parallel()
	matched := func(server *stack.Nakama, property string) (players []player, answer bot.Matched) {
		players = connectMany(t, server, 3)
		for _, p := range players {
			require.NoError(t, p.Matchmake(bounded(t), 3, property, "duel"))
		}
		for _, p := range players {
			p.await("a match", func(s *state) bool { return s.Matched != nil })
		}
		return players, read(players[0], func(s *state) bot.Matched { return *s.Matched })
	}
	quickly := []string{"--matchmaker.interval_sec", "1"}
	server := ownServer(t, stack.Options{Flags: quickly})
	players, answer := matched(server, "plaza_game")
	requireToken(t, api.NoSeat, connect(t, server, "stranger").join(answer.MatchID))
	for _, p := range players {
		require.NoError(t, p.join(answer.MatchID))
	}
	seat := players[0].reserve("duel")
	require.Equal(t, answer.MatchID, seat.MatchID)
	require.Equal(t, seat.GameID, connect(t, server, "fourth").reserve("duel").GameID)

	_, answer = matched(server, "their_own_mode")
	require.NotEmpty(t, answer.Token, "other matchmaking is left alone")
	_, answer = matched(ownServer(t, stack.Options{Flags: quickly, Settings: []string{"PLAZA_SKIP_HOOKS=MatchmakerMatched"}}), "plaza_game")
	require.NotEmpty(t, answer.Token, "the hook is optional")
}
