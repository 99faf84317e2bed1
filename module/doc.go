// Package module adds Plaza to a Nakama server. Call [Register] from the InitModule of a Go plugin:
//
//	func InitModule(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer) error {
//		_, err := module.Register(ctx, logger, db, nk, initializer, module.Config{})
//		return err
//	}
//
// The zero [Config] serves the default town with the games tag and duel.
package module
