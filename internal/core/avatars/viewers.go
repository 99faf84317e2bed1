package avatars

import (
	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// viewers is the grid's sink. It turns the grid's viewers into clients.
type viewers struct {
	Output
	grid    *interest.Grid
	byID    map[interest.ViewerID]*avatar
	clients []model.Client
}

func (v *viewers) hearing(hears func(listenerID, speakerID string) bool) func(interest.ViewerID, *api.Event) bool {
	return func(id interest.ViewerID, event *api.Event) bool {
		if event.GetSpeech() == "" {
			return true
		}
		speaker, _ := v.grid.Entity(interest.ID(event.GetEntity()))
		return speaker.UserID == v.byID[id].userID || hears(v.byID[id].userID, speaker.UserID)
	}
}

func (v *viewers) Subscribe(id interest.ViewerID, cell uint32) {
	v.Output.Subscribe(v.byID[id].visit.Client, cell)
}

func (v *viewers) Unsubscribe(id interest.ViewerID, cell uint32) {
	v.Output.Unsubscribe(v.byID[id].visit.Client, cell)
}

func (v *viewers) Send(ids []interest.ViewerID, frame []byte) {
	v.clients = v.clients[:0]
	for _, id := range ids {
		v.clients = append(v.clients, v.byID[id].visit.Client)
	}
	v.Output.Send(v.clients, frame)
}
