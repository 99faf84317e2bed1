package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/crowd"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// match is a duel in play between two players, each behind a proxy and in the space "seats".
type match struct {
	t       *testing.T
	players [2]player
	links   [2]*link
	seat    bot.Seat // the first player's
}

func startDuel(t *testing.T, server *stack.Nakama) *match {
	m := &match{t: t}
	for i := range m.players {
		m.players[i], m.links[i] = connectThroughProxy(t, newAccount(t, server, "duellist"))
		m.players[i].enter("seats")
		m.players[i].walk(vec{X: 100, Y: int32(100 * i)})
	}
	m.seat = m.players[0].play("held")
	m.players[1].play("held")
	m.playTurn()
	return m
}

func (m *match) view() duel.View {
	return read(m.players[1], func(s *state) duel.View { return crowd.DuelView(&s.Game, m.seat.GameID) })
}

func (p player) hand() []duel.Card { return read(p, crowd.DuelHand) }

// playTurn plays one card, and waits until both players know of it.
func (m *match) playTurn() {
	m.t.Helper()
	var counts [2]int
	for i, p := range m.players {
		p.awaitPhase(m.seat, api.GameStatus_PLAYING)
		p.await("a hand", func(s *state) bool {
			return len(crowd.DuelHand(s)) == 4 && crowd.DuelView(&s.Game, m.seat.GameID).Turn >= 0
		})
		counts[i] = read(p, func(s *state) int { return len(s.GameEvents) })
	}
	before := m.view()
	mover := m.players[before.Turn/2]
	mover.input(duel.TypePlay, duel.Play{Card: float64(mover.hand()[0].ID)})
	for i, p := range m.players {
		p.await("the move", func(s *state) bool {
			return len(s.GameEvents) > counts[i] && (crowd.DuelView(&s.Game, m.seat.GameID).Attack == nil) != (before.Attack == nil)
		})
	}
}

func (p player) reconnect() bot.Return {
	p.t.Helper()
	back, err := p.Reconnect(bounded(p.t))
	require.NoError(p.t, err)
	return back
}

// comeBack returns a player on a new socket that remembers nothing, and checks that nothing was lost.
func (m *match) comeBack(i int, account *bot.Account) bot.Return {
	m.t.Helper()
	old := m.players[i]
	m.players[i], m.links[i] = connectThroughProxy(m.t, account)
	back := m.players[i].reconnect()
	require.Equal(m.t, []any{"seats", m.seat.GameID, 2 * i}, []any{back.Space.Space, back.Game.GameID, back.Game.Seat.Seat})
	require.Equal(m.t, old.hand(), m.players[i].hand())
	lastInput := func(s *state) uint64 { return s.LastInput }
	require.Equal(m.t, read(old, lastInput), read(m.players[i], lastInput))
	return back
}

func (m *match) seatOf(p player, seat int) *api.Seat {
	return read(p, func(s *state) *api.Seat { return s.Game.Status(m.seat.GameID).GetSeats()[seat] })
}

func patientServer(t *testing.T, settings ...string) *stack.Nakama {
	return ownServer(t, studioOptions("", append([]string{"PLAZA_REJOIN_GRACE=60"}, settings...)...))
}

func TestReconnectAfterACleanCloseAndAfterBothTeamsDrop(t *testing.T) {
	t.Parallel()
	server := patientServer(t)
	var nothing object
	require.NoError(t, connect(t, server, "newcomer").RPC(bounded(t), "plaza_reconnect", nil, &nothing))
	require.Equal(t, object{}, nothing)
	m, passer := startDuel(t, server), enter(t, server, "passer", "seats")
	ada := m.players[0]

	ada.Close()
	m.players[1].awaitPhase(m.seat, api.GameStatus_PAUSED)
	passer.await("Ada away, with her seat held for a minute", func(s *state) bool {
		status := s.Near.Status(m.seat.GameID)
		return status.GetPhase() == api.GameStatus_PAUSED && s.Near.Avatar(ada.UserID).Away &&
			status.GetSeats()[0].GetState() == api.Seat_HELD && status.GetSeats()[0].GetHeldUntil() > status.GetPhaseBegan()+50_000
	})
	m.links[1].cut()
	passer.await("both away", func(s *state) bool { return s.Near.Status(m.seat.GameID).GetSeats()[2].GetState() == api.Seat_HELD })

	m.comeBack(0, ada.Account)
	m.players[0].Read(func(s *state) {
		require.Equal(t, api.Seat_HELD, s.Snapshot.GetStatus().GetSeats()[2].GetState(), "she sees who else is away")
		require.Equal(t, api.Seat_HELD, s.Snapshot.GetStatus().GetSeats()[0].GetState(), "the snapshot is the RPC's, and no second was sent")
	})
	m.comeBack(1, m.players[1].Account)
	passer.await("the countdown", func(s *state) bool { return s.Near.Status(m.seat.GameID).GetPhase() == api.GameStatus_COUNTDOWN })
	m.playTurn()
}

