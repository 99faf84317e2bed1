package matches

import (
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/internal/model"
)

// kicks has the sockets that a match has removed, and that Nakama may still list in it. It would answer their next join
// with success, and do nothing. Only await may be called off the match's goroutine.
type kicks struct{ bySession sync.Map }

type kick struct {
	client model.Client
	until  time.Duration
	done   chan struct{}
}

func (k *kicks) add(now time.Duration, client model.Client) {
	k.bySession.Store(client.SessionID, &kick{client, now + leaveWait, make(chan struct{})})
}

// settle is for a socket that Nakama no longer lists.
func (k *kicks) settle(sessionID string) {
	if found, open := k.bySession.LoadAndDelete(sessionID); open {
		close(found.(*kick).done)
	}
}

// missed returns the sockets to kick again. A kick does nothing to one that Nakama has admitted, and has yet to track.
func (k *kicks) missed(now time.Duration) (clients []model.Client) {
	k.bySession.Range(func(_, value any) bool {
		if open := value.(*kick); now < open.until {
			clients = append(clients, open.client)
		} else {
			k.settle(open.client.SessionID)
		}
		return true
	})
	return clients
}

// await returns once a socket can join again.
func (k *kicks) await(sessionID string) {
	if found, open := k.bySession.Load(sessionID); open {
		select {
		case <-found.(*kick).done:
		case <-time.After(leaveWait):
		}
	}
}
