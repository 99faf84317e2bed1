package api

import "fmt"

// Token is the stable word that starts an error. Sockets lose an error's code, so clients branch on this.
type Token string

// Tokens of refused calls, joins and messages.
const (
	BadRequest     Token = "bad_request"
	Forbidden      Token = "forbidden"
	NotFound       Token = "not_found"
	NoSeat         Token = "no_seat"
	NoSocket       Token = "no_socket"
	Full           Token = "full"
	Closed         Token = "closed"
	TooFar         Token = "too_far"
	AlreadySeated  Token = "already_seated"
	PartyTooLarge  Token = "party_too_large"
	NotPlaying     Token = "not_playing"
	IllegalMove    Token = "illegal_move"
	Muted          Token = "muted"
	Banned         Token = "banned"
	Deleted        Token = "deleted"
	RateLimited    Token = "rate_limited"
	OutdatedClient Token = "outdated_client"
	Draining       Token = "draining"
	Unavailable    Token = "unavailable"
	Internal       Token = "internal"
)

// Further tokens of [Removed] and of an aborted [Result].
const (
	TakenOver     Token = "taken_over"
	Left          Token = "left"
	Kicked        Token = "kicked"
	Idle          Token = "idle"
	Aborted       Token = "aborted"
	Unrestorable  Token = "unrestorable"
	GameOver      Token = "game_over"
	TooFewPlayers Token = "too_few_players"
)

// Error is an error that a client may read.
type Error struct {
	Token   Token
	Message string
}

// Errorf returns an error with this token and a formatted message.
func (t Token) Errorf(format string, args ...any) *Error {
	return &Error{Token: t, Message: fmt.Sprintf(format, args...)}
}

// Error returns "token: message".
func (e *Error) Error() string {
	return string(e.Token) + ": " + e.Message
}
