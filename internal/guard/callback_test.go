package guard

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type logged struct {
	mu    sync.Mutex
	lines []string
}

func (l *logged) Error(format string, v ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, fmt.Sprintf(format, v...))
}

func (l *logged) want(t *testing.T, part string) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if !strings.Contains(strings.Join(l.lines, "\n"), part) {
		t.Errorf("the log lacks %q: %q", part, l.lines)
	}
}

func TestAPanicFailsOneCallAndEndsItsTurn(t *testing.T) {
	log := &logged{}
	c := &Callback{Name: "Entered", Timeout: time.Minute, Log: log}
	if err := c.DoInTurn(t.Context(), "ada", func(context.Context) error { panic("boom") }); err == nil {
		t.Error("a panic passed for success")
	}
	log.want(t, "panic in Entered: boom")
	if got, err := CallInTurn(t.Context(), c, "ada", func(context.Context) (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("the next call gave %d, %v", got, err)
	}
}

func TestACallThatWasGivenUpKeepsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, turns, release := &logged{}, &Turns{}, make(chan struct{})
		entered := &Callback{Name: "Entered", Timeout: time.Second, Log: log, Turns: turns}
		left := &Callback{Name: "Left", Timeout: time.Second, Log: log, Turns: turns}
		calls := 0
		count := func(context.Context) error { calls++; return nil }

		if err := entered.DoInTurn(t.Context(), "ada", func(context.Context) error { <-release; return nil }); !errors.Is(err, errSlow) {
			t.Fatalf("a call that hangs gave %v", err)
		}
		log.want(t, "Entered was too slow")
		if err := left.DoInTurn(t.Context(), "ada", count); !errors.Is(err, errSlow) || calls != 0 {
			t.Fatalf("beside a call that hangs, %d were made, with %v", calls, err)
		}
		log.want(t, "Left is not called for ada")
		if err := errors.Join(left.DoInTurn(t.Context(), "ben", count), left.Do(t.Context(), count)); err != nil || calls != 2 {
			t.Fatalf("for others, %d calls were made, with %v", calls, err)
		}

		time.AfterFunc(time.Second/2, func() { close(release) })
		if err := left.DoInTurn(t.Context(), "ada", count); err != nil || calls != 3 {
			t.Fatalf("once the turn was free, %d calls were made, with %v", calls, err)
		}
	})
}

func TestOnePlayersRetriesDoNotStopACallbackForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, release := &Callback{Name: "Admit", Timeout: time.Second, Log: &logged{}}, make(chan struct{})
		ada, succeed := For(t.Context(), "ada"), func(context.Context) error { return nil }
		for range maxOverdue {
			_ = c.Do(ada, func(context.Context) error { <-release; return nil })
		}
		if err := c.Do(ada, succeed); err == nil || !strings.Contains(err.Error(), "16 calls to it for user ada") {
			t.Errorf("ada got %v", err)
		}
		if err := c.Do(For(t.Context(), "ben"), succeed); err != nil {
			t.Errorf("ben got %v", err)
		}
		close(release)
		synctest.Wait()
		if err := c.Do(ada, succeed); err != nil {
			t.Errorf("once they had returned, ada got %v", err)
		}
	})
}
