package bot

import "context"

// Bot is one connected client.
type Bot struct {
	*Account
	*socket
}

// Connect opens a socket.
func (a *Account) Connect(ctx context.Context) (*Bot, error) {
	s, err := dial(ctx, a)
	if err != nil {
		return nil, err
	}
	go s.read(func(*envelope) {})
	return &Bot{Account: a, socket: s}, nil
}
