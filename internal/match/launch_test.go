package match

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
)

func TestAMatchStartsOnTheBeatIfItsKindHasOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The fake clock starts long before server time does.
		time.Sleep(1005*time.Millisecond - clock.Now())
		if (&Kind{}).awaitBeat(); clock.Now() != 1005*time.Millisecond {
			t.Errorf("with no beat, it starts at %v", clock.Now())
		}
		if (&Kind{Beat: 40 * time.Millisecond}).awaitBeat(); clock.Now() != 1040*time.Millisecond {
			t.Errorf("with a beat of 40 ms, it starts at %v", clock.Now())
		}
	})
}
