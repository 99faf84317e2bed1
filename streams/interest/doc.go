// Package interest decides who sees what in a world of moving entities, and encodes the changes. It knows nothing of
// Nakama, does no I/O and has no clock.
//
// Make a [Grid] with a [Sink] that delivers frames. Add entities, and a viewer for each client. Change the entities as
// you like, then call [Grid.Tick]. A client rebuilds what it should see by applying each frame to a [View].
//
// The world is cut into square cells, and a viewer sees its own cell and the eight around. All viewers in a cell share
// one stream, so a tick encodes at most one frame for each watched cell and nothing for a cell where nothing changed.
// A viewer who arrives, changes cell or resyncs gets frames of its own until it is level with the cell. No viewer gets
// two frames in one tick.
//
// When a tick's changes exceed [Config.FrameBytes], spawns, despawns, changes of [Details] and game events wait their
// turn, oldest first. Moves wait too, the far ones longer. Speech and emotes that do not fit are dropped.
//
// A Grid is not safe for concurrent use. It calls the Sink and [Config.Hears] on the caller's goroutine; they must not
// call the Grid.
package interest
