package rpc

import (
	"context"
	"time"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/guard"
)

const maxBuildBytes = 128

// buildCheck asks the studio about the build that a request names. The zero value takes any.
type buildCheck struct {
	accept   func(build string) bool
	callback *guard.Callback
}

func newBuildCheck(accept func(string) bool, log guard.Logger) buildCheck {
	return buildCheck{accept, &guard.Callback{Name: "Config.AcceptBuild", Timeout: time.Second, Log: log}}
}

func (b buildCheck) check(ctx context.Context, given verbatim) error {
	if b.accept == nil {
		return nil
	}
	var build label
	if given != "" && build.UnmarshalJSON([]byte(given)) != nil {
		return api.BadRequest.Errorf("build must be a string")
	}
	if len(build) > maxBuildBytes {
		return api.BadRequest.Errorf("build has %d bytes, and the limit is %d", len(build), maxBuildBytes)
	}
	return b.callback.Do(ctx, func(context.Context) error {
		if !b.accept(string(build)) {
			return api.OutdatedClient.Errorf("this server does not take the build %q; update the game", build)
		}
		return nil
	})
}
