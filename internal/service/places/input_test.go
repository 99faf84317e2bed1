package places_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/plazatest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

func TestLongLinesInAStillTownAreAllHeard(t *testing.T) {
	inVillage(t, module.Config{}, func(_ *testing.T, s *server) {
		players := crowd(s, 4)
		for _, p := range players[1:] {
			p.Say(strings.Repeat("語", 256))
			p.Say(strings.Repeat("話", 256))
		}
		players[0].Await("six lines", func(t *told) bool { return len(t.Near.Speech) == 6 })
	})
}

func TestSpeechPastWhatCanWaitIsRefused(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		players, refused := crowd(s, 20), 0
		for _, p := range players {
			for range 8 {
				p.Say(strings.Repeat("語", 256))
			}
		}
		time.Sleep(30 * time.Second)
		for _, p := range players {
			refused += len(p.Told().Refusals)
		}
		if heard := len(players[0].Told().Near.Speech); heard+refused != 160 || heard < 100 || refused == 0 {
			t.Fatalf("of 160 lines, %d were heard and %d refused", heard, refused)
		}
	})
}

func TestLastWordsAreHeard(t *testing.T) {
	inVillage(t, module.Config{}, func(t *testing.T, s *server) {
		ann, ben, cy := enter(s, "ann", "yard"), enter(s, "ben", "yard"), enter(s, "cy", "yard")
		for range 3 {
			ben.Say(strings.Repeat("語", 256))
		}
		must(t, ben.Socket.LeaveMatch(ben.Told().SpaceMatch))
		cy.Say("bye")
		cy.Drop()
		ann.Await("four lines, and ben's going", func(t *told) bool { return len(t.Near.Speech) == 4 && t.Near.Avatar(ben.ID) == nil })
	})
}

func TestALineThatIsFilteredTooLateIsRefused(t *testing.T) {
	config := module.Config{FilterText: func(_ context.Context, text api.Text) (string, error) { time.Sleep(time.Second); return text.Body, nil }}
	inVillage(t, config, func(_ *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		ann.Say("bye")
		time.Sleep(100 * time.Millisecond)
		ann.Enter("garden")
		awaitRefusal(ann, api.Left)
	})
}

// A studio's own hooks go on seeing every message, and what they refuse stays refused.
func TestAStallLosesNoInput(t *testing.T) {
	var plaza atomic.Pointer[module.Plaza]
	var seenAfter atomic.Int64
	for name, studio := range map[string]func(*nakamatest.Server){
		"with Plaza's hook": nil,
		"with LimitInput": func(s *nakamatest.Server) {
			_ = s.Initializer.RegisterBeforeRt("MatchDataSend", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, in *rtapi.Envelope) (*rtapi.Envelope, error) {
				err := plaza.Load().LimitInput(ctx, in)
				if string(in.GetMatchDataSend().GetData()) == "vetoed" {
					err = runtime.NewError("vetoed", 3)
				}
				return in, err
			})
		},
		"with an after-hook": func(s *nakamatest.Server) {
			_ = s.Initializer.RegisterAfterRt("MatchDataSend", func(context.Context, runtime.Logger, *sql.DB, runtime.NakamaModule, *rtapi.Envelope, *rtapi.Envelope) error {
				seenAfter.Add(1)
				return nil
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				const each = 150
				got := map[string]*notes{}
				config := withRules("yard", space.Rules{Message: func(_ context.Context, _ space.Space, userID string, m space.Message) error {
					return got[userID].add(string(m.Data))
				}})
				config.LayoutJSON = village
				s := plazatest.StartOn(t, nakamatest.NewDatabase(t), plazatest.Options{Plaza: config, Studio: studio})
				plaza.Store(s.Plaza)
				seenAfter.Store(0)
				players := crowd(s, 40)
				for _, p := range players {
					got[p.ID] = &notes{}
				}
				matchID := players[0].Told().SpaceMatch
				for i := 0; name == "with LimitInput" && i < 200; i++ {
					players[i%40].Socket.SendMatchData(matchID, api.OpStudio, []byte("vetoed"))
				}
				time.Sleep(time.Second)

				s.Stall(each * 50 * time.Millisecond)
				var sent []string
				for i := range each {
					sent = append(sent, fmt.Sprint(i))
					for _, p := range players {
						p.Socket.SendMatchData(matchID, api.OpStudio, []byte(sent[i]))
					}
					time.Sleep(50 * time.Millisecond)
				}
				time.Sleep(5 * time.Second)
				for _, p := range players {
					if got[p.ID].want(t, sent...); len(p.Told().Refusals) > 0 || slices.ContainsFunc(p.Told().Errors, func(e string) bool { return e != "vetoed" }) {
						t.Fatalf("%s was refused: %v %q", p.Name, p.Told().Refusals, p.Told().Errors)
					}
				}
				if name == "with an after-hook" && seenAfter.Load() != 40*each {
					t.Fatalf("the after-hook saw %d messages", seenAfter.Load())
				}
			})
		})
	}
}

func TestEveryBadMessageOfABurstIsRefused(t *testing.T) {
	inVillage(t, module.Config{}, func(_ *testing.T, s *server) {
		ann := enter(s, "ann", "yard")
		for range 50 {
			ann.Say("")
		}
		ann.Await("50 refusals", func(t *told) bool { return len(t.Refusals) == 50 })
	})
}
