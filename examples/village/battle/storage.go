package battle

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/module"
)

const (
	// inventories is keyed by user id, and belongs to the system user: a client can create an object of its own.
	inventories   = "village_inventories"
	leaderboard   = "grumps_beaten"
	coinsPerLevel = 10
)

// loadInventory refuses a damaged inventory here, where that costs one player a seat and not four a battle.
func loadInventory(ctx context.Context, nk runtime.NakamaModule, userID string) ([]byte, error) {
	objects, err := nk.StorageRead(ctx, []*runtime.StorageRead{{Collection: inventories, Key: userID}})
	if len(objects) == 0 {
		return []byte(`{"pie": 4, "custard": 4}`), err
	}
	data := []byte(objects[0].GetValue())
	return data, json.Unmarshal(data, new(Inventory))
}

// CreateLeaderboard makes the board of the levels of all the grumps that each player has beaten, unless it is there.
func CreateLeaderboard(ctx context.Context, nk runtime.NakamaModule) error {
	return nk.LeaderboardCreate(ctx, leaderboard, true, "desc", "best", "", nil, true)
}

// Reward pays the winners. Plaza can call it again for the same battle, so the score is counted in the wallet, which
// PayOnce changes once, and the board is only ever told the total.
func Reward(ctx context.Context, nk runtime.NakamaModule, plaza *module.Plaza, record minigame.Record) error {
	var updates []*runtime.WalletUpdate
	var winners []string
	for _, s := range record.Winners() {
		winners = append(winners, s.GetUserId())
		updates = append(updates, &runtime.WalletUpdate{
			UserID: s.GetUserId(), Changeset: map[string]int64{"coins": coinsPerLevel * s.GetScore(), leaderboard: s.GetScore()},
		})
	}
	if err := plaza.PayOnce(ctx, record.GameID, updates...); err != nil {
		return err
	}
	accounts, err := nk.AccountsGetId(ctx, winners, nil)
	for _, account := range accounts {
		var wallet map[string]int64
		mustDecode([]byte(account.GetWallet()), &wallet)
		user := account.GetUser()
		_, failed := nk.LeaderboardRecordWrite(ctx, leaderboard, user.GetId(), user.GetUsername(), wallet[leaderboard], 0, nil, nil)
		err = errors.Join(err, failed)
	}
	return err
}
