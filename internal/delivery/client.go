package delivery

import "github.com/heroiclabs/nakama-common/runtime"

// Client is one socket of one user. Unlike Nakama's own presences, it does not format its ids anew on each call.
type Client struct {
	UserID, Username, SessionID, Node string
}

// ClientOf copies a presence.
func ClientOf(p runtime.Presence) Client {
	return Client{UserID: p.GetUserId(), Username: p.GetUsername(), SessionID: p.GetSessionId(), Node: p.GetNodeId()}
}

// Presences returns clients in the form that Nakama takes.
func Presences(clients []Client) []runtime.Presence {
	presences := make([]runtime.Presence, len(clients))
	for i := range clients {
		presences[i] = (*presence)(&clients[i])
	}
	return presences
}

type presence Client

func (p *presence) GetUserId() string                 { return p.UserID }    //nolint:revive // Nakama's name.
func (p *presence) GetSessionId() string              { return p.SessionID } //nolint:revive // Nakama's name.
func (p *presence) GetNodeId() string                 { return p.Node }      //nolint:revive // Nakama's name.
func (p *presence) GetUsername() string               { return p.Username }
func (p *presence) GetHidden() bool                   { return true }
func (p *presence) GetPersistence() bool              { return false }
func (p *presence) GetStatus() string                 { return "" }
func (p *presence) GetReason() runtime.PresenceReason { return runtime.PresenceReasonUnknown }
