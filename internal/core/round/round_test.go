package round_test

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/roundtest"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// probe is a Game that writes down its calls, and does on input what the test tells it to.
type probe struct {
	minigame.Round
	calls          []string
	ticks          int
	onInput        func() error
	onAdmissionEnd func()
	panicIn        string
}

func (p *probe) note(call string) {
	if p.panicIn != "" && strings.HasPrefix(call, p.panicIn) {
		panic("boom")
	}
	if call != "Tick" && call != "View" {
		p.calls = append(p.calls, call)
	}
}

func (p *probe) SeatChanged(player minigame.Player, change minigame.Change) {
	p.note(fmt.Sprint("SeatChanged ", player.UserID, " ", [...]string{"", "joined", "dropped", "returned", "left"}[change]))
}
func (p *probe) AdmissionEnded() {
	if p.note("AdmissionEnded"); p.onAdmissionEnd != nil {
		p.onAdmissionEnd()
	}
}
func (p *probe) Start()       { p.note("Start") }
func (p *probe) Timer(id int) { p.note(fmt.Sprint("Timer ", id, " at ", p.Now())) }
func (p *probe) Tick()        { p.note("Tick"); p.ticks++ }

func (p *probe) Input(_ minigame.Player, input minigame.Message) error {
	if p.note("Input " + string(input.Data)); p.onInput != nil {
		return p.onInput()
	}
	return nil
}

func (p *probe) View(audience minigame.Audience) minigame.Message {
	p.note("View")
	if seat, ok := audience.Seat(); ok {
		return minigame.Message{Data: fmt.Append(nil, "secret of ", seat)}
	}
	return minigame.Message{Data: []byte("public")}
}

func definition(game *probe) minigame.Definition {
	return minigame.Definition{
		Name: "probe", Teams: []minigame.Team{{Size: 2, Min: 1}, {Size: 2, Min: 1}}, Countdown: time.Second,
		New: func(r minigame.Round) minigame.Game {
			game.Round = r
			game.note("New")
			return game
		},
	}
}

// started returns a round whose clock has just begun to run.
func started(t *testing.T, adjust ...func(*minigame.Definition)) (table *roundtest.Table, game *probe, a, b *roundtest.Player) {
	game = &probe{}
	d := definition(game)
	for _, change := range adjust {
		change(&d)
	}
	table = roundtest.New(t, d, 1)
	a, b = table.Seat("a"), table.Seat("b")
	for table.Phase() != api.GameStatus_PLAYING {
		table.Step()
	}
	game.calls = nil
	return table, game, a, b
}

func wantPhase(t *testing.T, table *roundtest.Table, want api.GameStatus_Phase) {
	t.Helper()
	if got := table.Scene.Status.GetPhase(); got != want {
		t.Fatalf("the phase is %v, want %v", got, want)
	}
}

func wantCalls(t *testing.T, game *probe, want ...string) {
	t.Helper()
	if !slices.Equal(game.calls, want) {
		t.Fatalf("\n got %q\nwant %q", game.calls, want)
	}
}

