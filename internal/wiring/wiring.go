// Package wiring holds what module hands to the packages below it. Their constructors take these types, so that only
// Plaza can call them and they are no part of its public API.
package wiring

import (
	nakama "github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"

	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/chat"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/neighbours"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/userid"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// PrivateLabel is the label of every match in an instance. Any client can read a label, so it says no more.
const PrivateLabel = `{"plaza":"private"}`

// Hooks are the Nakama calls on which Plaza takes the one slot for a hook.
var Hooks = []string{
	"MatchDataSend", "MatchmakerMatched", "ListMatches", "AddFriends", "DeleteFriends", "BlockFriends",
	"ImportFacebookFriends", "ImportSteamFriends", "LinkFacebook", "LinkSteam",
}

// MaxMessageID bounds the bytes of a private message's id.
const MaxMessageID = 64

// Server is Nakama during start-up.
type Server struct {
	delivery.Post
	DB          *sql.DB
	Initializer runtime.Initializer
	Neighbours  neighbours.Neighbours
}

// HookBodies are what Plaza's hooks do, for a studio's own to call.
type HookBodies struct {
	LimitInput    func(context.Context, *rtapi.Envelope) error
	SeatMatched   func(context.Context, []runtime.MatchmakerEntry) (string, error)
	HideInstances func(*nakama.MatchList)
}

// Settings are checked and complete. The studio's own callbacks may be nil, and are guarded where they are called.
type Settings struct {
	Layout *layout.Layout
	Games  []minigame.Definition

	ConnectGrace, RejoinGrace, AdmissionPeriod time.Duration
	OfflineGrace, FriendRefresh                time.Duration
	TicketTTL                                  time.Duration
	MaxGames                                   int
	World                                      string
	Address                                    string
	Capacity                                   int
	Worlds                                     *relay.Worlds
	// SkipHooks are from Hooks.
	SkipHooks []string
	// ByteBudget is in bytes a second on the wire.
	ByteBudget int
	InputLimit ratelimit.Limit

	// Tell passes news to a user who is online. It must not wait, and is never nil.
	Tell        func(userID string, news SeatNews)
	Filter      *chat.Filter
	OnResult    func(context.Context, minigame.Record) error
	AcceptBuild func(build string) bool
	LoadLook    func(ctx context.Context, userID string) ([]byte, error)
	// Spaces are by name.
	Spaces map[string]space.Rules
	// Hears and AwaitFriends are those of Friends.
	Hears        func(listenerID, speakerID string) bool
	AwaitFriends func(ctx context.Context, userID string) error
}

// World is what RPCs, hooks and server code can ask of the spaces and games. Errors of type *api.Error are for the
// client to read, and one of type *worlds.Redirect is its answer.
type World interface {
	Operator
	// Enter reserves a place in a space. An empty name means the first.
	Enter(ctx context.Context, userID string, id space.ID) (Entry, error)
	// EnterBeside reserves a place next to another user's avatar.
	EnterBeside(ctx context.Context, userID, friendID string) (Entry, error)
	// PlaceOf reads memory only. So does TakeMoved, which returns those whose place may have changed since its last call.
	PlaceOf(userID string) Place
	TakeMoved() (userIDs []string)
	// PlayAt reserves a seat at a station.
	PlayAt(ctx context.Context, party Party, station string) (Seat, error)
	// PlayIn reserves a seat in a running game.
	PlayIn(ctx context.Context, party Party, matchID string) (Seat, error)
	// Backfill reserves a seat wherever there is one. It returns nil if the party is queued.
	Backfill(ctx context.Context, request Backfill) (*Seat, error)
	// SeatTogether opens a round for parties that have been matched, and returns its match id.
	SeatTogether(ctx context.Context, game string, parties []Party) (string, error)
	Rematch(ctx context.Context, userID string) (Seat, error)
	StartGame(ctx context.Context, start minigame.Start) (gameID string, err error)
	Invite(ctx context.Context, gameID, userID string) error
	// FriendsChanged has a user who is in an instance checked again. It never waits.
	FriendsChanged(userID string)
	// WentOffline ends a user's ticket. It reads and writes memory only.
	WentOffline(userID string)
	// Leave gives up a seat or a ticket, and reports whether there was one.
	Leave(ctx context.Context, userID string) (bool, error)
	Watch(client delivery.Client, matchID string) error
	Unwatch(client delivery.Client, matchID string)
	// Reconnect returns all that a user has to go back to. The session id may be empty.
	Reconnect(ctx context.Context, userID, sessionID string) (Return, error)
	Snapshot(ctx context.Context, matchID string, question Question) (View, error)
	PayOnce(ctx context.Context, key string, updates []*runtime.WalletUpdate) error
	// Owns reports whether a match is Plaza's.
	Owns(matchID string) bool
	// Space and SpaceOf find a space that is running.
	Space(id space.ID) (space.Space, bool)
	SpaceOf(userID string) (space.Space, bool)
}

// Entry is a reserved place in a space.
type Entry struct {
	MatchID    string `json:"match_id"`
	Space      string `json:"space"`
	Instance   string `json:"instance,omitempty"`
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
	Wait       bool
	Attributes map[string]any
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
	chat.Mutes
	// Start runs until ctx ends. Only Hears may be called before it.
	Start(ctx context.Context, world World, filter *chat.Filter)
	// Tell queues news for a user's sockets.
	Tell(userID string, news SeatNews)
	// Look compares a user's sockets with Nakama's record.
	Look(userID string)
	// Socket returns the user's socket with this session id, or their newest if the id is empty.
	Socket(userID, sessionID string) (delivery.Client, error)
	// Hears reads memory only. It is false until the listener's blocks have loaded.
	Hears(listenerID, speakerID string) bool
	// Circle reads memory only. It returns nil for a user who is not loaded.
	Circle(userID string) *Circle
	// AwaitLoaded waits until a user who is online is loaded.
	AwaitLoaded(ctx context.Context, userID string) error
	// Presence reads memory only.
	Presence(userID string) (presence Presence, online bool)
	Inspect(ctx context.Context, userID string) (Person, error)
	// Explain says whether a user sees another online, and why.
	Explain(ctx context.Context, viewerID, friendID string) (sees bool, why string, err error)
	// Announce sends a text to every player on every world.
	Announce(text string) error
	// Mute takes 0 to lift a mute, and a negative period for good.
	Mute(ctx context.Context, userID string, period time.Duration) error
	// Refresh loads some users' friends again, and waits for that.
	Refresh(ctx context.Context, userIDs ...string) error
	// Reach fails unless the user sees the friend online here. For one on another world, it is a *worlds.Redirect.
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

// Circle is a user's mutual friends, and those whom they block. Nothing changes it.
type Circle struct{ Friends, Blocked userid.Set }

// Presence is all that is known of a user who is online.
type Presence struct {
	Username, World string
	Place
	Status
	Muted bool
}
