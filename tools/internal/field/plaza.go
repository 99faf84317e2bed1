package field

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
)

const spawnsAcross = 24

// Space returns the field as a space of a layout file, named "field".
func (f *Field) Space() map[string]any {
	var spawns []any
	gap := f.Side / spawnsAcross
	for i := range spawnsAcross * spawnsAcross {
		at := []float64{(float64(i%spawnsAcross) + 0.5) * gap, (float64(i/spawnsAcross) + 0.5) * gap}
		spawns = append(spawns, map[string]any{"at": at, "radius": gap / 2})
	}
	return map[string]any{"name": "field", "spawns": spawns, "bounds": map[string]any{"min": []int{0, 0}, "max": []float64{f.Side, f.Side}}}
}

// WriteLayout writes a layout file of some spaces.
func WriteLayout(path string, spaces ...map[string]any) error {
	text, err := json.Marshal(map[string]any{"version": 1, "spaces": spaces})
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// PlazaLink is a walker's connection to Plaza.
type PlazaLink struct{ *bot.Bot }

// Bot returns the client of a walker who is on Plaza.
func (w *Walker) Bot() *bot.Bot { return w.Link.(PlazaLink).Bot }

// OnPlaza returns what connects walkers to a Plaza that has the field's space. Their names start with a prefix.
func (f *Field) OnPlaza(server bot.Server, prefix string) func(context.Context, int, *Walker) error {
	return func(ctx context.Context, number int, w *Walker) error {
		account, err := server.Login(ctx, fmt.Sprint(prefix, number))
		if err != nil {
			return err
		}
		b, err := account.Connect(ctx, bot.Options{OnFrame: f.observe})
		if err != nil {
			return err
		}
		w.Link, w.UserID = PlazaLink{b}, b.UserID
		if _, err := b.Enter(ctx, "field"); err != nil {
			return err
		}
		if b.Read(func(s *bot.State) { w.Motion = s.Self().Motion }); !w.Observer {
			b.GoDeaf()
		}
		return nil
	}
}

func (f *Field) observe(s *bot.State, frame *api.Frame) {
	var id uint32
	for _, step := range frame.GetMoved() {
		id += step
		if seen := s.Near.Entities[interest.ID(id)]; seen != nil && id != s.Welcome.GetAvatar() {
			f.Seen(seen.UserID, seen.Motion)
		}
	}
}

// Now implements Link.
func (l PlazaLink) Now() (now int64) {
	l.Read(func(s *bot.State) { now = s.ServerTime() })
	return now
}

// Counts implements Link.
func (l PlazaLink) Counts() *bot.Traffic { return &l.Traffic }

// Err implements Link. An honest walker is never corrected, and never misses a frame.
func (l PlazaLink) Err() error {
	err := l.Bot.Err()
	l.Read(func(s *bot.State) {
		if s.Gaps+len(s.Corrections)+len(s.Removed) > 0 {
			err = fmt.Errorf("%s missed %d frames, had %d corrections, and was removed from %v", l.Username, s.Gaps, len(s.Corrections), s.Removed)
		}
	})
	return err
}

// View implements Link.
func (l PlazaLink) View() (map[string]interest.Vec, error) {
	view := map[string]interest.Vec{}
	l.Read(func(s *bot.State) {
		for _, e := range s.Near.Entities {
			if view[e.UserID] = e.Motion.Position; e.Motion.Velocity != (interest.Vec{}) {
				view[e.UserID] = Astray
			}
		}
	})
	return view, nil
}

// Staleness returns how many an observer has in view, and the longest time for which it has missed a turn of theirs.
func (f *Field) Staleness(observer *Walker) (inView int, most time.Duration) {
	// Turns are half a second apart, and the server may shift the time of one a little. One that by chance keeps the
	// velocity is no news, and is not passed on.
	const sameTurn = 250
	seen := map[string]interest.Motion{}
	observer.Bot().Read(func(s *bot.State) {
		for _, e := range s.Near.Entities {
			seen[e.UserID] = e.Motion
		}
	})
	now := time.Now()
	for _, w := range f.Walkers {
		motion, shown := seen[w.UserID]
		if !shown || w == observer {
			continue
		}
		w.mu.Lock()
		if at := slices.IndexFunc(w.reports, func(r report) bool {
			return r.motion.Since > motion.Since+sameTurn && r.motion.Velocity != motion.Velocity
		}); at >= 0 {
			most = max(most, now.Sub(w.reports[at].sentAt))
		}
		w.mu.Unlock()
	}
	return len(seen), most
}
