package matches

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/wiring"
)

func (w *world) Draining() bool            { return w.directory.Draining() }
func (w *world) SetDraining(draining bool) { w.directory.SetDraining(draining) }

func (w *world) Census() wiring.Census {
	counted := w.directory.Census()
	census := wiring.Census{
		FrameRate: places.TickRate / float64(w.pace.Stride()), Instances: w.spaces.Instances(),
		Spaces: map[string]wiring.SpaceCount{}, Games: map[string]wiring.GameCount{}, Seats: map[string]int{},
	}
	for _, s := range w.settings.Layout.Spaces {
		census.Spaces[s.Name] = wiring.SpaceCount{Players: counted.Avatars[s.Name], Matches: counted.Rooms[s.Name]}
	}
	rounds := map[string]int{}
	for _, round := range counted.Rounds {
		rounds[round.Game]++
		census.GameIDs = append(census.GameIDs, round.GameID)
	}
	for name := range w.definitions {
		census.Games[name] = wiring.GameCount{Rounds: rounds[name], Tickets: counted.Tickets[name]}
	}
	for state, name := range api.Seat_State_name {
		census.Seats[strings.ToLower(name)] = counted.Seats[api.Seat_State(state)]
	}
	return census
}

func (w *world) Whereabouts(ctx context.Context, userID string) (found wiring.Whereabouts, _ error) {
	standing := w.directory.StandingOf(clock.Now(), userID)
	if found.Queued = standing.Queued; standing.Seat != nil {
		if seats := w.seatReports(standing.Seat.GameID); seats != nil {
			found.Seat = &seats[standing.Seat.Seat]
			found.Seat.Game, found.Seat.GameID = standing.Seat.Game, standing.Seat.GameID
		}
	}
	at, err := w.spaces.Locate(ctx, userID)
	if at != nil {
		p := units.Metres(at.Standing.Position)
		found.Place = &wiring.AvatarReport{Space: at.Space.Name, Instance: at.Space.Instance, At: [3]float64{p.X, p.Y, p.Z}, Away: !at.Present}
	}
	return found, err
}

func (w *world) seatReports(gameID string) (reports []wiring.SeatReport) {
	for _, s := range w.directory.SeatsOf(gameID) {
		reports = append(reports, wiring.SeatReport{
			Seat: s.Number, Team: s.Team, State: strings.ToLower(s.State.String()), UserID: s.UserID, Bot: s.Bot, OpensIn: timeUntil(s.Until),
		})
	}
	return reports
}

// timeUntil is empty for no deadline.
func timeUntil(deadline time.Duration) string {
	if deadline == 0 {
		return ""
	}
	return roughly(deadline - clock.Now())
}

func roughly(length time.Duration) string {
	return max(0, length).Round(100 * time.Millisecond).String()
}

func (w *world) InspectGame(id string) (wiring.GameReport, error) {
	found, err := w.games.Report(id)
	if err != nil {
		return wiring.GameReport{}, err
	}
	report := wiring.GameReport{
		GameHeading: wiring.GameHeading{
			Game: found.Game, GameID: found.GameID, MatchID: found.MatchID, Space: found.Place.Space.Name, Instance: found.Instance.Instance,
			Station: found.Station, Phase: strings.ToLower(found.Phase.String()),
		},
		PhaseEndsIn: timeUntil(found.PhaseEnds), AdmitsFor: "ever", Watchers: found.Watchers, Seats: w.seatReports(found.GameID),
	}
	if admission := w.directory.TermsOf(clock.Now(), found.GameID).Admission; admission >= 0 {
		report.AdmitsFor = roughly(admission)
	}
	for _, entry := range found.Journal {
		report.Recent = append(report.Recent, fmt.Sprint(roughly(clock.Now()-entry.At), " ago: ", entry))
	}
	return report, nil
}

func (w *world) EndGame(id, reason string) (string, error) {
	return w.games.End(id, api.Aborted.Errorf("%s", cmp.Or(reason, "an operator ended the round")))
}

func (w *world) Kick(userID, reason string) []string {
	had, cause := []string{}, api.Kicked.Errorf("%s", cmp.Or(reason, "an operator removed you"))
	if w.directory.Withdraw(userID) {
		had = append(had, "ticket")
	}
	if seat := w.seatOf(userID); seat != nil {
		w.directory.Kick(seat.GameID, userID, cause)
		had = append(had, "seat")
	}
	if id, _ := w.directory.SpaceOf(userID); id.Name != "" {
		w.spaces.Expel(userID, id, cause)
		had = append(had, "avatar")
	}
	return had
}
