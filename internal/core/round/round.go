// Package round is the core of one round of a game. It runs a studio's Game through lobby, countdown, play and result,
// and sorts what the Game says by who may know it.
//
// A Round does no I/O and has no clock: seat changes, inputs and the time go in, and updates for each seat and a scene
// for spectators come out. It is not safe for concurrent use.
package round

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Setup describes a Round.
type Setup struct {
	// Definition has been through Complete.
	Definition      minigame.Definition
	GameID, MatchID string
	Place           minigame.Place
	Params          []byte
	// Borrowed are entities of the space, at rest, by key.
	Borrowed map[string]interest.Entity
	Epoch    uint32
	Seed     [32]byte
	// Ledger has the round's seats. What the round asks of it comes back as seat changes.
	Ledger  *seats.Directory
	Log     guard.Logger
	Journal *Journal
}

// Round is one round.
type Round struct {
	setup  Setup
	source *rand.ChaCha8
	random *rand.Rand
	// restoring is the checkpoint that the Game is yet to be made from.
	restoring *Checkpoint
	// revision rises with all that may have changed the Game, but for its ticks.
	revision uint64
	// game is nil before the first step, and after it has panicked.
	game    minigame.Game
	steered bool
	// now is the server time of the current step.
	now time.Duration

	phase                 api.GameStatus_Phase
	phaseBegan, phaseEnds time.Duration
	lobbyEnds             time.Duration
	// clockBase is the round's clock at phaseBegan.
	clockBase time.Duration
	started   bool
	nextTick  time.Duration
	timers    map[int]time.Duration
	requests  []*Request

	seats     []seat
	admitting bool
	leavers   []leaver
	ending    *Ending
	result    *api.Result

	cast         cast
	view         minigame.Message
	publicEvents []*api.GameEvent
	publicLog    eventLog
	// changed means that the scene may differ from the last one taken.
	changed bool
}

// New returns a round in its lobby. The Game is not made until the first step.
func New(now time.Duration, setup Setup) *Round {
	source := rand.NewChaCha8(setup.Seed)
	r := &Round{
		setup: setup, source: source, random: rand.New(source), now: now,
		lobbyEnds: now + setup.Definition.Lobby, timers: map[int]time.Duration{},
		cast: cast{byKey: map[string]*actor{}}, admitting: true,
	}
	for team, size := range setup.Definition.Teams {
		for range size.Size {
			r.seats = append(r.seats, seat{Player: minigame.Player{Seat: len(r.seats), Team: team}})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(setup.Borrowed)) {
		a := r.cast.add(setup.Borrowed[key])
		a.Borrowed, a.Motion.Since, r.cast.byKey[key] = key, 0, a
	}
	r.enter(api.GameStatus_LOBBY, r.lobbyEnds)
	return r
}

// step brings the round to a time, before anything else is done at that time.
func (r *Round) step(now time.Duration) {
	r.chargePause(max(0, now-r.now))
	r.now = max(r.now, now)
	if r.game == nil && r.result == nil {
		r.guarded("New", r.makeGame)
	}
}

func (r *Round) makeGame() {
	d := r.setup.Definition
	if c := r.restoring; c == nil {
		r.game = d.New(tools{r: r})
	} else if game, err := d.Restore(tools{r: r}, c.GameVersion, c.State); err == nil {
		r.game, r.restoring = game, nil
	} else {
		r.setup.Log.Error("plaza: game %s refused its checkpoint, and is aborted: %v", d.Name, err)
		r.abort(api.Unrestorable, false)
		r.phaseEnds = r.now
		return
	}
	if _, saves := r.game.(minigame.Saver); r.game == nil || d.Restore != nil && !saves {
		panic("the Game is nil, or has a Restore and no Save method")
	}
	_, r.steered = r.game.(minigame.Steered)
}

// Reincarnate replaces the Game with one that is restored from it, and tells nobody. It is for checking a game.
func (r *Round) Reincarnate() {
	if r.game == nil {
		return
	}
	if r.restoring = r.Checkpoint(); r.restoring != nil {
		r.guarded("Restore", r.makeGame)
	}
}

// Tools returns what the Game acts through. It is for checking a game.
func (r *Round) Tools() minigame.Round { return tools{r: r} }

// Revision changes when the round may have, other than by the passing of time.
func (r *Round) Revision() uint64 { return r.revision }

func (r *Round) players() (players []minigame.Player) {
	for i := range r.seats {
		if s := &r.seats[i]; s.taken() {
			players = append(players, s.Player)
		}
	}
	return players
}

// call runs a method of the Game, unless the round has its result.
func (r *Round) call(method string, work func()) {
	if r.result == nil {
		r.guarded(method, work)
	}
}

func (r *Round) guarded(method string, work func()) {
	if guard.Run(r.setup.Log, "game "+r.setup.Definition.Name+" "+method, work) != nil {
		r.Fail()
	}
}

// Fail aborts the round at once, and makes no more calls to its Game. A result that it has already stands.
func (r *Round) Fail() {
	r.game = nil
	r.abort(api.Internal, false)
	r.phaseEnds = r.now
}

// Phase returns the phase.
func (r *Round) Phase() api.GameStatus_Phase { return r.phase }

// Over returns what to tell the players once the result has been shown, and nil until then.
func (r *Round) Over() *api.Error {
	switch {
	case r.result == nil || r.now < r.phaseEnds:
		return nil
	case r.result.GetAborted() == "":
		return api.GameOver.Errorf("the round has ended")
	case r.result.GetAborted() == string(api.TooFewPlayers):
		return api.TooFewPlayers.Errorf("the round did not have enough players")
	case r.result.GetAborted() == string(api.Aborted):
		return api.Aborted.Errorf("the game aborted the round")
	case r.result.GetAborted() == string(api.Unrestorable):
		return api.Unrestorable.Errorf("the round could not be restored")
	}
	return api.Internal.Errorf("the game failed; the server's log has the cause")
}
