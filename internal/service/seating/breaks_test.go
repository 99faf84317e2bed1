package seating_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// comeBack connects again, and returns what plaza_reconnect says that the player holds.
func comeBack(p *player) string {
	var back struct{ Game, Ticket object }
	p.Connect()
	switch p.MustCall("plaza_reconnect", nil, &back); {
	case back.Game != nil:
		return "seat"
	case back.Ticket["game"] == "quiz":
		return "ticket"
	}
	return "nothing"
}

func TestWhatIsHeldComesBackOrThePlayerIsTold(t *testing.T) {
	away := func(length time.Duration) func(scene, *player) {
		return func(_ scene, p *player) {
			p.Drop()
			time.Sleep(length)
		}
	}
	breaks := map[string]func(scene, *player){
		"drop": away(2 * time.Second), "long drop": away(90 * time.Second), "second device": func(scene, *player) {},
		"restart": func(s scene, _ *player) { s.Restart() }, "crash": func(s scene, _ *player) { s.StartAgain() },
	}
	for _, c := range []struct {
		held, broken, want string
		notice             api.Notice
	}{
		{"ticket", "drop", "ticket", ""},
		{"ticket", "long drop", "nothing", api.NoticeTicketExpired},
		{"ticket", "second device", "ticket", ""},
		{"ticket", "restart", "nothing", ""},
		{"ticket", "crash", "nothing", ""},
		{"reservation", "drop", "seat", ""},
		{"reservation", "long drop", "nothing", api.NoticeSeatLost},
		{"reservation", "second device", "seat", ""},
		{"reservation", "restart", "nothing", ""},
		{"reservation", "crash", "nothing", ""},
		{"seat", "drop", "seat", ""},
		{"seat", "long drop", "nothing", ""},
		{"seat", "second device", "seat", ""},
		{"seat", "restart", "seat", ""},
		{"seat", "crash", "seat", ""},
	} {
		t.Run(c.held+" and "+c.broken, func(t *testing.T) {
			play(t, minigame.Definition{}, func(s scene) {
				s.seated("ann", "ben", "cat")
				if c.held == "ticket" {
					s.seated("dan")
				}
				eve := s.Player("eve")
				if seat := s.call(eve, "plaza_backfill", anyQuiz, ""); c.held == "seat" {
					eve.Sit(seat)
				}
				time.Sleep(10 * time.Second) // Long enough for a checkpoint.
				breaks[c.broken](s, eve)
				if got := comeBack(eve); got != c.want {
					s.Fatalf("came back to %s, want %s", got, c.want)
				}
				if s.wantHolding(c.want, eve); c.notice != "" {
					awaitNotice(eve, c.notice)
				}
			}, "PLAZA_MAX_GAMES=1")
		})
	}
}

func TestASocketThatWasTakenOverCannotGiveUpTheSeat(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		players, seat := s.seated("ben", "ann")
		phone, desk := players[1], s.Device(players[1].User)
		desk.Sit(seat)
		s.call(phone, "plaza_leave", nil, api.TakenOver)
		desk.Drop()
		time.Sleep(time.Second)
		s.call(phone, "plaza_leave", nil, api.TakenOver)
		s.wantHolding("seat", phone)

		// Joining takes the seat back, and the right to leave it.
		phone.Sit(s.call(phone, "plaza_backfill", anyQuiz, ""))
		s.call(phone, "plaza_leave", nil, "")
		s.wantHolding("nothing", phone)
	})
}

func TestASocketThatWasTakenOverCannotEndTheShowingOfAResult(t *testing.T) {
	play(t, minigame.Definition{Rematch: true}, func(s scene) {
		players, seat := s.seated("ann")
		phone, desk := players[0], s.Device(players[0].User)
		desk.Sit(seat)
		finish(desk)
		for id, request := range map[string]any{"plaza_leave": nil, "plaza_rematch": nil, "plaza_backfill": anyQuiz, "plaza_play": atDesk} {
			s.call(phone, id, request, api.TakenOver)
		}
		if removed := desk.Told().Removed[seat.MatchID]; removed != nil {
			s.Fatal(removed)
		}
	})
}

