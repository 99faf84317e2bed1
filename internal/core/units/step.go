package units

import (
	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/ground"
	"github.com/nakama-plaza/plaza/streams/interest"
)

var reasons = [...]api.Correction_Reason{
	ground.Blocked: api.Correction_BLOCKED, ground.Hovering: api.Correction_HOVERING, ground.Fallen: api.Correction_FELL,
}

// Step is [ground.Ground.Step] for a client's report. It returns why that is refused, or 0.
func Step(g *ground.Ground, from ground.Footing, reported interest.Motion, limits ground.Limits) (ground.Footing, api.Correction_Reason) {
	move := ground.Move{To: Metres(reported.Position), Climb: Metres(reported.Velocity).Z, Time: reported.Since}
	footing, verdict := g.Step(from, move, limits)
	return footing, reasons[verdict]
}
