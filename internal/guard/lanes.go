package guard

import "sync"

// Lanes runs work in order for each key, and side by side for different keys. A key with no work has no goroutine.
// The zero value is ready.
type Lanes struct {
	running sync.WaitGroup
	mu      sync.Mutex
	waiting map[string][]func()
}

// Add queues work, unless as much as limit waits already. It never waits. The work must not panic.
func (l *Lanes) Add(key string, limit int, work func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	queue, running := l.waiting[key]
	if len(queue) >= limit {
		return false
	}
	if l.waiting == nil {
		l.waiting = map[string][]func(){}
	}
	if l.waiting[key] = append(queue, work); !running {
		l.running.Go(func() {
			for work := l.next(key); work != nil; work = l.next(key) {
				work()
			}
		})
	}
	return true
}

// Wait returns when no key has work. Nothing may be added meanwhile.
func (l *Lanes) Wait() { l.running.Wait() }

// Busy reports whether a key has work under way.
func (l *Lanes) Busy(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, running := l.waiting[key]
	return running
}

func (l *Lanes) next(key string) func() {
	l.mu.Lock()
	defer l.mu.Unlock()
	queue := l.waiting[key]
	if len(queue) == 0 {
		delete(l.waiting, key)
		return nil
	}
	l.waiting[key] = queue[1:]
	return queue[0]
}
