package reconnect_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// breaks are the columns of the table in docs/reconnect.md. After each, the player has a new socket.
var breaks = [...]struct {
	name   string
	befall func(*plazatest.Player)
}{
	{"drop", func(p *plazatest.Player) { p.Drop(); time.Sleep(2 * time.Second) }},
	{"long drop", func(p *plazatest.Player) { p.Drop(); time.Sleep(90 * time.Second) }},
	{"takeover", func(*plazatest.Player) {}},
	{"restart", func(p *plazatest.Player) { p.Server.Restart() }},
	{"crash", func(p *plazatest.Player) { p.Server.StartAgain() }},
}

// A holding gives a player something, and returns what says how much of it they find once they have reconnected.
type holding func(*plazatest.Server) (_ *plazatest.Player, found func(back model.Return) string)

var table = []struct {
	name  string
	give  holding
	cells [len(breaks)]string
}{
	{"place", holdPlace, [...]string{"kept", "gone", "kept", "kept", "kept"}},
	{"portal offer", holdPortalOffer, [...]string{"offered", "gone", "offered", "offered", "offered"}},
	{"ticket", holdTicket, [...]string{"kept", "gone ticket_expired", "kept", "gone", "gone"}},
	{"reservation", holdReservation, [...]string{"kept", "gone seat_lost", "kept", "gone", "gone"}},
	{"seat in a saved game", holdSeat("duel"), [...]string{"kept", "result", "kept", "kept", "kept"}},
	{"seat in another game", holdSeat("tag"), [...]string{"kept", "result", "kept", "result draining", "gone"}},
	{"watch", holdWatch, [...]string{"watching", "watching", "watching", "not_found", "not_found"}},
	{"unsent input", holdInput, [...]string{"played once", "result", "played once", "played once", "played once"}},
	{"result", holdResult, [...]string{"final", "final", "final", "final", "final"}},
}

func TestAfterAnyBreakAllIsRestoredOrThePlayerIsToldTheTruth(t *testing.T) {
	for _, row := range table {
		for column, b := range breaks {
			t.Run(row.name+"/"+b.name, func(t *testing.T) {
				story(t, func(t *testing.T, server *plazatest.Server) {
					p, found := row.give(server)
					b.befall(p)
					p.Connect()
					var back model.Return
					p.MustCall("plaza_reconnect", nil, &back)
					p.Reconnect()
					time.Sleep(time.Second)
					want(t, "the cell", found(back), row.cells[column])
				}, "PLAZA_MAX_GAMES=1")
			})
		}
	}
}

func keptIf(kept bool, p *plazatest.Player) string {
	word := map[bool]string{true: "kept", false: "gone"}[kept]
	for _, notice := range p.Told().Notices {
		word += " " + string(notice.Type)
	}
	return word
}

func standAt(server *plazatest.Server, x, y int32) *plazatest.Player {
	ann := server.Player("ann")
	ann.Enter("yard")
	ann.WalkTo(x, y)
	time.Sleep(3 * time.Second)
	return ann
}

func holdPlace(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	ann := standAt(server, 300, 400)
	return ann, func(back model.Return) string {
		if back.Space != nil && ann.Told().Self().Motion.Position != (interest.Vec{X: 300, Y: 400}) {
			return "moved"
		}
		return keptIf(back.Space != nil, ann)
	}
}

func holdPortalOffer(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	ann := standAt(server, 1000, 0)
	return ann, func(back model.Return) string {
		if portals := ann.Told().Portals; len(portals) == 1 && ann.Enter(portals[0].GetSpace()).Space == "garden" {
			return "offered"
		}
		return keptIf(back.Space != nil, ann)
	}
}

func holdTicket(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	server.Player("ben").Play("tag") // There is no room for another round.
	ann := server.Player("ann")
	ann.MustCall("plaza_backfill", plazatest.JSON{"game": "duel"}, nil)
	return ann, func(back model.Return) string { return keptIf(back.Ticket != nil && back.Ticket.Game == "duel", ann) }
}

func holdReservation(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	ann := server.Player("ann")
	var seat model.Seat
	ann.MustCall("plaza_play", plazatest.JSON{"station": "duel"}, &seat)
	time.Sleep(3 * time.Second)
	return ann, func(back model.Return) string { return keptIf(back.Game != nil && back.Game.Seat == seat, ann) }
}

func holdSeat(station string) holding {
	return func(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
		ann, _, seat := rivals(server, station)
		return ann, func(back model.Return) string {
			if back.Result != nil && back.Result.GameID == seat.GameID {
				return strings.TrimSpace("result " + back.Result.Aborted)
			}
			return keptIf(back.Game != nil && back.Game.GameID == seat.GameID && back.Game.Seat.Seat == seat.Seat, ann)
		}
	}
}

func holdWatch(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	seat, ann := server.Player("ben").Play("tag"), server.Player("ann")
	request := plazatest.JSON{"match_id": seat.MatchID}
	ann.MustCall("plaza_watch", request, nil)
	return ann, func(model.Return) string {
		if err := ann.Call("plaza_watch", request, nil); err != nil {
			return string(plazatest.Token(err))
		}
		ann.Await("the game", func(told *plazatest.Told) bool {
			return told.Watched[seat.MatchID] != nil && told.Watched[seat.MatchID].Status() != nil
		})
		return "watching"
	}
}

// holdInput has the player whose turn it is choose a card that the break keeps from the server.
func holdInput(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	mover, other, seat := duellists(server)
	viewOf := func(p *plazatest.Player) (view duel.View) {
		_ = json.Unmarshal(p.Told().Game.Snapshot.GetView().GetData(), &view) // With no view, there is no hand to index.
		return view
	}
	if viewOf(mover).Turn != seat.Seat {
		mover, other = other, mover
	}
	card := &api.GameInput{Number: 1, Payload: &api.Payload{Type: duel.TypePlay, Data: fmt.Appendf(nil, `{"card": %d}`, viewOf(mover).Hand[0].ID)}}
	return mover, func(back model.Return) string {
		if back.Result != nil {
			return "result"
		}
		mover.Send(back.Game.MatchID, api.OpGameInput, card)
		other.Reconnect()
		time.Sleep(5 * time.Second)
		played := slices.DeleteFunc(slices.Clone(other.Told().Game.SeatEvents), func(e *api.GameEvent) bool { return e.GetPayload().GetType() != duel.TypePlayed })
		if told := mover.Told(); len(played) != 1 || told.Game.LastInput != 1 || told.Refusals != nil {
			return fmt.Sprint(len(played), " played, and refused: ", told.Refusals)
		}
		return "played once"
	}
}

// holdResult ends a duel while a player is away. They have not yet asked for its result when the break comes.
func holdResult(server *plazatest.Server) (*plazatest.Player, func(model.Return) string) {
	ann, ben, seat := duellists(server)
	ann.Drop()
	ben.MustCall("plaza_leave", nil, nil)
	time.Sleep(time.Second)
	ann.Connect()
	return ann, func(back model.Return) string {
		if back.Result == nil || back.Result.GameID != seat.GameID {
			return "gone"
		}
		return back.Result.Status
	}
}
