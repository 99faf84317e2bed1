// Command contract is a plugin that runs the stand-in's contract checks inside the real server. Its RPC "contract" takes
// the name of a check, and fails if that does.
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/nakamatest/contract"
)

// InitModule is called by Nakama.
func InitModule(_ context.Context, _ runtime.Logger, _ *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer) error {
	config, err := initializer.GetConfig()
	if err != nil {
		return err
	}
	server := &contract.Server{
		Nakama: nk,
		AddUser: func(ctx context.Context, name string) (string, error) {
			userID, _, _, err := nk.AuthenticateCustom(ctx, name, name, true)
			return userID, err
		},
		Dial: func(userID, name string) (contract.Socket, error) {
			token, _, err := nk.AuthenticateTokenGenerate(userID, name, 0, nil)
			if err != nil {
				return nil, err
			}
			return dial(fmt.Sprintf("ws://127.0.0.1:%d/ws?format=protobuf&token=%s", config.GetSocket().GetPort(), token))
		},
	}
	return errors.Join(server.Register(initializer),
		initializer.RegisterRpc("contract", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, name string) (string, error) {
			return "", server.Run(ctx, name)
		}))
}

func main() {}
