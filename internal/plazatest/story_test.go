package plazatest_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	. "github.com/nakama-plaza/plaza/internal/plazatest" //nolint:revive,staticcheck // The stories read better so.
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/module"
)

func story(t *testing.T, config module.Config, tell func(*testing.T, *Server)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		config.LayoutJSON = Yard
		tell(t, Start(t, config))
	})
}

func duellists(server *Server) (ann, ben *Player) {
	ann, ben = server.Player("ann"), server.Player("ben")
	for _, p := range []*Player{ann, ben} {
		p.Enter("yard")
		p.Play("duel")
	}
	ann.AwaitPhase(api.GameStatus_PLAYING)
	return ann, ben
}

func viewOf(t *testing.T, p *Player) (view duel.View) {
	t.Helper()
	if err := json.Unmarshal(p.Told().Game.Snapshot.GetView().GetData(), &view); err != nil || len(view.Hand) == 0 {
		t.Fatalf("%s has no hand: %v", p.Name, err)
	}
	return view
}

func TestFriendsMeetTalkAndPart(t *testing.T) {
	story(t, module.Config{}, func(t *testing.T, server *Server) {
		ann, ben := server.Player("ann"), server.Player("ben")
		if server.API.AddFriend(ann.User, ben.ID) != nil || server.API.AddFriend(ben.User, ann.ID) != nil {
			t.Fatal("they could not make friends")
		}
		ann.Enter("yard")
		ben.Enter("yard")
		ann.Say("Hello")
		ben.Await("ann's greeting", func(told *Told) bool { return slices.Equal(told.Near.Speech, []string{"Hello"}) })

		ann.WalkTo(1000, 0)
		ann.Await("the portal", func(told *Told) bool { return len(told.Portals) == 1 })
		ann.Enter(ann.Told().Portals[0].GetSpace())
		ben.Await("ann to be in the garden", func(told *Told) bool {
			return told.Friends[ann.ID].Space == "garden" && told.Near.Avatar(ann.ID) == nil
		})
	})
}

func TestASilentDropShowsOnlyOnceTheServerNotices(t *testing.T) {
	story(t, module.Config{}, func(t *testing.T, server *Server) {
		ann, ben := server.Player("ann"), server.Player("ben")
		ann.Enter("yard")
		ben.Enter("yard")
		ann.Socket.Cut()
		if time.Sleep(20 * time.Second); ben.Told().Near.Avatar(ann.ID).Away {
			t.Fatal("ann is away before the server can know")
		}
		ben.Await("ann to be away", func(told *Told) bool { return told.Near.Avatar(ann.ID).Away })
		ann.Reconnect()
		ben.Await("ann to be back", func(told *Told) bool { return !told.Near.Avatar(ann.ID).Away })
	})
}

func TestADuelGoesOnAfterTheServerStops(t *testing.T) {
	for name, stop := range map[string]func(*Server){"a restart": (*Server).Restart, "a crash": (*Server).StartAgain} {
		t.Run(name, func(t *testing.T) {
			story(t, module.Config{}, func(t *testing.T, server *Server) {
				ann, ben := duellists(server)
				hand := viewOf(t, ann).Hand
				time.Sleep(6 * time.Second) // A checkpoint is due.
				stop(server)
				if ann.Reconnect().Game == nil || ben.Reconnect().Game == nil {
					t.Fatal("the duel is gone")
				}
				ann.AwaitPhase(api.GameStatus_PLAYING)
				view := viewOf(t, ann)
				if !slices.Equal(view.Hand, hand) {
					t.Fatalf("ann's hand was %v, and is %v", hand, view.Hand)
				}
				attacker := ann
				if view.Turn == int(ben.Told().Game.Snapshot.GetSeat()) {
					attacker = ben
				}
				number := attacker.Input(duel.TypePlay, duel.Play{Card: float64(viewOf(t, attacker).Hand[0].ID)})
				attacker.Await("the card to be taken", func(told *Told) bool { return told.Game.LastInput == number })
				if refusals := attacker.Told().Refusals; refusals != nil {
					t.Fatalf("the card was refused: %v", refusals)
				}
			})
		})
	}
}

func TestAResultIsPaidOnceThroughAnOutageAndALostAnswer(t *testing.T) {
	pay := func(ctx context.Context, plaza *module.Plaza, record minigame.Record) error {
		var coins []*runtime.WalletUpdate
		for _, standing := range record.Result.Standings {
			coins = append(coins, &runtime.WalletUpdate{UserID: standing.GetUserId(), Changeset: map[string]int64{"coins": 1}})
		}
		return plaza.PayOnce(ctx, record.GameID, coins...)
	}
	story(t, module.Config{OnResult: pay}, func(t *testing.T, server *Server) {
		ann, ben := duellists(server)
		server.DB.Down()
		ben.MustCall("plaza_leave", nil, nil)
		ann.Await("the result", func(told *Told) bool { return told.Game.Result != nil })
		if ann.Told().Game.Result.GetFinal() {
			t.Fatal("the result is final with the database down")
		}
		server.DB.Inject(nakamatest.Fault{Call: "MultiUpdate", About: ann.ID, Times: 2, AfterEffect: true, Err: nakamatest.ErrDown})
		server.DB.Up()
		if time.Sleep(2 * time.Minute); server.DB.Wallet(ann.ID)["coins"] != 1 {
			t.Fatalf("ann has %v", server.DB.Wallet(ann.ID))
		}
	})
}

func TestOnlyAnOperatorCanKick(t *testing.T) {
	story(t, module.Config{}, func(t *testing.T, server *Server) {
		ann := server.Player("ann")
		entry := ann.Enter("yard")
		if err := ann.Call("plaza_admin_kick", JSON{"user_id": ann.ID}, nil); Token(err) != api.Forbidden {
			t.Fatalf("a player's kick gives %v", err)
		}
		server.MustAdmin("plaza_admin_kick", JSON{"user_id": ann.ID}, nil)
		ann.Await("word of the kick", func(told *Told) bool { return told.Removed[entry.MatchID].GetToken() == string(api.Kicked) })
	})
}
