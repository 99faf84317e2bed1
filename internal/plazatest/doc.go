// Package plazatest runs the whole plugin on the stand-in for Nakama, with players whom a test scripts. It is for tests
// alone. A service uses it from its external test package, since it imports them all.
//
//	synctest.Test(t, func(t *testing.T) {
//		server := plazatest.Start(t, module.Config{}, "PLAZA_REJOIN_GRACE=30s")
//		ann, ben := server.Player("ann"), server.Player("ben")
//		ann.Enter("town")
//		ben.Enter("town")
//		ann.Say("Hello")
//		ben.Await("ann's greeting", func(told *plazatest.Told) bool { return len(told.Near.Speech) == 1 })
//
//		server.Restart()
//		ann.Reconnect()
//	})
//
// A step that goes wrong fails the test, unless it returns an error. So does a message that breaks the protocol. To let
// time pass, call time.Sleep. Faults are those of the package nakamatest, on the [Server] and on its DB.
//
// Players may act side by side, each on one goroutine at a time, but not while their server starts again.
package plazatest
