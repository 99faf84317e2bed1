// Package minigame is what a studio writes a game against.
//
// Implement [Game], describe it in a [Definition], add that to module.Config.Games, and name it at a station in the
// layout file. The packages under matches/games are two complete examples, and package gametest plays a game
// with no server.
//
// Plaza makes a new Game for every round and gives it a [Round], through which it reads the clock and acts. Plaza owns
// the seats, the lobby, the countdown, pauses, reconnects and the showing of the game to passers-by.
//
// All calls for one round are made on one goroutine, so a Game needs no locks. It must not block, and must not use its
// Round from another goroutine. A panic in a Game aborts that round and is logged with its stack. So does a call to
// the Round that breaks one of its stated limits. A round that blocks for five seconds is ended and its seats are freed.
//
// State is secret by default. Only what is addressed [ToSpectators], and the round's avatars and entities, are seen by
// anyone without a seat.
package minigame
