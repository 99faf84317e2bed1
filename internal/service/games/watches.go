package games

import (
	"maps"
	"slices"
	"sync"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/model"
)

const (
	maxWatchesPerSocket = 4
	maxWatchersPerGame  = 2000
)

var errNearbyOnly = api.Forbidden.Errorf("this game can only be watched from nearby")

// watches records who watches which game. Its lock guards every watchList.
type watches struct {
	mu        sync.Mutex
	bySession map[string]int
}

// watchList is the watchers of one game.
type watchList struct {
	clients map[model.Client]bool
	// news is what the game has yet to read: true for a watch, which may be a repeated one, and false for its end.
	news   map[model.Client]bool
	closed bool
}

// Watch sends a game's frames to a socket. Watching again sends the whole view again.
func (h *Host) Watch(client model.Client, matchID string) error {
	g, err := h.running(matchID)
	if err != nil {
		return err
	}
	if err := g.checkRemote(); err != nil {
		return err
	}
	return h.watches.add(&g.watchers, client)
}

// checkRemote returns why the game cannot be seen from afar, or nil.
func (g *game) checkRemote() error {
	switch {
	case g.listed.Private():
		return ErrNoGame
	case g.definition.NoRemoteWatch:
		return errNearbyOnly
	}
	return nil
}

// Unwatch ends a watch, if there is one.
func (h *Host) Unwatch(client model.Client, matchID string) {
	if g, err := h.running(matchID); err == nil {
		h.watches.remove(&g.watchers, client)
	}
}

// DropClosedWatchers ends the watches of sockets that have closed. No match hears of that.
func (h *Host) DropClosedWatchers() {
	for _, g := range h.all() {
		for _, client := range h.watches.list(&g.watchers) {
			if !h.config.Post.Connected(client) {
				h.watches.remove(&g.watchers, client)
			}
		}
	}
}

func (w *watches) list(list *watchList) []model.Client {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(list.clients))
}

func (w *watches) add(list *watchList, client model.Client) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case list.closed:
		return ErrNoGame
	case list.clients[client]:
	case w.bySession[client.SessionID] >= maxWatchesPerSocket:
		return api.Full.Errorf("a socket can watch %d games; call plaza_unwatch first", maxWatchesPerSocket)
	case len(list.clients) >= maxWatchersPerGame:
		return api.Full.Errorf("this game has %d watchers", maxWatchersPerGame)
	default:
		w.bySession[client.SessionID]++
	}
	list.note(client, true)
	return nil
}

func (w *watches) remove(list *watchList, client model.Client) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if list.clients[client] {
		w.release(list, client)
	}
}

func (w *watches) release(list *watchList, client model.Client) {
	list.note(client, false)
	if w.bySession[client.SessionID]--; w.bySession[client.SessionID] == 0 {
		delete(w.bySession, client.SessionID)
	}
}

func (l *watchList) note(client model.Client, watching bool) {
	if l.clients == nil {
		l.clients = map[model.Client]bool{}
	}
	if l.news == nil {
		l.news = map[model.Client]bool{}
	}
	if l.news[client] = watching; watching {
		l.clients[client] = true
	} else {
		delete(l.clients, client)
	}
}

func (w *watches) poll(list *watchList) (news map[model.Client]bool, open bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	news, list.news = list.news, nil
	return news, !list.closed
}

// close ends all watches of a game, and returns the sockets that had them.
func (w *watches) close(list *watchList) []model.Client {
	w.mu.Lock()
	defer w.mu.Unlock()
	clients := slices.Collect(maps.Keys(list.clients))
	for _, client := range clients {
		w.release(list, client)
	}
	list.closed = true
	return clients
}
