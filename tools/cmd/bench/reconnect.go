package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/crowd"
	"github.com/nakama-plaza/plaza/tools/internal/field"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const (
	duellists  = 1000
	returners  = 500
	returnsGap = 20 * time.Millisecond
)

// reconnect has players who are all in a space and in a duel come back on new sockets: one by one, then all at once.
func reconnect(ctx context.Context, lab lab) error {
	f := field.New(duellists)
	server, err := lab.startOn(ctx, "reconnect", f)
	if err != nil {
		return err
	}
	defer server.Stop()
	defer f.Close()
	if err := stack.Step("Starting 250 duels", func() error { return startDuels(ctx, f, server) }); err != nil {
		return err
	}

	var single, together, inView field.Delays
	if err := stack.Step("Reconnecting", func() error {
		// The old socket still looks alive, as it does when a phone changes network.
		if err := paced(ctx, returners, returnsGap, func(i int) error {
			defer f.Walkers[i].Close()
			return comeBack(ctx, f.Walkers[i], time.Now(), &single, &field.Delays{})
		}); err != nil {
			return err
		}
		f.Close()
		cut := time.Now()
		return paced(ctx, duellists, 0, func(i int) error { return comeBack(ctx, f.Walkers[i], cut, &together, &inView) })
	}); err != nil {
		return err
	}
	if slices.ContainsFunc(f.Walkers, func(w *field.Walker) bool { return w.Bot().Err() != nil }) {
		return errors.New("a bot was disconnected")
	}
	row, done := table(fmt.Sprintf("From a new socket to playing again, among %d duellists", duellists))
	defer done()
	row("50 a second", "%s", &single)
	row("All at once", "%s", &together)
	row("All at once, until the space is in view", "%s", &inView)
	return nil
}

func startDuels(ctx context.Context, f *field.Field, server *stack.Nakama) error {
	if err := f.Fill(ctx, func(ctx context.Context, number int, w *field.Walker) error {
		w.Observer = true // A duellist must hear its game.
		return f.OnPlaza(clientOf(server), "walker")(ctx, number, w)
	}); err != nil {
		return err
	}
	return paced(ctx, duellists, time.Millisecond, func(i int) error {
		w := f.Walkers[i].Bot()
		seat, err := reserve(ctx, w, "duel")
		if err == nil {
			err = w.Sit(ctx, seat)
		}
		return errors.Join(err, w.Await(ctx, func(s *bot.State) bool {
			return err != nil || s.Game.Status(seat.GameID).GetPhase() == api.GameStatus_PLAYING
		}))
	})
}

// comeBack is timed until the bot has its hand, and both its matches have answered its joins.
func comeBack(ctx context.Context, w *field.Walker, began time.Time, playing, inView *field.Delays) error {
	b, err := w.Bot().Connect(ctx, bot.Options{})
	if err != nil {
		return err
	}
	w.Link = field.PlazaLink{Bot: b}
	back, err := b.Reconnect(ctx)
	if err != nil {
		return err
	}
	playing.Add(time.Since(began))
	var cards int
	if b.Read(func(s *bot.State) { cards = len(crowd.DuelHand(s)) }); back.Space == nil || cards != 4 {
		return fmt.Errorf("%s came back to %+v, with %d cards", b.Username, back, cards)
	}
	err = b.Await(ctx, func(s *bot.State) bool { return s.Self() != nil && s.Near.Cell != 0 })
	inView.Add(time.Since(began))
	return err
}
