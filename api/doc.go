// Package api is Plaza's wire protocol: protobuf messages, op codes, stream modes and error tokens.
//
// The messages are generated from plaza/v1/*.proto by "make generate". Fields, op codes and tokens are only ever
// added, so a client must skip those that it does not know. docs/protocol.md describes the conversations.
package api

// Protocol is the version of the protocol, as "major.minor". A request that names another major is refused.
const Protocol = "1.0"

// MaxMessageBytes is the size on a JSON socket that no message from Plaza exceeds.
const MaxMessageBytes = 16 << 10

// Stream modes. The data on all but the first is the base64 of a [Frame].
const (
	StreamPresence uint8 = 110 // JSON for one user: friends, private messages, seats and notices.
	StreamCell     uint8 = 111 // What is near the player's avatar.
	StreamGame     uint8 = 112 // One watched game. The stream's subject and label are the two halves of its match id.
)

// Entity kinds that are Plaza's own.
const (
	KindPlayer = "player" // An avatar.
	KindGame   = "game"   // A round of a game: it carries the status, the public view and the public events.
)
