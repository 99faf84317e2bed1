// Package space is what server code uses to take part in a space.
//
// [Rules] are how a space calls the studio: who may enter, and what players do there. A [Space] is how the studio acts
// in it. Put the Rules in module.Config.Spaces; each callback gets its Space, and module.Plaza finds any other.
//
// Everything is in metres and seconds. x and y lie on the ground and z points up. Clients get centimetres, so values
// are rounded to those.
package space
