// Command plugin is Plaza with its default games, as a plugin that Nakama loads.
package main

import (
	"context"
	"database/sql"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/module"
)

// InitModule is the name that Nakama looks for.
func InitModule(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer) error {
	_, err := module.Register(ctx, logger, db, nk, initializer, module.Config{})
	return err
}

// main is never called. It lets "go build ./..." link this package.
func main() {}