func TestASocketThatLostTheAvatarCanWithdrawOnlyItsOwnTicket(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		s.seated("ann", "ben", "cat", "dan")
		phone := s.Player("eve")
		phone.Enter("hall")
		desk := s.Device(phone.User)
		desk.Enter("hall")
		s.call(desk, "plaza_backfill", anyQuiz, "")
		s.call(phone, "plaza_backfill", anyQuiz, "")
		s.call(phone, "plaza_leave", nil, api.TakenOver)
		s.wantHolding("ticket", desk)

		s.call(desk, "plaza_leave", nil, "")
		s.call(phone, "plaza_backfill", anyQuiz, "")
		s.call(phone, "plaza_leave", nil, "")
		s.wantHolding("nothing", desk)
	}, "PLAZA_MAX_GAMES=1")
}

func TestANewSocketCanGiveUpASeatThatASilentOneHas(t *testing.T) {
	play(t, minigame.Definition{}, func(s scene) {
		players, _ := s.seated("ann")
		players[0].Socket.Cut()
		players[0].Connect()
		s.call(players[0], "plaza_leave", nil, "")
		s.wantHolding("nothing", players[0])
	})
}

func TestAnOutageIsCalledOneEvenByAStudiosCallback(t *testing.T) {
	var nakama runtime.NakamaModule
	mistake := false
	load := func(ctx context.Context, userID string) ([]byte, error) {
		_, err := nakama.StorageRead(ctx, []*runtime.StorageRead{{Collection: "decks", Key: "own", UserID: userID}})
		if mistake {
			err = errors.New("no deck")
		}
		return nil, err
	}
	play(t, minigame.Definition{LoadSeat: load, Rematch: true}, func(s scene) {
		nakama = s.Nakama
		players, _ := s.seated("ann")
		finish(players[0])
		s.DB.Down()
		for id, request := range map[string]any{"plaza_rematch": nil, "plaza_backfill": anyQuiz, "plaza_play": atDesk} {
			s.call(players[0], id, request, api.Unavailable)
		}
		s.call(players[0], "plaza_leave", nil, "")
		s.DB.Up()
		mistake = true
		s.call(players[0], "plaza_backfill", anyQuiz, api.Internal)
	})
}

func TestALingeringServerGivesNoSeatAndDeniesNone(t *testing.T) {
	slowly := func(_ context.Context, entrant minigame.Entrant) error {
		if entrant.Via == minigame.ByWalkIn {
			time.Sleep(time.Second)
		}
		return nil
	}
	play(t, minigame.Definition{Admit: slowly}, func(s scene) {
		players, seat := s.seated("ann", "ben", "cat")
		ann, invited := players[0], s.Player("dan")
		s.call(invited, "plaza_backfill", anyQuiz, "")
		waiting, late := s.queued("eve"), s.Player("fay")
		ann.AwaitPhase(api.GameStatus_PLAYING)

		s.DB.Inject(nakamatest.Fault{Call: "StorageWrite", Delay: 2 * time.Second})
		var running sync.WaitGroup
		running.Go(func() { _ = late.Call("plaza_play", object{"station": "attic"}, nil) })
		time.Sleep(100 * time.Millisecond)
		running.Go(func() { s.Shutdown() })
		time.Sleep(1500 * time.Millisecond)

		_, startErr := s.Plaza.StartGame(s.Server.Context(), minigame.Start{Game: "quiz", Players: []string{ann.ID}})
		_, matchErr := s.API.Match(tickets(ann)...)
		for _, err := range []error{startErr, matchErr, s.Plaza.Invite(s.Server.Context(), seat.GameID, late.ID)} {
			if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Token != api.Unavailable {
				s.Errorf("got %v", err)
			}
		}
		s.call(ann, "plaza_leave", nil, api.Unavailable)
		for p, want := range map[*player]api.Notice{waiting: api.NoticeTicketFailed, invited: api.NoticeSeatLost} {
			if got := p.Told().Notices; !slices.Equal(got, []plazatest.Notice{{Type: want, Game: "quiz"}}) {
				s.Errorf("%s was told %v, want %s", p.Name, got, want)
			}
		}
		running.Wait()
		if s.StartAgain(); comeBack(ann) != "seat" {
			s.Fatal("the saved seat is gone")
		}
	}, "PLAZA_MAX_GAMES=1")
}
