package nakamatest_test

import (
	"context"
	"testing"

	"github.com/nakama-plaza/plaza/internal/nakamatest"
	"github.com/nakama-plaza/plaza/internal/nakamatest/contract"
)

// The end-to-end test of the same name runs these checks in the real server.
func TestNakamaKeepsTheContract(t *testing.T) {
	for name := range contract.Checks {
		t.Run(name, func(t *testing.T) {
			onServer(t, nakamatest.Config{}, func(t *testing.T, db *nakamatest.Database, s *nakamatest.Server) {
				checked := &contract.Server{
					Nakama:  s.Nakama,
					AddUser: func(_ context.Context, name string) (string, error) { return db.AddUser(name).ID, nil },
					Dial:    func(id, name string) (contract.Socket, error) { return s.Dial(nakamatest.User{ID: id, Name: name}) },
				}
				must(t, checked.Register(s.Initializer))
				must(t, checked.Run(s.Context(), name))
			})
		})
	}
}
