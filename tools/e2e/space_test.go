package e2e

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func TestARushFillsFourMatchesAndEmptyMatchesEnd(t *testing.T) {
	server := ownServer(t, stack.Options{})
	players := connectMany(t, server, 200)
	entries, errs := atOnce(t, players, func(p player) (bot.Entry, error) { return p.Enter(bounded(t), "") })
	require.NoError(t, errors.Join(errs...))
	sizes := map[string]int{}
	for _, entry := range entries {
		sizes[entry.MatchID]++
	}
	require.Equal(t, []int{50, 50, 50, 50}, slices.Collect(maps.Values(sizes)))
	for _, p := range players {
		p.await("all 200", func(s *state) bool { return len(s.Near.Entities) == 200 })
	}

	outsider := connect(t, server, "outsider")
	requireToken(t, api.NoSeat, outsider.join(entries[0].MatchID))
	eventually(t, "four full matches are listed", func() bool {
		listed := outsider.matches()
		return len(listed) == 4 && !slices.ContainsFunc(listed, func(m listedMatch) bool { return m.Size != 50 })
	})
	for _, p := range players {
		p.Close()
	}
	eventually(t, "the matches end", func() bool { return len(outsider.matches()) == 0 })
	outsider.enter("")
}

func TestMovementIsCheckedAndCorrected(t *testing.T) {
	t.Parallel()
	ada, ben := enter(t, studio, "ada", "walls"), enter(t, studio, "ben", "walls")
	wantCorrections := func(want ...api.Correction_Reason) {
		t.Helper()
		ada.sync()
		var got []api.Correction_Reason
		for _, c := range read(ada, func(s *state) []*api.Correction { return s.Corrections }) {
			got = append(got, c.GetReason())
		}
		require.Equal(t, want, got)
	}

	t.Log("Three seconds of honest reports arrive in one bunch.")
	arrived := read(ada, func(s *state) int64 { return s.Welcome.GetTime() })
	eventually(t, "three seconds of server time", func() bool {
		ada.sync()
		return read(ada, func(s *state) int64 { return s.Pongs[len(s.Pongs)-1].GetTime() }) >= arrived+3000
	})
	for step := range int32(30) {
		require.NoError(t, ada.Move(interest.Motion{Position: vec{X: -60 * (step + 1)}}))
	}
	wantCorrections()
	ben.await("Ada at the end of her run", func(s *state) bool { return s.Near.Avatar(ada.UserID).Motion.Position == vec{X: -1800} })

	t.Log("A leap is corrected.")
	require.NoError(t, ada.Move(interest.Motion{Position: vec{X: -9000}}))
	wantCorrections(api.Correction_TOO_FAST)

	t.Log("A walk stops at a wall, and a step into it is corrected.")
	require.NoError(t, ada.WalkTo(bounded(t), vec{X: 1000}, 0))
	require.Equal(t, vec{X: 195}, ada.position())
	require.NoError(t, ada.Move(interest.Motion{Position: vec{X: 210}}))
	wantCorrections(api.Correction_TOO_FAST, api.Correction_BLOCKED)

	t.Log("A client that goes quiet is stopped.")
	require.NoError(t, ada.Move(interest.Motion{Position: vec{X: 195}, Velocity: vec{X: -100}, Facing: 180}))
	ben.await("Ada to stop", func(s *state) bool {
		motion := s.Near.Avatar(ada.UserID).Motion
		return motion.Position == vec{X: -55} && motion.Velocity == vec{} && motion.Facing == 180
	})

	t.Log("A resync brings the whole view again.")
	frames := read(ben, func(s *state) int { return s.Near.Frames })
	ben.Read(func(s *state) { clear(s.Near.Entities) })
	ben.tell(api.OpResync, &api.Resync{})
	ben.await("the view", func(s *state) bool { return len(s.Near.Entities) == 2 && s.Near.Frames == frames+1 })
}