func TestARoundFromLobbyToResult(t *testing.T) {
	game := &probe{}
	table := roundtest.New(t, definition(game), 1)
	a := table.Seat("a")
	table.Pass(5 * time.Second)
	wantPhase(t, table, api.GameStatus_LOBBY)
	if err := a.Send(0, 0, "early"); !strings.HasPrefix(fmt.Sprint(err), "not_playing: ") {
		t.Fatalf("input in the lobby: %v", err)
	}
	b := table.Seat("b")
	table.Step()
	wantPhase(t, table, api.GameStatus_COUNTDOWN)
	b.Leave()
	table.Step()
	wantPhase(t, table, api.GameStatus_LOBBY)

	c, d := table.Seat("c"), table.Seat("d")
	table.Pass(2 * time.Second)
	wantPhase(t, table, api.GameStatus_PLAYING)
	d.Leave()
	game.End(minigame.Result{Standings: []minigame.Standing{{Seat: c.Seat, Rank: 1, Score: 7, Outcome: minigame.Won}}})
	a.Drop()
	table.Pass(2900 * time.Millisecond)
	want := &api.Result{Standings: []*api.Standing{
		{UserId: "c", Seat: 2, Team: 1, Rank: 1, Score: 7, Outcome: api.Standing_WON}, {UserId: "a"},
		{UserId: "d", Seat: 1, Outcome: api.Standing_LEFT},
	}}
	if got := table.Scene.Status.GetResult(); !proto.Equal(got, want) || table.Over() != nil {
		t.Fatalf("the result is %v; over: %v", got, table.Over())
	}
	if table.Step(); table.Over().Token != api.GameOver {
		t.Fatal(table.Over())
	}
	wantCalls(t, game, "New", "SeatChanged a joined", "SeatChanged b joined", "SeatChanged b left",
		"SeatChanged c joined", "SeatChanged d joined", "Start", "SeatChanged d left")
}

func TestALobbyThatNeverFillsEndsAndSaysSo(t *testing.T) {
	table := roundtest.New(t, definition(&probe{}), 1)
	table.Seat("a")
	table.Pass(63 * time.Second)
	if table.Scene.Status.GetResult().GetAborted() != "too_few_players" || table.Over().Token != api.TooFewPlayers {
		t.Fatal(table.Scene.Status)
	}
}

func TestEachAudienceGetsItsOwnEventsNumberedWithoutGaps(t *testing.T) {
	table, game, a, b := started(t)
	teammate := table.Seat("teammate")
	table.Step()
	for name, audience := range []minigame.Audience{minigame.ToSeat(a.Seat), minigame.ToTeam(a.Team), minigame.ToPlayers(), minigame.ToSpectators(), {}} {
		game.Emit(audience, minigame.Message{Type: uint32(name)})
	}
	table.Step()
	for player, want := range map[*roundtest.Player]string{a: "1:0 2:1 3:2 4:3 ", teammate: "1:1 2:2 3:3 ", b: "1:2 2:3 "} {
		got, snapshot := "", (*api.Snapshot)(nil)
		for _, update := range player.Updates {
			snapshot = cmp.Or(update.GetSnapshot(), snapshot)
		}
		for _, event := range player.Events() {
			got += fmt.Sprint(event.GetNumber()-snapshot.GetLastEvent(), ":", event.GetPayload().GetType(), " ")
		}
		if view := snapshot.GetView().GetData(); got != want || string(view) != fmt.Sprint("secret of ", player.Seat) {
			t.Errorf("%s got %q and the view %q", player.UserID, got, view)
		}
	}
	if len(table.Events) != 1 || table.Events[0].GetType() != 3 || string(table.Scene.View) != "public" {
		t.Errorf("spectators got %v and the view %q", table.Events, table.Scene.View)
	}
}

func TestAReturningPlayerGetsASnapshotInPlaceOfMissedEvents(t *testing.T) {
	table, game, a, _ := started(t)
	a.Drop()
	game.Emit(minigame.ToPlayers(), minigame.Message{Type: 1})
	table.Step()
	wantPhase(t, table, api.GameStatus_PLAYING)
	a.Updates = nil
	a.Return()
	game.Emit(minigame.ToPlayers(), minigame.Message{Type: 2})
	table.Step()
	if update := a.Updates[0]; update.GetSnapshot().GetLastEvent() != 2 || len(update.GetEvents()) != 1 || update.GetEvents()[0].GetNumber() != 3 {
		t.Fatal(update)
	}
}

