package bot

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
)

// Return is the reply of plaza_reconnect.
type Return struct {
	Space *Entry
	Game  *struct {
		Seat
		View
	}
	Result *Result
}

// View is the reply of plaza_snapshot.
type View struct {
	Snapshot, Events []byte
	Cursor           string
}

// Result is a result as plaza_reconnect gives it.
type Result struct {
	GameID                string `json:"game_id"`
	Game, Status, Aborted string
	Standings             []struct {
		UserID  string `json:"user_id"`
		Outcome string
	}
}

// Reconnect calls plaza_reconnect and joins what it returns. It waits until both matches have answered.
func (b *Bot) Reconnect(ctx context.Context) (back Return, err error) {
	if err := b.RPC(ctx, "plaza_reconnect", nil, &back); err != nil {
		return back, err
	}
	if game := back.Game; game != nil {
		if err := b.resume(ctx, game.Seat, game.View); err != nil {
			return back, err
		}
	}
	if space := back.Space; space != nil {
		return back, b.joinSpace(ctx, space.MatchID)
	}
	return back, nil
}

func (b *Bot) resume(ctx context.Context, seat Seat, view View) error {
	b.switchGame(seat.MatchID)
	for {
		page := &api.Snapshot{}
		if err := proto.Unmarshal(view.Snapshot, page); err != nil {
			return err
		}
		if b.Read(func(s *State) { s.addPage(page) }); view.Cursor == "" {
			break
		}
		request := map[string]string{"match_id": seat.MatchID, "cursor": view.Cursor}
		view = View{}
		if err := b.RPC(ctx, "plaza_snapshot", request, &view); err != nil {
			return err
		}
	}
	if _, err := b.JoinMatch(ctx, seat.MatchID); err != nil {
		return err
	}
	return b.Await(ctx, func(s *State) bool { return s.GameUpdates > 0 || s.Removed[seat.MatchID] != nil })
}

func (b *Bot) switchGame(matchID string) {
	b.Read(func(s *State) {
		delete(s.Removed, s.gameMatch)
		s.GameCorrections = nil
		s.gameMatch, s.Game, s.Snapshot, s.GameEvents, s.GameUpdates, s.LastInput, b.lastInput = matchID, Scene{}, nil, nil, 0, 0, 0
	})
}

// addPage sets the snapshot once its last page has come.
func (s *State) addPage(page *api.Snapshot) {
	if page.GetOffset() == 0 {
		s.partial = page
	} else if view := s.partial.GetView(); view != nil {
		view.Data = append(view.Data, page.GetView().GetData()...)
	}
	if len(s.partial.GetView().GetData()) == int(page.GetSize()) {
		s.Snapshot, s.LastInput = s.partial, page.GetLastInput()
	}
}
