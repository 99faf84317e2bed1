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
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const (
	duellists  = 1000
	returners  = 500
	returnsGap = 20 * time.Millisecond
)

// reconnect has players who are all in a space and in a duel come back on new sockets: one by one, then all at once.
func reconnect(ctx context.Context, lab lab) error {
	field := newField(duellists)
	server, err := lab.startOn(ctx, "reconnect", field)
	if err != nil {
		return err
	}
	defer server.Stop()
	defer field.close()
	if err := stack.Step("Starting 250 duels", func() error { return startDuels(ctx, field, server) }); err != nil {
		return err
	}

	var single, together, inView delays
	if err := stack.Step("Reconnecting", func() error {
		// The old socket still looks alive, as it does when a phone changes network.
		if err := paced(ctx, returners, returnsGap, func(i int) error {
			defer field.walkers[i].Close()
			return comeBack(ctx, field.walkers[i], time.Now(), &single, &delays{})
		}); err != nil {
			return err
		}
		field.close()
		cut := time.Now()
		return paced(ctx, duellists, 0, func(i int) error { return comeBack(ctx, field.walkers[i], cut, &together, &inView) })
	}); err != nil {
		return err
	}
	if slices.ContainsFunc(field.walkers, func(w *walker) bool { return w.Err() != nil }) {
		return errors.New("a bot was disconnected")
	}
	row, done := table(fmt.Sprintf("From a new socket to playing again, among %d duellists", duellists))
	defer done()
	row("50 a second", "%s", &single)
	row("All at once", "%s", &together)
	row("All at once, until the space is in view", "%s", &inView)
	return nil
}

func startDuels(ctx context.Context, field *field, server *stack.Nakama) error {
	if err := field.fill(ctx, clientOf(server)); err != nil {
		return err
	}
	return paced(ctx, duellists, time.Millisecond, func(i int) error {
		w := field.walkers[i]
		seat, err := reserve(ctx, w.Bot, "duel")
		if err == nil {
			err = w.Sit(ctx, seat)
		}
		return errors.Join(err, w.Await(ctx, func(s *bot.State) bool {
			return err != nil || s.Game.Status(seat.GameID).GetPhase() == api.GameStatus_PLAYING
		}))
	})
}

// comeBack is timed until the bot has its hand, and both its matches have answered its joins.
func comeBack(ctx context.Context, w *walker, began time.Time, playing, inView *delays) error {
	b, err := w.Connect(ctx, bot.Options{})
	if err != nil {
		return err
	}
	w.Bot = b
	back, err := b.Reconnect(ctx)
	if err != nil {
		return err
	}
	playing.add(time.Since(began))
	var cards int
	if b.Read(func(s *bot.State) { cards = len(crowd.DuelHand(s)) }); back.Space == nil || cards != 4 {
		return fmt.Errorf("%s came back to %+v, with %d cards", b.Username, back, cards)
	}
	err = b.Await(ctx, func(s *bot.State) bool { return s.Self() != nil && s.Near.Cell != 0 })
	inView.add(time.Since(began))
	return err
}