func TestAnInputSentAgainIsAppliedOnce(t *testing.T) {
	table, game, a, _ := started(t)
	err := errors.Join(a.Send(1, 0, "one"), a.Send(2, 0, "two"), a.Send(1, 0, "one"), a.Send(2, 0, "two"))
	game.onInput = func() error { return errors.New("no \xff" + strings.Repeat("é", 1000)) }
	refusal := a.Send(3, 0, "three")
	table.Step()
	wantCalls(t, game, "Input one", "Input two", "Input three")
	if err != nil || a.Updates[len(a.Updates)-1].GetLastInput() != 3 || !strings.HasPrefix(refusal.Error(), "illegal_move: no ?é") || len(refusal.Error()) > 600 {
		t.Fatal(err, refusal, a.Updates)
	}
}

func TestTickRateAndTimers(t *testing.T) {
	for _, rate := range []int{1, 5, 30} {
		table, game, _, _ := started(t, func(d *minigame.Definition) { d.TickRate = rate })
		game.ticks = 0
		if table.Pass(10 * time.Second); math.Abs(float64(game.ticks-10*rate)) > 1 {
			t.Errorf("%d ticks in 10 s at %d a second", game.ticks, rate)
		}
	}
	table, game, _, _ := started(t)
	game.SetTimer(1, 290*time.Millisecond)
	game.SetTimer(2, 210*time.Millisecond)
	game.SetTimer(3, 0)
	game.SetTimer(3, time.Second)
	game.SetTimer(4, 0)
	game.StopTimer(4)
	table.Pass(2 * time.Second)
	wantCalls(t, game, "Timer 2 at 300ms", "Timer 1 at 300ms", "Timer 3 at 1s")
}

func TestAPauseStopsClockTimersAndMotionWithinABudget(t *testing.T) {
	table, game, a, _ := started(t, func(d *minigame.Definition) { d.PauseBudget = 10 * time.Second })
	game.SetTimer(1, 2*time.Second)
	game.MoveAvatar(a.Seat, space.Motion{Velocity: space.Vec{X: 1}})
	table.Pass(900 * time.Millisecond)
	a.Drop()
	table.Pass(5 * time.Second)
	wantPhase(t, table, api.GameStatus_PAUSED)
	seenAt := func() interest.Vec { return table.Scene.Actors[0].Motion.At(table.Now.Milliseconds()) }
	if game.Now() != time.Second || seenAt().X != 100 || !table.Scene.Actors[0].Away {
		t.Fatalf("paused at %v, with the avatar at %v", game.Now(), seenAt())
	}
	a.Return()
	table.Step()
	wantPhase(t, table, api.GameStatus_COUNTDOWN)
	if table.Pass(2 * time.Second); seenAt().X != 200 {
		t.Fatalf("after the pause the avatar is at %v", seenAt())
	}
	wantCalls(t, game, "SeatChanged a dropped", "SeatChanged a returned", "Timer 1 at 2s")

	// Five seconds and two countdowns of the ten are spent.
	a.Drop()
	table.Pass(3 * time.Second)
	wantPhase(t, table, api.GameStatus_PAUSED)
	table.Pass(1500 * time.Millisecond)
	wantPhase(t, table, api.GameStatus_PLAYING)
}

func TestABurstOfEventsIsPagedUnderTheMessageLimit(t *testing.T) {
	table, game, a, _ := started(t)
	for range 20 {
		game.Emit(minigame.ToSeat(a.Seat), minigame.Message{Data: make([]byte, 5000)})
	}
	table.Step()
	for _, update := range a.Updates {
		if size := base64.StdEncoding.EncodedLen(proto.Size(update)); size > api.MaxMessageBytes-300 {
			t.Fatalf("an update of %d bytes", size)
		}
	}
	if len(a.Events()) != 20 {
		t.Fatalf("%d events", len(a.Events()))
	}
}

func TestAPanicAbortsTheRoundAndIsLoggedWithItsStack(t *testing.T) {
	for _, method := range []string{"New", "SeatChanged", "Start", "Input", "Timer", "Tick", "View"} {
		game := &probe{panicIn: method}
		table := roundtest.New(t, definition(game), 1)
		a := table.Seat("a")
		if table.Over() == nil {
			table.Seat("b")
		}
		game.SetTimer(1, 0)
		table.Pass(2 * time.Second)
		_ = a.Send(0, 0, "")
		table.Step()
		if len(table.Logged) != 1 || !strings.Contains(table.Logged[0], "game probe "+method+": boom") ||
			!strings.Contains(table.Logged[0], "round_test.go") || table.Over().Token != api.Internal {
			t.Errorf("%s: logged %q; over: %v", method, table.Logged, table.Over())
		}
	}
}

