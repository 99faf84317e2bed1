// Package module adds Plaza to a Nakama server. Call [Register] from the InitModule of a Go plugin:
//
//	func InitModule(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer) error {
//		_, err := module.Register(ctx, logger, db, nk, initializer, module.Config{})
//		return err
//	}
//
// The zero [Config] serves the default town with the games tag and duel. Try your plugin with
// "make run PLUGIN=its/folder" in a clone of Plaza.
//
// # Making it your game
//
// Each step is a field of [Config], and the example of [Register] takes three of them:
//
//   - Layout or LayoutJSON describes your spaces: their walls, portals and the stations at which games are played.
//   - Spaces gives a space its rules, such as who may enter and what an NPC does. See the package matches/space.
//   - Games lists your games. See the package matches/minigame.
//   - OnResult gets each round's result, and is where rewards are paid.
//
// An operator's setting in Nakama's runtime.env wins over the field.
//
// # Calling Plaza
//
// Keep the [Plaza] that Register returns. Your own RPCs and hooks use it to start a game, find a player's space, or ask
// who is online. Its methods may be called from any goroutine. Those that take a context can wait, for the database or
// for one of your callbacks, so a game's methods must not call them.
//
// Plaza calls your callbacks on goroutines of their own, side by side unless a field's comment says otherwise. One that
// panics or outlasts its time is logged by name, and fails only the call that it was for.
package module
