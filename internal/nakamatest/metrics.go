package nakamatest

import (
	"fmt"
	"sync"
	"time"
)

// Metrics keeps the sum of each counter, and the last value of each gauge and timer.
type Metrics struct {
	mu     sync.Mutex
	values map[string]float64
}

// Value returns a metric. A timer's is in seconds.
func (m *Metrics) Value(name string, tags map[string]string) float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.values[fmt.Sprint(name, tags)]
}

// MetricsCounterAdd is Nakama's.
func (m *Metrics) MetricsCounterAdd(name string, tags map[string]string, delta int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.values[fmt.Sprint(name, tags)] += float64(max(0, delta))
}

// MetricsGaugeSet is Nakama's.
func (m *Metrics) MetricsGaugeSet(name string, tags map[string]string, value float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.values[fmt.Sprint(name, tags)] = value
}

// MetricsTimerRecord is Nakama's.
func (m *Metrics) MetricsTimerRecord(name string, tags map[string]string, value time.Duration) {
	m.MetricsGaugeSet(name, tags, value.Seconds())
}