func TestBreakingALimitAbortsTheRoundAndNamesTheCause(t *testing.T) {
	for cause, misuse := range map[string]func(minigame.Round){
		"has 1025 bytes":       func(r minigame.Round) { r.Emit(minigame.ToSpectators(), minigame.Message{Data: make([]byte, 1025)}) },
		"not a number":         func(r minigame.Round) { r.MoveAvatar(0, space.Motion{Position: space.Vec{X: math.NaN()}}) },
		"the facing is +Inf":   func(r minigame.Round) { r.MoveAvatar(0, space.Motion{Facing: math.Inf(1)}) },
		"seat 1 has no player": func(r minigame.Round) { r.Avatar(1) },
		`no entity "ball"`:     func(r minigame.Round) { r.SetState("ball", nil) },
		`the kind "player"`:    func(r minigame.Round) { r.Spawn("twin", space.Entity{Kind: "player"}) },
		"there is no seat 9":   func(r minigame.Round) { r.End(minigame.Result{Standings: []minigame.Standing{{Seat: 9}}}) },
		"events wait": func(r minigame.Round) {
			for {
				r.Emit(minigame.ToPlayers(), minigame.Message{})
			}
		},
	} {
		table, game, a, _ := started(t)
		game.onInput = func() error { misuse(game); return nil }
		_ = a.Send(0, 0, "")
		if table.Over() == nil || !strings.Contains(table.Logged[0], cause) {
			t.Errorf("want %q, and logged %.200q", cause, table.Logged)
		}
	}
}

func TestAGameCanKickAndStopAdmission(t *testing.T) {
	table, game, _, b := started(t)
	game.Kick(b.Seat)
	game.StopAdmission()
	table.Step()
	if wantCalls(t, game, "SeatChanged b left", "AdmissionEnded"); table.Scene.Status.GetAdmitting() || len(table.Scene.Actors) != 1 {
		t.Fatal(table.Scene)
	}
}

func TestABadDefinitionIsRefusedWithTheCause(t *testing.T) {
	for cause, spoil := range map[string]func(*minigame.Definition){
		"Name":       func(d *minigame.Definition) { d.Name = "My Game" },
		"New":        func(d *minigame.Definition) { d.New = nil },
		"team 1":     func(d *minigame.Definition) { d.Teams[1].Min = 3 },
		"needs a te": func(d *minigame.Definition) { d.Teams = nil },
		"33 seats":   func(d *minigame.Definition) { d.Teams[0].Size = 31 },
		"TickRate":   func(d *minigame.Definition) { d.TickRate = 61 },
		"negative":   func(d *minigame.Definition) { d.Countdown = -1 },
	} {
		d := definition(&probe{})
		spoil(&d)
		if _, err := round.Complete(d); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestLeavingBuysNoPauseBudget(t *testing.T) {
	d := diaryGame()
	d.PauseBudget = 10 * time.Second
	table := roundtest.New(t, d, 1)
	players := []*roundtest.Player{table.Seat("a"), table.Seat("b"), table.Seat("c"), table.Seat("d")}
	table.Step()
	players[0].Drop()
	table.Pass(8 * time.Second)
	players[0].Return()
	players[0].Leave()
	table.Restart(d)
	for _, p := range players[1:] {
		p.Return()
	}
	table.Seat("a").Drop()
	table.Pass(time.Second)
	wantPhase(t, table, api.GameStatus_PAUSED)
	table.Pass(2 * time.Second)
	wantPhase(t, table, api.GameStatus_PLAYING)
}
