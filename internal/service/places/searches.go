package places

import (
	"context"
	"runtime"
	"sync"

	"github.com/nakama-plaza/plaza/internal/guard"
)

// searches runs path searches in the order of their coming, on a quarter of the cores and one at least. It needs no
// limit of its own, since each avatar, entity and caller has one search at a time. While idle it has no goroutine.
type searches struct {
	log guard.Logger

	mu      sync.Mutex
	waiting []func()
	workers int
}

func (s *searches) add(search func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting = append(s.waiting, search); s.workers < max(1, runtime.GOMAXPROCS(0)/4) {
		s.workers++
		go s.work()
	}
}

func (s *searches) work() {
	for {
		s.mu.Lock()
		if len(s.waiting) == 0 {
			s.waiting, s.workers = nil, s.workers-1
			s.mu.Unlock()
			return
		}
		search := s.waiting[0]
		s.waiting[0], s.waiting = nil, s.waiting[1:]
		s.mu.Unlock()
		search()
	}
}

// wait returns when a search has run, or ctx has ended. It is then not begun.
func (s *searches) wait(ctx context.Context, search func()) error {
	done := make(chan error, 1)
	s.add(func() {
		if err := ctx.Err(); err != nil {
			done <- err
		} else {
			done <- guard.Run(s.log, "a path search", search)
		}
	})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
