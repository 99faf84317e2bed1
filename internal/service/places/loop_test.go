package places

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
)

func TestASpaceTicksJustAfterEveryThirdTickOfTheRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The fake clock starts long before server time does.
		time.Sleep(RoomPeriod*100 + 5*time.Millisecond - clock.Now())
		m := newMetronome()
		defer m.Stop()
		for _, tick := range []struct {
			after time.Duration
			takes time.Duration
		}{{101, 0}, {104, 40 * time.Millisecond}, {107, 0}, {110, 250 * time.Millisecond}, {119, 0}} {
			<-m.C
			if got, want := clock.Now(), tick.after*RoomPeriod+lag; got != want {
				t.Fatalf("a tick at %v, want %v", got, want)
			}
			time.Sleep(tick.takes)
			m.rewind()
		}
	})
}
