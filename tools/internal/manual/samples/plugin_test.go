package samples

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"

	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/minigame/gametest"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

// These stand for a studio's own code.
var (
	sameGuild       func(ctx context.Context, userID, otherID string) bool
	updateVoiceRoom func(ctx context.Context, before, after *module.Party) error
	showGuildNews   func(ctx context.Context, news module.Publication) error
	crownWinners    func(ctx context.Context, board *nakama.Leaderboard) error
	openTicket      func(ctx context.Context, report module.Report) error
)

func _(ctx context.Context, plaza *module.Plaza, town space.Space, userID string, params []byte) (string, error) {
	gameID, err := plaza.StartGame(ctx, minigame.Start{
		Game: "battle", Players: []string{userID}, Space: town.ID(), Borrow: []string{"grump"}, Params: params,
	})
	return gameID, err
}

func _(ctx context.Context, plaza *module.Plaza, town space.Space, players []string) (string, error) {
	gameID, err := plaza.StartGame(ctx, minigame.Start{Game: "duel", Players: players, Space: town.ID(), On: "ferry"})
	return gameID, err
}

func _(config *module.Config) {
	config.AdmitToParty = func(ctx context.Context, party module.Party, userID string) error {
		if !sameGuild(ctx, party.LeaderID, userID) {
			return api.Forbidden.Errorf("this party is for guild members")
		}
		return nil
	}
	config.OnParty = func(ctx context.Context, _ *module.Plaza, change module.PartyChange) error {
		return updateVoiceRoom(ctx, change.Before, change.After) // Either may be nil.
	}

	config.OnReport = func(ctx context.Context, _ *module.Plaza, report module.Report) error {
		return openTicket(ctx, report) // In your own help desk
	}
}

func _(ctx context.Context, plaza *module.Plaza, userID string) error {
	err := plaza.Erase(ctx, userID)
	return err
}

func _(ctx context.Context, nk runtime.NakamaModule, userID string) error {
	err := nk.UsersBanId(ctx, []string{userID})
	return err
}

func _(plaza *module.Plaza, guildID string, data []byte) (func(), error) {
	cancel := plaza.Subscribe("guild/"+guildID, showGuildNews)
	err := plaza.Publish("guild/"+guildID, data)
	return cancel, err
}

func _(plaza *module.Plaza, initializer runtime.Initializer) error {
	err := initializer.RegisterLeaderboardReset(func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, board *nakama.Leaderboard, reset int64) error {
		_, err := plaza.Once(ctx, fmt.Sprint(board.Id, "/", reset), func(ctx context.Context) error { return crownWinners(ctx, board) })
		return err
	})
	return err
}

func _(t *testing.T) {
	gametest.Replay(t, duel.Definition(), "testdata/tuesday.json")

	r := gametest.Open(t, duel.Definition(), "testdata/tuesday.json")
	t.Log(strings.Join(r.Timeline(), "\n"))
	r.To(214)
	t.Logf("%s, and seat 2 sees %s", r.Given(), r.View(2).Data)
	r.ToEnd()
	t.Log(r.Result())
}
