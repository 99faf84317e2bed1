package round

import (
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// These follow a space's rules, so that a client moves in the same way in both.
const (
	quietAfter      = 2500 * time.Millisecond
	maxReportAge    = time.Second
	staleMoveWindow = time.Second
)

// steering is the state of a player who reports their own motion.
type steering struct {
	// reportedAt is the round's clock at the last report, or at the last motion that the game gave.
	reportedAt time.Duration
	// reported means that the avatar's motion is the player's.
	reported    bool
	corrections uint32
	correctedAt time.Duration
	// owed is the reason of a correction that is yet to be sent.
	owed api.Correction_Reason
}

// Move gives the Game a player's checked report. Outside play it does nothing, since it may have been under way.
func (r *Round) Move(now time.Duration, number int, move *api.Move) error {
	r.step(now)
	s, clock := &r.seats[number], r.clock()
	switch st := &s.steering; {
	case !r.steered:
		return api.BadRequest.Errorf("the players of this game do not report their motion")
	case r.phase != api.GameStatus_PLAYING || st.owed != 0 || move.GetCorrection() < st.corrections && r.now-st.correctedAt < staleMoveWindow:
		return nil
	}
	at := clock
	if sent := move.GetTime(); sent != 0 && sent < r.now.Milliseconds() {
		at -= durationOf(r.now.Milliseconds() - max(sent, (r.now-maxReportAge).Milliseconds()))
	}
	at = max(at, s.steering.reportedAt)
	motion := interest.Motion{
		Position: interest.VecFromProto(move.GetPosition()), Velocity: interest.VecFromProto(move.GetVelocity()),
		Facing: move.GetFacing(), Since: at.Milliseconds(),
	}
	s.activeAt = clock
	r.revision++
	r.call("Move", func() {
		switch accepted := r.game.(minigame.Steered).Move(s.Player, units.MotionAt(motion, motion.Since), at); {
		case s.steering.owed != 0: // The game has put the avatar somewhere itself.
		case accepted:
			s.avatar.Motion, s.steering.reportedAt, s.steering.reported, r.changed = motion, at, true, true
		default:
			r.stopSteering(s)
			s.steering.owed = api.Correction_REFUSED
		}
	})
	return nil
}

// stopSteering stands an avatar at its last report, which is the last place that the game has checked.
func (r *Round) stopSteering(s *seat) {
	if s.steering.reported {
		s.avatar.Motion.Velocity, s.steering.reported, r.changed = interest.Vec{}, false, true
	}
}

func (r *Round) stopQuietAvatars() {
	for i := range r.seats {
		if s := &r.seats[i]; r.clock()-s.steering.reportedAt >= quietAfter {
			r.stopSteering(s)
		}
	}
}

// restartSteering tells a socket that has joined where its avatar is.
func (r *Round) restartSteering(s *seat) {
	r.stopSteering(s)
	s.steering.corrections, s.steering.owed = 0, api.Correction_TELEPORTED
}

// TakeCorrection returns what a seat's player must be told of their avatar, or nil.
func (r *Round) TakeCorrection(number int) *api.Correction {
	s := &r.seats[number]
	reason := s.steering.owed
	if s.steering.owed = 0; reason == 0 || !r.steered || !s.connected() {
		return nil
	}
	s.steering.corrections++
	s.steering.correctedAt = r.now
	return &api.Correction{Number: s.steering.corrections, Reason: reason, Motion: r.inServerTime(s.avatar.Motion).Proto()}
}
