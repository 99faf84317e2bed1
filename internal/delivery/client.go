package delivery

import (
	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/legible"
	"github.com/nakama-plaza/plaza/internal/model"
)

// ClientOf copies a presence. Every name that Nakama has from a token comes through here.
func ClientOf(p runtime.Presence) model.Client {
	return model.Client{UserID: p.GetUserId(), Username: legible.Name(p.GetUsername()), SessionID: p.GetSessionId(), Node: p.GetNodeId()}
}

// Presences returns clients in the form that Nakama takes.
func Presences(clients []model.Client) []runtime.Presence {
	presences := make([]runtime.Presence, len(clients))
	for i := range clients {
		presences[i] = (*presence)(&clients[i])
	}
	return presences
}

type presence model.Client

func (p *presence) GetUserId() string                 { return p.UserID }    //nolint:revive // Nakama's name.
func (p *presence) GetSessionId() string              { return p.SessionID } //nolint:revive // Nakama's name.
func (p *presence) GetNodeId() string                 { return p.Node }      //nolint:revive // Nakama's name.
func (p *presence) GetUsername() string               { return p.Username }
func (p *presence) GetHidden() bool                   { return true }
func (p *presence) GetPersistence() bool              { return false }
func (p *presence) GetStatus() string                 { return "" }
func (p *presence) GetReason() runtime.PresenceReason { return runtime.PresenceReasonUnknown }
