// Package nakamatest is an in-memory stand-in for the part of Nakama that Plaza calls. It is for tests alone, and runs
// on the fake clock of testing/synctest, so that a minute of faults takes milliseconds:
//
//	synctest.Test(t, func(t *testing.T) {
//		db := nakamatest.NewDatabase(t)
//		server := nakamatest.NewServer(db, nakamatest.Config{})
//		service := mine.New(server.Nakama, server.SQL, server.Log)
//		go service.Run(server.Context())
//
//		socket := server.Connect(db.AddUser("ann"))
//		server.Inject(nakamatest.Fault{Call: "StorageWrite", Times: 1, Err: nakamatest.ErrDown})
//		time.Sleep(time.Minute)
//		synctest.Wait()
//		// Look at socket.Received(), db.Objects and server.Log.
//	})
//
// A [Database] outlives its servers, and several can share it. A restart is [Server.Shutdown] or [Server.Crash], and
// then a new server. Every method may be called from any goroutine of the test.
//
// The fake clock moves only while every goroutine waits on a channel or a timer. One that waits for a mutex or a
// sync.Once stops it, so a test hangs if code holds one across a sleep, or across a call that a [Fault] delays.
// A goroutine that outlives its server's context fails the test.
//
// A call that the stand-in lacks panics with a nil pointer, and the trace names it. Add it here, and add what Nakama
// guarantees of it to the package contract, whose assertions run against both this and the real server.
package nakamatest
