package matches

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
)

func TestAMatchStartsAtAMultipleIfItsKindIsAligned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The fake clock starts long before server time does.
		time.Sleep(1005*time.Millisecond - clock.Now())
		if (&Kind{}).align(); clock.Now() != 1005*time.Millisecond {
			t.Errorf("unaligned, it starts at %v", clock.Now())
		}
		if (&Kind{alignTo: 40 * time.Millisecond}).align(); clock.Now() != 1040*time.Millisecond {
			t.Errorf("aligned to 40 ms, it starts at %v", clock.Now())
		}
	})
}