func TestASecondDeviceTakesOverAndTheFirstIsTold(t *testing.T) {
	t.Parallel()
	phone, onlooker := connect(t, studio, "ada"), enter(t, studio, "ben", "devices")
	entry := phone.enter("devices")
	phone.walk(vec{X: 100})
	desk := phone.otherDevice()
	desk.enter("devices")
	phone.awaitRemoval(entry.MatchID, api.TakenOver)
	require.Equal(t, vec{X: 100}, desk.position())

	frames := read(phone, func(s *state) int { return s.Near.Frames })
	phone.tell(api.OpWalkTo, &api.WalkTo{Target: &api.Vec{Y: 900}})
	desk.walk(vec{X: 200})
	phone.mustCall("plaza_leave", nil)
	require.LessOrEqual(t, read(phone, func(s *state) int { return s.Near.Frames }), frames+1)
	phone.Close()
	desk.walk(vec{X: 300})
	onlooker.await("one Ada, present", func(s *state) bool {
		ada := s.Near.Avatar(desk.UserID)
		return len(s.Near.Entities) == 2 && ada.Motion.Position == vec{X: 300} && !ada.Away
	})

	t.Log("A third device in another space takes the avatar there.")
	desk.otherDevice().enter("lobby")
	desk.awaitRemoval(entry.MatchID, api.TakenOver)
	onlooker.await("Ada gone", func(s *state) bool { return s.Near.Avatar(desk.UserID) == nil })
}

func TestADropLeavesTheAvatarForTheGraceAndALeaveDoesNot(t *testing.T) {
	t.Parallel()
	onlooker, ada := enter(t, studio, "ben", "drops"), enter(t, studio, "ada", "drops")
	sees := func(what string, holds func(*interest.Entity) bool) {
		t.Helper()
		onlooker.await(what, func(s *state) bool { return holds(s.Near.Avatar(ada.UserID)) })
	}
	ada.walk(vec{Y: 100})
	back := ada.otherDevice()
	ada.Close()
	sees("Ada away", func(e *interest.Entity) bool { return e != nil && e.Away })
	entry := back.enter("drops")
	require.Equal(t, vec{Y: 100}, back.position())
	sees("Ada back", func(e *interest.Entity) bool { return e != nil && !e.Away })

	require.NoError(t, back.LeaveMatch(bounded(t), entry.MatchID))
	sees("Ada gone, and never away", func(e *interest.Entity) bool {
		require.False(t, e != nil && e.Away)
		return e == nil
	})
	back.enter("drops")
	back.Close()
	sees("Ada away again", func(e *interest.Entity) bool { return e != nil && e.Away })
	sees("the grace to run out", func(e *interest.Entity) bool { return e == nil })
}

func TestAnimationsEmotesAndFilteredSpeech(t *testing.T) {
	t.Parallel()
	ada, ben := enter(t, studio, "ada", "speech"), enter(t, studio, "ben", "speech")
	blocker, broken := enter(t, studio, "blocker", "speech"), enter(t, studio, "broken", "speech")
	ada.awaitList()
	ben.awaitList()
	blocker.mustCall("studio_do", object{"do": "block", "space": "speech", "id": ada.UserID})
	broken.mustCall("studio_do", object{"do": "block", "space": "speech", "id": ada.UserID, "text": "panic"})

	ada.tell(api.OpSay, &api.Say{Text: " from Ada\r\n"})
	ada.tell(api.OpAnimate, &api.Animate{Anim: 3})
	ada.tell(api.OpEmote, &api.Emote{Id: 0})
	ada.await("her line and her emote", func(s *state) bool { return len(s.Near.Events) == 2 })
	longest := strings.Repeat("🦊", 256)
	ben.tell(api.OpSay, &api.Say{Text: longest})
	for p, want := range map[player][]string{ada: {"from Ada", longest}, ben: {"from Ada", longest}, blocker: {longest}, broken: {longest}} {
		p.await("Ben's line", func(s *state) bool { return slices.Contains(speech(&s.Near), longest) })
		p.Read(func(s *state) {
			require.Equal(t, want, speech(&s.Near))
			require.Len(t, s.Near.Events, len(want)+1, "the emote is not filtered")
			require.EqualValues(t, 3, s.Near.Avatar(ada.UserID).Anim)
		})
	}
	require.Contains(t, studio.Log(), "panic in Config.Hears: the studio's filter is broken")
}

