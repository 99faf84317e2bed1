package nakamatest

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
)

// Log is a runtime.Logger that keeps its lines. The zero value is ready.
type Log struct {
	mu     sync.Mutex
	lines  []string
	closed bool

	// A logger with fields writes to the one that it came from.
	parent *Log
	fields map[string]any
}

// Lines returns the lines that hold some text. Each has the time, the level in capitals, and the message.
func (l *Log) Lines(holding string) (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.lines {
		if strings.Contains(line, holding) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Debug logs a line.
func (l *Log) Debug(format string, v ...any) { l.add("DEBUG " + fmt.Sprintf(format, v...)) }

// Info logs a line.
func (l *Log) Info(format string, v ...any) { l.add("INFO " + fmt.Sprintf(format, v...)) }

// Warn logs a line.
func (l *Log) Warn(format string, v ...any) { l.add("WARN " + fmt.Sprintf(format, v...)) }

// Error logs a line.
func (l *Log) Error(format string, v ...any) { l.add("ERROR " + fmt.Sprintf(format, v...)) }

// WithField returns a logger that adds a field to each line.
func (l *Log) WithField(key string, v any) runtime.Logger {
	return l.WithFields(map[string]any{key: v})
}

// WithFields returns a logger that adds fields to each line.
func (l *Log) WithFields(fields map[string]any) runtime.Logger {
	child := &Log{parent: l, fields: map[string]any{}}
	if l.parent != nil {
		child.parent = l.parent
	}
	maps.Copy(child.fields, l.fields)
	maps.Copy(child.fields, fields)
	return child
}

// Fields returns what this logger adds to each line.
func (l *Log) Fields() map[string]any { return l.fields }

func (l *Log) add(line string) {
	if l.parent != nil {
		l.parent.add(fmt.Sprint(line, " ", l.fields))
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.lines = append(l.lines, time.Now().UTC().Format("15:04:05.000 ")+line)
	}
}

// close silences the goroutines that are still winding down, which a real exit would have ended.
func (l *Log) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
}
