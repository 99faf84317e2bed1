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

// Watch sends a game's frames to a socket. Watching again sends the whole view again.
func (h *Host) Watch(client model.Client, matchID string) error {
	g, err := h.running(matchID)
	if err == nil {
		err = g.checkRemote()
	}
	if err != nil {
		return err
	}
	return g.watchers.add(client)
}

// Unwatch ends a watch, if there is one.
func (h *Host) Unwatch(client model.Client, matchID string) {
	if g, err := h.running(matchID); err == nil {
		g.watchers.remove(client)
	}
}

// watchCounts counts the watches of each socket. Its lock guards the watchers of every game too.
type watchCounts struct {
	mu        sync.Mutex
	bySession map[string]int
}

// watchers are those who watch one game from afar.
type watchers struct {
	counts  *watchCounts
	clients map[model.Client]bool
	// news is what the game has yet to read: true for a watch, which may be a repeated one, and false for its end.
	news   map[model.Client]bool
	closed bool
}

func (w *watchers) list() []model.Client {
	w.counts.mu.Lock()
	defer w.counts.mu.Unlock()
	return slices.Collect(maps.Keys(w.clients))
}

func (w *watchers) add(client model.Client) error {
	w.counts.mu.Lock()
	defer w.counts.mu.Unlock()
	switch {
	case w.closed:
		return ErrNoGame
	case w.clients[client]:
	case w.counts.bySession[client.SessionID] >= maxWatchesPerSocket:
		return api.Full.Errorf("a socket can watch %d games; call plaza_unwatch first", maxWatchesPerSocket)
	case len(w.clients) >= maxWatchersPerGame:
		return api.Full.Errorf("this game has %d watchers", maxWatchersPerGame)
	default:
		w.counts.bySession[client.SessionID]++
	}
	w.clients[client], w.news[client] = true, true
	return nil
}

func (w *watchers) remove(client model.Client) {
	w.counts.mu.Lock()
	defer w.counts.mu.Unlock()
	if w.clients[client] {
		delete(w.clients, client)
		w.news[client] = false
		if w.counts.bySession[client.SessionID]--; w.counts.bySession[client.SessionID] == 0 {
			delete(w.counts.bySession, client.SessionID)
		}
	}
}

func (w *watchers) takeNews() map[model.Client]bool {
	w.counts.mu.Lock()
	defer w.counts.mu.Unlock()
	defer clear(w.news)
	return maps.Clone(w.news)
}

// close ends all watches, and returns the sockets that had them.
func (w *watchers) close() []model.Client {
	w.counts.mu.Lock()
	w.closed = true
	w.counts.mu.Unlock()
	clients := w.list()
	for _, client := range clients {
		w.remove(client)
	}
	return clients
}
