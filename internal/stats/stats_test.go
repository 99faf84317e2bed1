package stats

import (
	"fmt"
	"testing"
	"time"
)

func TestATimingForgetsAfterAMinute(t *testing.T) {
	var timing Timing
	timing.Add(time.Second, 9)
	timing.Add(30*time.Second, 3)
	for now, want := range map[time.Duration]string{40 * time.Second: "6ns 9ns", 70 * time.Second: "3ns 3ns", time.Hour: "0s 0s"} {
		if got := fmt.Sprint(timing.Summary(now)); got != want {
			t.Errorf("at %v: %s, want %s", now, got, want)
		}
	}
}

func TestLabelsAreBounded(t *testing.T) {
	var counts Labelled
	for i := range 100 {
		counts.Add(fmt.Sprint(i))
	}
	if taken := counts.Take(); len(taken) != maxLabels+1 || taken["other"] != 100-maxLabels || counts.Take()["0"] != 0 {
		t.Fatal(taken)
	}
}
