// Package histories has one test. It plays random histories of a few players and of faults, which overlap, on the whole
// plugin and the stand-in for Nakama, and checks what the manual promises.
//
//	go test ./internal/histories -histories 2000   # the seeds from 1
//	go test ./internal/histories -v -seed 77       # one, with its script
//
// A seed fixes the steps, and not the order of goroutines that are ready in the same instant. So add -count to bring a
// failure back.
//
// To add a feature, give it rows in the tables steps and checks. What a client knows of it belongs to the device.
package histories
