package rpc

import (
	"cmp"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// gRPC status codes, which Nakama turns into HTTP statuses.
const (
	invalidArgument    = 3
	notFound           = 5
	permissionDenied   = 7
	resourceExhausted  = 8
	failedPrecondition = 9
	internal           = 13
	unavailable        = 14
)

// codes has the tokens whose code is not failedPrecondition.
var codes = map[api.Token]int{
	api.BadRequest: invalidArgument, api.NotFound: notFound, api.Forbidden: permissionDenied,
	api.Full: resourceExhausted, api.RateLimited: resourceExhausted,
	api.Internal: internal, api.Draining: unavailable, api.Unavailable: unavailable,
}

// forClient gives an error its code.
func forClient(post delivery.Post, logger runtime.Logger, err error) error {
	if err == nil {
		return nil
	}
	public := guard.Public(logger, err)
	post.Stats.Refused(public.Token)
	return runtime.NewError(public.Error(), cmp.Or(codes[public.Token], failedPrecondition))
}
