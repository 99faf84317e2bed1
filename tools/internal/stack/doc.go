// Package stack builds and runs the real Nakama server and a private PostgreSQL on loopback. The local runner, the
// end-to-end tests and the benchmark all start their servers through it.
package stack
