// Package wiring holds what module hands to the packages below it. Their constructors take these types, so that only
// Plaza can call them and they are no part of its public API.
package wiring

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Hooks are the Nakama calls on which Plaza takes the one slot for a hook.
var Hooks = []string{
	"MatchDataSend", "MatchmakerMatched", "Shutdown", "AddFriends", "DeleteFriends", "BlockFriends",
	"ImportFacebookFriends", "ImportSteamFriends", "LinkFacebook", "LinkSteam",
}

// Server is Nakama during start-up.
type Server struct {
	delivery.Post
	DB          *sql.DB
	Initializer runtime.Initializer
}

// Settings are checked and complete. Each callback may be nil. Of them, only OnResult can panic.
type Settings struct {
	Layout *layout.Layout
	Games  []minigame.Definition

	ConnectGrace, RejoinGrace, AdmissionPeriod time.Duration
	OfflineGrace, FriendRefresh                time.Duration
	TicketTTL                                  time.Duration
	MaxGames                                   int
	World                                      string
	// SkipHooks are from Hooks.
	SkipHooks []string
	// ByteBudget is in bytes a second on the wire.
	ByteBudget int
	InputLimit ratelimit.Limit

	// Tell passes news to a user who is online. It must not wait, and is never nil.
	Tell      func(userID string, news SeatNews)
	Filter    *chat.Filter
	OnResult  func(context.Context, minigame.Record) error
	LoadLook  func(ctx context.Context, userID string) ([]byte, error)
	CheckMove space.MoveCheck
	Hears     func(listenerID, speakerID string) bool
}

// World is what RPCs, hooks and server code can ask of the spaces and games. Errors of type *api.Error are for the
// client to read.
type World interface {
	// Enter reserves a place in a space. An empty name means the first.
	Enter(ctx context.Context, userID, space string) (Entry, error)
	// EnterBeside reserves a place next to another user's avatar.
	EnterBeside(ctx context.Context, userID, friendID string) (Entry, error)
	// PlaceOf reads memory only.
	PlaceOf(userID string) Place
	// PlayAt reserves a seat at a station.
	PlayAt(ctx context.Context, party Party, station string) (Seat, error)
	// PlayIn reserves a seat in a running game.
	PlayIn(ctx context.Context, party Party, matchID string) (Seat, error)
	// Backfill reserves a seat wherever there is one. It returns nil if the party is queued.
	Backfill(ctx context.Context, request Backfill) (*Seat, error)
	// SeatTogether opens a round for parties that have been matched, and returns its match id.
	SeatTogether(ctx context.Context, game string, parties []Party) (string, error)
	// WentOffline ends a user's ticket. It reads and writes memory only.
	WentOffline(userID string)
	// Leave gives up a seat or a ticket, and reports whether there was one.
	Leave(userID string) bool
	Watch(client delivery.Client, matchID string) error
	Unwatch(client delivery.Client, matchID string)
	// Reconnect returns all that a user has to go back to. The session id may be empty.
	Reconnect(ctx context.Context, userID, sessionID string) (Return, error)
	Snapshot(ctx context.Context, matchID string, question Question) (View, error)
	PayOnce(ctx context.Context, key string, updates []*runtime.WalletUpdate) error
	// Shutdown waits for the games to freeze, and stores all that waits.
	Shutdown(ctx context.Context) error
	// Owns reports whether a match is Plaza's.
	Owns(matchID string) bool
	// Space returns nil if there is none of that name.
	Space(name string) space.Space
}

// Entry is a reserved place in a space.
type Entry struct {
	MatchID    string `json:"match_id"`
	Space      string `json:"space"`
	LayoutHash string `json:"layout_hash"`
}

// Seat is a reserved seat in a game, as replies and the presence stream give it.
type Seat struct {
	MatchID string `json:"match_id"`
	GameID  string `json:"game_id"`
	Seat    int    `json:"seat"`
	Team    int    `json:"team"`
}

// Party is those who sit down together, with the one who asks first. ID is empty for someone alone.
type Party struct {
	ID      string
	UserIDs []string
}

// Backfill asks for seats in any round of a game, or in the one that a friend is in.
type Backfill struct {
	Party          Party
	Game, FriendID string
	// Wait queues for the friend's round if it is full.
	Wait bool
}

// SeatNews is a seat or a notice.
type SeatNews struct {
	Seat   *Seat
	Notice api.Notice
	Game   string
}

// Place is where a user is. Joinable means that the game has a seat to give.
type Place struct {
	Space, Game string
	Joinable    bool
}

// Friends is friend presence, and the one source of who is online. User ids are in lower case.
type Friends interface {
	// Start registers the hooks, and runs until ctx ends. Only Hears may be called before it.
	Start(ctx context.Context, world World) error
	// Tell queues news for a user's sockets.
	Tell(userID string, news SeatNews)
	// Look compares a user's sockets with Nakama's record.
	Look(userID string)
	// Socket returns the user's socket with this session id, or their newest if the id is empty.
	Socket(userID, sessionID string) (delivery.Client, error)
	// Hears reads memory only. It is false until the listener's blocks have loaded.
	Hears(listenerID, speakerID string) bool
	// Refresh loads some users' friends again, and waits for that.
	Refresh(ctx context.Context, userIDs ...string) error
	// Reach fails unless the user sees the friend online.
	Reach(ctx context.Context, userID, friendID string) error
	List(ctx context.Context, userID, cursor string) (entries []json.RawMessage, next string, err error)
	// SetStatus changes the parts that are not nil.
	SetStatus(ctx context.Context, userID string, invisible *bool, text *string) (Status, error)
	// Message returns the message's id, which is made up if the one given is empty.
	Message(ctx context.Context, fromID, toID, id, text string) (string, error)
}

// Status is what a player has chosen to show.
type Status struct {
	Invisible bool
	Text      string
}
