package clock

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestEachFakeClockHasItsOwnServerTime(t *testing.T) {
	for _, wait := range []time.Duration{0, time.Millisecond, 24 * time.Hour} {
		t.Run(wait.String(), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				if time.Sleep(wait); Now() != time.Second+wait {
					t.Errorf("the server time is %v", Now())
				}
			})
		})
	}
}
