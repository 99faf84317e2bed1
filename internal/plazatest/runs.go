package plazatest

import (
	"testing"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
)

// Dial connects a user to one run of a server, which may exit meanwhile. Unlike others, such a player may act while the
// server starts again.
func Dial(t testing.TB, run *nakamatest.Server, user nakamatest.User) (*Player, error) {
	socket, err := run.Dial(user)
	if err != nil {
		return nil, err
	}
	return &Player{User: user, Server: &Server{Server: run, t: t}, Socket: socket, told: newTold()}, nil
}

// TryStartOn is [StartOn] for a start that may fail. The server has then exited.
func TryStartOn(t testing.TB, db *nakamatest.Database, options Options) (*Server, error) {
	s := &Server{DB: db, Options: options, t: t}
	return s, s.TryStart()
}
