package model

// Return is the reply of plaza_reconnect. Each part may be nil.
type Return struct {
	Space  *Entry      `json:"space,omitempty"`
	Game   *GameReturn `json:"game,omitempty"`
	Result *Result     `json:"result,omitempty"`
	Ticket *Ticket     `json:"ticket,omitempty"`
	// ResultUnknown means that the database could not be asked for a result from an earlier run or another world.
	ResultUnknown bool `json:"result_unknown,omitempty"`
}

// Ticket is a place in the queue for a game.
type Ticket struct {
	Game string `json:"game"`
}

// GameReturn is a seat with its snapshot.
type GameReturn struct {
	Seat
	View
}

// Question asks for a user's view of a game, or for the events after Since in Epoch, or for the rest of either.
type Question struct {
	UserID, SessionID string
	Epoch             uint32
	Since             *uint64
	Cursor            string
}

// View has the protobuf of an api.Snapshot, or of an api.GameUpdate with events.
type View struct {
	Snapshot []byte `json:"snapshot,omitempty"`
	Events   []byte `json:"events,omitempty"`
	Cursor   string `json:"cursor,omitempty"`
}

// Result is a game's result, in replies and in storage. So its keys are only ever added.
type Result struct {
	GameID  string `json:"game_id"`
	Game    string `json:"game"`
	Station string `json:"station,omitempty"`
	// Status is "pending" or "final", and is not stored.
	Status string `json:"status,omitempty"`
	// EndedAt is in Unix seconds.
	EndedAt   int64      `json:"ended_at"`
	Aborted   string     `json:"aborted,omitempty"`
	Data      []byte     `json:"data,omitempty"`
	Standings []Standing `json:"standings"`
}

// Standing is how one player did.
type Standing struct {
	UserID  string `json:"user_id,omitempty"`
	Bot     bool   `json:"bot,omitempty"`
	Seat    uint32 `json:"seat"`
	Team    uint32 `json:"team"`
	Rank    uint32 `json:"rank"`
	Score   int64  `json:"score"`
	Outcome string `json:"outcome,omitempty"`
}
