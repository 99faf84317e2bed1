package seating

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/internal/clock"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/guard"
)

const rankTimeout = time.Second

// placeRanked takes one ticket at a time, so that each is offered the rounds that those before it have opened.
func (l *Loop) placeRanked(ctx context.Context, game string, rank seats.Rank, callback *guard.Callback) {
	directory := l.config.Directory
	for _, choice := range directory.Choices(clock.Now(), game) {
		ticket, offers := directory.Offers(clock.Now(), choice)
		gameIDs, err := guard.Call(ctx, callback, func(context.Context) ([]string, error) { return seats.Order(rank, ticket, offers), nil })
		if err != nil {
			directory.Fail(choice)
		} else {
			directory.Place(clock.Now(), choice, gameIDs)
		}
		l.Wake()
	}
}
