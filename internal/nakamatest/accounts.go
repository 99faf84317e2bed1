package nakamatest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// The codes of the notifications that Nakama sends as it closes a socket.
const (
	NoticeSingleSocket = -7
	NoticeBanned       = -8
)

type accounts struct{ s *Server }

func (n accounts) find(ctx context.Context, call string, keys []string, keyOf func(*Account) string) (found []*api.Account, _ error) {
	if len(keys) == 0 {
		return nil, nil
	}
	if err := n.s.transact(ctx, call, strings.Join(keys, " "), func(t *Tables) error {
		for _, id := range slices.Sorted(maps.Keys(t.Users)) {
			if row := t.Users[id]; slices.Contains(keys, keyOf(row)) {
				found = append(found, row.forAPI())
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return found, nil
}

func (a *Account) forAPI() *api.Account {
	account := &api.Account{User: &api.User{Id: a.ID, Username: a.Name}, Wallet: "{}"}
	if a.Wallet != nil {
		wallet, _ := json.Marshal(a.Wallet) // A map of numbers cannot fail.
		account.Wallet = string(wallet)
	}
	if !a.Banned.IsZero() {
		account.DisableTime = &timestamppb.Timestamp{Seconds: a.Banned.Unix()}
	}
	return account
}

func (n accounts) byID(ctx context.Context, call string, userIDs []string) ([]*api.Account, error) {
	userIDs, err := parseIDs(userIDs)
	if err != nil {
		return nil, err
	}
	return n.find(ctx, call, userIDs, func(a *Account) string { return a.ID })
}

func usersOf(accounts []*api.Account, err error) (users []*api.User, _ error) {
	for _, account := range accounts {
		users = append(users, account.User)
	}
	return users, err
}

func (n accounts) UsersGetId(ctx context.Context, userIDs, _ []string) ([]*api.User, error) { //nolint:revive // Nakama's name.
	return usersOf(n.byID(ctx, "UsersGetId", userIDs))
}

func (n accounts) UsersGetUsername(ctx context.Context, names []string) ([]*api.User, error) {
	return usersOf(n.find(ctx, "UsersGetUsername", names, func(a *Account) string { return a.Name }))
}

func (n accounts) AccountsGetId(ctx context.Context, userIDs, _ []string) ([]*api.Account, error) { //nolint:revive // Nakama's name.
	return n.byID(ctx, "AccountsGetId", userIDs)
}

func (n accounts) AccountGetId(ctx context.Context, userID string) (*api.Account, error) { //nolint:revive // Nakama's name.
	found, err := n.byID(ctx, "AccountGetId", []string{userID})
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, errors.New("account not found")
	}
	return found[0], nil
}

// change edits those of some accounts that exist.
func (n accounts) change(ctx context.Context, call string, userIDs []string, edit func(*Tables, *Account) error) error {
	userIDs, err := parseIDs(userIDs)
	if err != nil {
		return err
	}
	return n.s.transact(ctx, call, strings.Join(userIDs, " "), func(t *Tables) (err error) {
		for _, id := range userIDs {
			if account := t.Users[id]; account != nil {
				err = errors.Join(err, edit(t, account))
			}
		}
		return err
	})
}

// AccountUpdateId keeps only the username.
func (n accounts) AccountUpdateId(ctx context.Context, userID, name string, _ map[string]any, _, _, _, _, _ string) error { //nolint:revive // Nakama's name.
	return n.change(ctx, "AccountUpdateId", []string{userID}, func(t *Tables, account *Account) error {
		if name == "" {
			return nil
		}
		for _, other := range t.Users {
			if other.Name == name && other != account {
				return errors.New("username is already in use")
			}
		}
		account.Name = name
		return nil
	})
}

func (n accounts) UsersBanId(ctx context.Context, userIDs []string) error { //nolint:revive // Nakama's name.
	err := n.change(ctx, "UsersBanId", userIDs, func(_ *Tables, account *Account) error {
		account.Banned = time.Now()
		return nil
	})
	if err == nil {
		n.throwOut(userIDs, &api.Notification{Subject: "banned", Code: NoticeBanned, Content: "{}"})
	}
	return err
}

func (n accounts) UsersUnbanId(ctx context.Context, userIDs []string) error { //nolint:revive // Nakama's name.
	err := n.change(ctx, "UsersUnbanId", userIDs, func(_ *Tables, account *Account) error {
		account.Banned = time.Time{}
		return nil
	})
	if err == nil {
		n.s.revoke(userIDs, false)
	}
	return err
}

func (n accounts) AccountDeleteId(ctx context.Context, userID string, _ bool) error { //nolint:revive // Nakama's name.
	err := n.change(ctx, "AccountDeleteId", []string{userID}, func(t *Tables, account *Account) error {
		delete(t.Users, account.ID)
		delete(t.Edges, account.ID)
		for _, edges := range t.Edges {
			delete(edges, account.ID)
		}
		maps.DeleteFunc(t.Objects, func(id ObjectID, _ *api.StorageObject) bool { return id.UserID == account.ID })
		return nil
	})
	if err == nil {
		n.throwOut([]string{userID}, nil)
	}
	return err
}

// throwOut reaches this server's sockets and tokens, and no other's.
func (n accounts) throwOut(userIDs []string, notice *api.Notification) {
	n.s.revoke(userIDs, true)
	for _, userID := range userIDs {
		for _, member := range n.s.tracker.list(socketsOf(userID)) {
			member.socket.disconnect(runtime.PresenceReasonDisconnect, notice)
		}
	}
}

func (n accounts) SessionDisconnect(ctx context.Context, sessionID string, reasons ...runtime.PresenceReason) error {
	sessionID, err := parseID(sessionID)
	if err != nil {
		return err
	}
	return n.s.call(ctx, "SessionDisconnect", sessionID, func() error {
		if socket := n.s.tracker.socket(sessionID); socket != nil {
			socket.disconnect(append(reasons, runtime.PresenceReasonDisconnect)[0], nil)
		}
		return nil
	})
}

func (n accounts) Event(ctx context.Context, event *api.Event) error {
	return n.s.call(ctx, "Event", event.GetName(), func() error {
		n.s.emit(ctx, n.s.hooks.events, event)
		return nil
	})
}
