package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// sample is the running totals at one moment.
type sample struct {
	at                                         time.Time
	serverCPU, botsCPU                         float64 // seconds
	serverMemory                               uint64
	messagesIn, bytesIn, messagesOut, bytesOut int64
	inView                                     int
	// tick is the highest frame number that a bot holds. Frames are numbered by the space's ticks.
	tick uint32
}

func sampleAfter(ctx context.Context, wait time.Duration, f *field, server *stack.Nakama) (sample, error) {
	select {
	case <-time.After(wait):
		return takeSample(f, server)
	case <-server.Exited():
		return sample{}, server.ExitError()
	case <-ctx.Done():
		return sample{}, ctx.Err()
	}
}

func takeSample(f *field, server *stack.Nakama) (sample, error) {
	nakama, self := &process.Process{Pid: int32(server.PID())}, &process.Process{Pid: int32(os.Getpid())}
	serverTimes, serverErr := nakama.Times()
	ownTimes, ownErr := self.Times()
	memory, memoryErr := nakama.MemoryInfo()
	if err := errors.Join(serverErr, ownErr, memoryErr); err != nil {
		return sample{}, err
	}
	s := sample{at: time.Now(), serverCPU: serverTimes.User + serverTimes.System, botsCPU: ownTimes.User + ownTimes.System, serverMemory: memory.RSS}
	for _, w := range f.walkers {
		if w == nil {
			continue
		}
		s.messagesIn, s.bytesIn = s.messagesIn+w.Traffic.MessagesIn.Load(), s.bytesIn+w.Traffic.BytesIn.Load()
		s.messagesOut, s.bytesOut = s.messagesOut+w.Traffic.MessagesOut.Load(), s.bytesOut+w.Traffic.BytesOut.Load()
		w.Read(func(state *bot.State) {
			s.inView, s.tick = s.inView+len(state.Near.Entities), max(s.tick, state.Near.Number)
		})
	}
	return s, nil
}

func printReport(idle, first, last sample, delays string, v verdict) {
	seconds := last.at.Sub(first.at).Seconds()
	each := func(from, to int64) float64 { return float64(to-from) / seconds / float64(*players) }
	row, done := table(fmt.Sprintf("%d walking bots for %.0f s", *players, seconds))
	defer done()
	row("Players in view", "%.1f", float64(first.inView+last.inView)/2/float64(*players))
	row("Ticks a second", "%.1f", float64(last.tick-first.tick)/seconds)
	row("Server CPU", "%.2f cores (the bots: %.2f)", (last.serverCPU-first.serverCPU)/seconds, (last.botsCPU-first.botsCPU)/seconds)
	row("Server memory", "%d MiB resident (%d MiB with no players)", last.serverMemory>>20, idle.serverMemory>>20)
	row("To each client", "%.1f messages and %.0f bytes a second", each(first.messagesIn, last.messagesIn), each(first.bytesIn, last.bytesIn))
	row("From each client", "%.1f messages and %.0f bytes a second", each(first.messagesOut, last.messagesOut), each(first.bytesOut, last.bytesOut))
	row("From input to seen", "%s", delays)
	row("Still connected", "%d of %d", v.connected, *players)
	row("Views equal to the truth", "%d of %d", v.truthful, *players)
	row("Frames missed", "%d", v.gaps)
	row("Corrections", "%d", v.corrections)
}