func TestServerCodeOwnsEntitiesAndDressesPlayers(t *testing.T) {
	t.Parallel()
	ada := enter(t, studio, "ada", "npcs")
	do := func(what, id string, more object) error {
		order := object{"do": what, "space": "npcs", "id": id}
		maps.Copy(order, more)
		return ada.call("studio_do", order)
	}
	guard := func(s *state) *interest.Entity {
		return s.Near.Find(func(e *interest.Entity) bool { return e.Kind == "npc" })
	}
	require.Equal(t, "coat of "+ada.Username, read(ada, func(s *state) string { return string(s.Self().Look) }))

	require.NoError(t, do("spawn", "guard", object{"at": object{"x": 1.5}, "text": "helmet"}))
	ada.await("the guard", func(s *state) bool {
		g := guard(s)
		return g != nil && g.Name == "guard" && string(g.Look) == "helmet" && g.Motion.Position == vec{X: 150}
	})
	require.NoError(t, do("move", "guard", object{"velocity": object{"x": 100}}))
	ada.await("the guard to run out of view", func(s *state) bool { return guard(s) == nil })
	require.NoError(t, errors.Join(do("move", "guard", object{"at": object{"y": 200}}), do("teleport", ada.UserID, object{"at": object{"y": 201}})))
	ada.await("the guard again", func(s *state) bool {
		return guard(s) != nil && s.Corrections[0].GetReason() == api.Correction_TELEPORTED
	})
	require.NoError(t, do("remove", "guard", nil))
	ada.await("the guard gone", func(s *state) bool { return guard(s) == nil })

	require.ErrorContains(t, do("teleport", ada.UserID, object{"at": object{"y": 900}}), "blocked or outside")
	require.ErrorContains(t, do("spawn", "giant", object{"text": strings.Repeat("x", 513)}), "look has 513 bytes")
	require.NoError(t, do("dress", ada.UserID, object{"text": "top hat"}))
	ada.await("her hat", func(s *state) bool { return string(s.Self().Look) == "top hat" && s.Self().Anim == 9 })
	ada.enter("lobby")
	ada.Read(func(s *state) { require.Equal(t, "top hat dressed", string(s.Self().Look)+" "+string(s.Self().State)) })
}

func TestALookThatCannotBeLoadedFailsOnlyThatCall(t *testing.T) {
	t.Parallel()
	for name, token := range map[string]api.Token{"banned": api.Forbidden, "unlucky": api.Internal, "cursed": api.Internal} {
		err := connectWith(t, login(t, studio, name), bot.Options{}).call("plaza_enter", nil)
		requireToken(t, token, err)
		require.NotContains(t, err.Error(), "hunter2")
	}
	require.Contains(t, studio.Log(), "hunter2")
	require.Contains(t, studio.Log(), "panic in Config.LoadLook")
}

func TestALostLeaveIsSweptUpAndAPanicEndsOneMatchOnly(t *testing.T) {
	t.Parallel()
	server := patientServer(t)
	ada, ben, cy := connect(t, server, "ada"), connect(t, server, "ben"), connect(t, server, "cy")
	adaSeat, benSeat := ada.playPuppet("stage"), ben.playPuppet("kicks")
	benEntry, cyEntry := ben.enter("stage"), cy.enter("lobby")
	spoil := func(matchID, how string) {
		cy.mustCall("studio_do", object{"do": "spoil-roster", "space": "lobby", "id": matchID, "text": how})
	}
	spoil(adaSeat.MatchID, "lose")
	spoil(cyEntry.MatchID, "panic")

	cy.awaitRemoval(cyEntry.MatchID, api.Internal)
	require.Regexp(t, `panic in plaza_space MatchLoop: the roster is cursed.*match/roster\.go:\d+`, server.Log())
	require.NotEqual(t, cyEntry.MatchID, cy.reconnect().Space.MatchID)
	ben.await("Ada's seat held", func(s *state) bool {
		status := s.Near.Status(adaSeat.GameID)
		return status != nil && status.GetSeats()[0].GetState() == api.Seat_HELD
	})
	ben.Read(func(s *state) { require.Empty(t, s.Removed, "%s and %s go on", benEntry.MatchID, benSeat.MatchID) })
}
