// Package operator answers those who run the server: it counts, inspects, kicks and drains.
package operator

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/core/units"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/pace"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// Console is what the admin RPCs and the metrics ask of the spaces and games.
type Console struct {
	Layout      *layout.Layout
	Definitions map[string]minigame.Definition
	Directory   *seats.Directory
	Rooms       *rooms.Book
	Spaces      *places.Host
	Games       *games.Host
	Pace        *pace.Governor
}

func (o *Console) Draining() bool            { return o.Directory.Draining() }
func (o *Console) SetDraining(draining bool) { o.Directory.SetDraining(draining) }

func (o *Console) Census() model.Census {
	counted := o.Directory.Census()
	avatars, matches := o.Rooms.Census()
	census := model.Census{
		FrameRate: places.TickRate / float64(o.Pace.Stride()), Instances: o.Spaces.Instances(),
		Spaces: map[string]model.SpaceCount{}, Games: map[string]model.GameCount{}, Seats: map[string]int{},
	}
	for _, s := range o.Layout.Spaces {
		census.Spaces[s.Name] = model.SpaceCount{Players: avatars[s.Name], Matches: matches[s.Name]}
	}
	rounds := map[string]int{}
	for _, round := range counted.Rounds {
		rounds[round.Game]++
		census.GameIDs = append(census.GameIDs, round.GameID)
	}
	for name := range o.Definitions {
		census.Games[name] = model.GameCount{Rounds: rounds[name], Tickets: counted.Tickets[name]}
	}
	for state, name := range api.Seat_State_name {
		census.Seats[strings.ToLower(name)] = counted.Seats[api.Seat_State(state)]
	}
	return census
}

func (o *Console) Whereabouts(ctx context.Context, userID string) (found model.Whereabouts, _ error) {
	holding := o.Directory.HoldingOf(clock.Now(), userID)
	if found.Queued = holding.Queued; holding.Seat != nil {
		if seats := o.seatReports(holding.Seat.GameID); seats != nil {
			found.Seat = &seats[holding.Seat.Seat]
			found.Seat.Game, found.Seat.GameID = holding.Seat.Game, holding.Seat.GameID
		}
	}
	at, err := o.Spaces.Locate(ctx, userID)
	if at != nil {
		p := units.Metres(at.Pose.Position)
		found.Place = &model.AvatarReport{Space: at.Space.Name, Instance: at.Space.Instance, At: [3]float64{p.X, p.Y, p.Z}, Away: !at.Present}
	}
	return found, err
}

func (o *Console) seatReports(gameID string) (reports []model.SeatReport) {
	for _, s := range o.Directory.SeatsOf(gameID) {
		reports = append(reports, model.SeatReport{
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

func (o *Console) InspectGame(id string) (model.GameReport, error) {
	found, err := o.Games.Report(id)
	if err != nil {
		return model.GameReport{}, err
	}
	report := model.GameReport{
		GameHeading: model.GameHeading{
			Game: found.Game, GameID: found.GameID, MatchID: found.MatchID, Space: found.Place.Space.Name, Instance: found.Instance.Instance,
			Station: found.Station, Phase: strings.ToLower(found.Phase.String()),
		},
		PhaseEndsIn: timeUntil(found.PhaseEnds), AdmitsFor: "ever", Watchers: found.Watchers, Seats: o.seatReports(found.GameID),
	}
	if admission := o.Directory.TermsOf(clock.Now(), found.GameID).Admission; admission >= 0 {
		report.AdmitsFor = roughly(admission)
	}
	for _, entry := range found.Journal {
		report.Recent = append(report.Recent, fmt.Sprint(roughly(clock.Now()-entry.At), " ago: ", entry))
	}
	return report, nil
}

func (o *Console) EndGame(id, reason string) (string, error) {
	return o.Games.End(id, api.Aborted.Errorf("%s", cmp.Or(reason, "an operator ended the round")))
}

func (o *Console) Kick(userID, reason string) []string {
	had, cause := []string{}, api.Kicked.Errorf("%s", cmp.Or(reason, "an operator removed you"))
	if o.Directory.Withdraw(userID) {
		had = append(had, "ticket")
	}
	if seat := o.Directory.HoldingOf(clock.Now(), userID).Seat; seat != nil {
		o.Directory.Kick(seat.GameID, userID, cause)
		had = append(had, "seat")
	}
	if id, _ := o.Rooms.SpaceOf(userID); id.Name != "" {
		o.Spaces.Expel(userID, id, cause)
		had = append(had, "avatar")
	}
	return had
}
