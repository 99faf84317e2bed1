// Package bot is a Plaza client for tests, benchmarks and the local runner. It speaks Nakama's JSON socket, as the
// Unity and Godot SDKs do, and rebuilds its view from frames.
//
// All methods may be called from any goroutine.
package bot
