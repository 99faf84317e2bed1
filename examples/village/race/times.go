package race

import (
	"context"
	"errors"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/matches/minigame"
)

const leaderboard = "race_times"

// CreateLeaderboard makes the board of each player's best time, unless it is there.
func CreateLeaderboard(ctx context.Context, nk runtime.NakamaModule) error {
	return nk.LeaderboardCreate(ctx, leaderboard, true, "asc", "best", "", nil, true)
}

// PostTimes puts a race's times on the board. That keeps only the best, so it is safe to repeat.
func PostTimes(ctx context.Context, nk runtime.NakamaModule, record minigame.Record) (err error) {
	for _, s := range record.Result.GetStandings() {
		if s.GetRank() > 0 {
			_, failed := nk.LeaderboardRecordWrite(ctx, leaderboard, s.GetUserId(), "", s.GetScore(), 0, nil, nil)
			err = errors.Join(err, failed)
		}
	}
	return err
}

func loadRecord(ctx context.Context, nk runtime.NakamaModule) (minigame.Message, error) {
	best, _, _, _, err := nk.LeaderboardRecordsList(ctx, leaderboard, nil, 1, "", 0)
	if len(best) == 0 {
		return minigame.JSON(0, 0), err
	}
	return minigame.JSON(0, best[0].GetScore()), nil
}
