package rpc

import "context"

// Accounts say who may call, and what has become of a socket.
type Accounts struct {
	Admit   func(ctx context.Context, userID string) error
	Sockets interface {
		Cause(userID, sessionID string) error
		Displaced(userID, previous string) error
		Single() bool
	}
}

func (a Accounts) admit(ctx context.Context, from caller) error {
	if err := a.Sockets.Cause(from.userID, from.sessionID); err != nil {
		return err
	}
	return a.Admit(ctx, from.userID)
}

type socketRequest struct {
	common
	Previous string `json:"previous"`
}

type socketReply struct {
	Socket string `json:"socket,omitempty"`
	Single bool   `json:"single"`
}

func (p players) identifySocket(_ context.Context, from caller, request socketRequest) (any, error) {
	sockets := p.accounts.Sockets
	err := sockets.Cause(from.userID, request.Previous)
	if err == nil && from.sessionID == "" && request.Previous != "" {
		err = sockets.Displaced(from.userID, request.Previous)
	}
	return socketReply{from.sessionID, sockets.Single()}, err
}
