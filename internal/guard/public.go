package guard

import (
	"errors"

	"github.com/nakama-plaza/plaza/api"
)

// ErrInternal is what a client is told of a fault that has been logged.
var ErrInternal = api.Internal.Errorf("the server's log has the cause")

var errSlow = api.Unavailable.Errorf("the server took too long; try again")

// Public returns an error as a client may read it. One that is not meant for clients, such as the database's, is
// logged instead.
func Public(log Logger, err error) *api.Error {
	if public, ok := errors.AsType[*api.Error](err); ok {
		return public
	}
	log.Error("plaza: %v", err)
	return ErrInternal
}
