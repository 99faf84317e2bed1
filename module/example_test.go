package module_test

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

// config has a yard with a table, greets each visitor, and pays each winner.
var config = module.Config{
	LayoutJSON: []byte(`{"version": 1, "spaces": [{
		"name": "yard",
		"bounds": {"min": [-20, -20], "max": [20, 20]},
		"spawns": [{"name": "gate", "at": [0, 0], "radius": 1}],
		"stations": [{"name": "table", "game": "duel", "at": [0, 0]}]
	}]}`),
	Spaces: map[string]space.Rules{"yard": {
		Entered: func(_ context.Context, yard space.Space, userID string) error {
			return yard.Send(userID, space.Message{Type: 1, Data: []byte("Welcome")})
		},
	}},
	OnResult: func(ctx context.Context, plaza *module.Plaza, record minigame.Record) error {
		var prizes []*runtime.WalletUpdate
		for _, winner := range record.Winners() {
			prizes = append(prizes, &runtime.WalletUpdate{UserID: winner.GetUserId(), Changeset: map[string]int64{"coins": 10}})
		}
		// OnResult can be called twice for one round, so the game id marks it as paid.
		return plaza.PayOnce(ctx, record.GameID, prizes...)
	},
}

// InitModule is what Nakama calls in a plugin.
func InitModule(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer) error {
	_, err := module.Register(ctx, logger, db, nk, initializer, config)
	return err
}

// Register checks all that it is given before it touches the server, and names each mistake.
func ExampleRegister() {
	settings := map[string]string{"PLAZA_REJOIN_GRACE": "a minute"}
	ctx := context.WithValue(context.Background(), runtime.RUNTIME_CTX_ENV, settings) //nolint:staticcheck // The key is Nakama's.
	fmt.Println(InitModule(ctx, nil, nil, nil, nil))
	// Output: plaza: PLAZA_REJOIN_GRACE is "a minute", and must be a duration of 0 or more, such as 30s or 30
}
