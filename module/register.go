// Package module adds Plaza to a Nakama server.
package module

import (
	"context"
	"database/sql"

	"github.com/heroiclabs/nakama-common/runtime"
)

// Config holds Plaza's settings.
type Config struct{}

// Plaza is a registered Plaza.
type Plaza struct{}

// Register adds Plaza to the server.
func Register(_ context.Context, logger runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, _ runtime.Initializer, _ Config) (*Plaza, error) {
	logger.Info("plaza: loaded")
	return &Plaza{}, nil
}
