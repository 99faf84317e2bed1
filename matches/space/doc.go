// Package space is what server code uses to take part in a space.
//
// [Rules] are how a space calls the studio: who may enter, and what players do there. A [Space] is how the studio acts
// in it. For a first use, write Rules whose Open spawns an entity, and register them under the name that the space has
// in the layout file:
//
//	module.Register(ctx, logger, db, nk, initializer, module.Config{Spaces: map[string]space.Rules{"town": rules}})
//
// Each callback gets its Space, and module.Plaza finds any other. Callbacks for different players run side by side, so
// lock what they share. They are plain functions: test them with a Space of your own, as the example does.
//
// Everything is in metres and seconds. x and y lie on the ground and z points up. Clients get centimetres, so values
// are rounded to those.
package space