func TestASilentLinkIsTakenOverAtOnceAndItsLateWordsChangeNothing(t *testing.T) {
	t.Parallel()
	m := startDuel(t, patientServer(t))
	i := m.view().Turn / 2
	old, oldLink := m.players[i], m.links[i]
	resume := oldLink.stall()
	old.input(duel.TypePlay, duel.Play{Card: float64(old.hand()[1].ID)})
	left := make(chan error, 1)
	go func() { left <- old.LeaveMatch(bounded(t), m.seat.MatchID) }()
	hand := old.hand()
	m.comeBack(i, old.Account)

	resume()
	require.NoError(t, <-left)
	old.awaitRemoval(m.seat.MatchID, api.TakenOver)
	oldLink.cut()
	m.players[i].sync()
	require.Equal(t, hand, m.players[i].hand())
	require.Equal(t, api.Seat_PLAYING, m.seatOf(m.players[1-i], 2*i).GetState())

	t.Log("A move that is sent again is applied once.")
	m.playTurn()
	mover := m.players[i]
	again := &api.GameInput{Number: read(mover, func(s *state) uint64 { return s.LastInput }), Payload: &api.Payload{Type: duel.TypePlay, Data: []byte("{}")}}
	require.NoError(t, mover.Send(m.seat.MatchID, api.OpGameInput, again))
	require.NoError(t, mover.Send(m.seat.MatchID, api.OpPing, &api.Ping{Echo: -1}))
	mover.awaitPong(-1)
	require.Empty(t, read(mover, func(s *state) []*api.Refusal { return s.Refusals }))

	t.Log("A second device takes over a socket that is alive.")
	m.comeBack(i, old.Account)
	mover.awaitRemoval(m.seat.MatchID, api.TakenOver)
}

func TestSomeoneWhoReturnsAfterTheHoldGetsTheResult(t *testing.T) {
	t.Parallel()
	server := ownServer(t, studioOptions("", "PLAZA_REJOIN_GRACE=1"))
	m := startDuel(t, server)
	ada, ben := m.players[0], m.players[1]
	m.links[0].cut()
	ben.await("a final result", func(s *state) bool { return s.Game.Status(m.seat.GameID).GetResult().GetFinal() })
	ben.awaitRemoval(m.seat.MatchID, api.GameOver)

	back := ada.otherDevice().reconnect()
	require.Nil(t, back.Game)
	require.Nil(t, back.Space)
	require.Equal(t, fmt.Sprintf("&{%s duel final  [{%s won} {%s left}]}", m.seat.GameID, ben.UserID, ada.UserID), fmt.Sprint(back.Result))
	require.Nil(t, ben.reconnect().Result, "this socket saw it")
	require.Equal(t, back.Result, ben.otherDevice().reconnect().Result, "that one may have been dead")
}

func TestSnapshotsArePagedAndMissedEventsComeFromTheLog(t *testing.T) {
	t.Parallel()
	server := patientServer(t)
	ada, onlooker := connect(t, server, "ada"), connect(t, server, "onlooker")
	seat := ada.playPuppet("stage")
	ada.input(0, "hoard")
	ada.input(30, "emit")
	ada.await("the events", func(s *state) bool { return len(s.GameEvents) == 30 })
	first := read(ada, func(s *state) *api.Snapshot { return s.Snapshot })
	ask := func(p player, request object) (view bot.View, snapshot *api.Snapshot, events []*api.GameEvent) {
		request["match_id"], snapshot = seat.MatchID, &api.Snapshot{}
		update := &api.GameUpdate{}
		require.NoError(t, p.RPC(bounded(t), "plaza_snapshot", request, &view))
		require.NoError(t, proto.Unmarshal(view.Snapshot, snapshot))
		require.NoError(t, proto.Unmarshal(view.Events, update))
		return view, snapshot, update.GetEvents()
	}
	view, _, events := ask(ada, object{"epoch": first.GetEpoch(), "since": first.GetLastEvent()})
	view, _, rest := ask(ada, object{"cursor": view.Cursor})
	require.Len(t, append(events, rest...), 30)
	require.Empty(t, view.Cursor)
	_, whole, _ := ask(ada, object{"epoch": first.GetEpoch() + 1, "since": first.GetLastEvent()})
	require.EqualValues(t, 100_000, whole.GetSize(), "another epoch gets a snapshot")

	_, public, _ := ask(onlooker, object{})
	require.True(t, public.GetSpectator())
	require.Equal(t, "30 30", fmt.Sprint(string(public.GetView().GetData()), " ", public.GetLastEvent()))
	_, _, events = ask(onlooker, object{"epoch": public.GetEpoch(), "since": 28})
	require.Len(t, events, 2)
	requireToken(t, api.BadRequest, onlooker.call("plaza_snapshot", object{"match_id": seat.MatchID, "cursor": "pages-1-1"}))
	requireToken(t, api.BadRequest, onlooker.call("plaza_snapshot", object{"match_id": seat.MatchID, "since": 1.5}))
	requireToken(t, api.Forbidden, ada.call("plaza_snapshot", object{"match_id": onlooker.playPuppet("shy").MatchID}))

	asked, joined := ada.otherDevice(), ada.otherDevice()
	asked.reconnect()
	joined.sit(seat)
	for _, p := range []player{asked, joined} {
		require.True(t, strings.Repeat("treasure! ", 10_000) == read(p, func(s *state) string { return string(s.Snapshot.GetView().GetData()) }))
	}
}

func TestAGameSetsItsOwnHoldAndCanRefuseBackfill(t *testing.T) {
	t.Parallel()
	server := patientServer(t)
	ada, ben := connect(t, server, "ada"), connect(t, server, "ben")
	requireToken(t, api.Forbidden, ada.call("plaza_backfill", object{"game": "shy-puppet"}))
	ada.play("shy")
	seat := ben.playPuppet("shy")
	ada.Close()
	ben.await("a hold of three hours", func(s *state) bool {
		status := s.Game.Status(seat.GameID)
		return (status.GetSeats()[0].GetHeldUntil()-status.GetPhaseBegan())/time.Hour.Milliseconds() == 3
	})
}
