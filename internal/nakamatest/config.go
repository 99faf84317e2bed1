package nakamatest

import (
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
)

// Config is a server's configuration. All that it leaves out is as Nakama ships.
type Config struct {
	// Name is the node's. Empty means "plaza".
	Name string
	// Env is runtime.env.
	Env map[string]string
	// Grace is shutdown_grace_sec. Zero means 10s, and a negative value none.
	Grace time.Duration
	// SingleSocket is session.single_socket.
	SingleSocket bool
	// Path is the folder of runtime modules. Empty means an empty one.
	Path string
	// LoseLastWords loses what Nakama only mostly delivers: the notification of a ban or of a newer socket, and what is
	// sent in the instant that the process exits.
	LoseLastWords bool
}

// Nakama's stock limits.
const (
	inputQueue      = 128
	callQueue       = 128
	joinQueue       = 128
	signalQueue     = 10
	outgoingQueue   = 64
	eventWorkers    = 8
	maxInboundBytes = 4096
	maxLabelBytes   = 2048
	maxKeyLength    = 128

	matchWait = 10 * time.Second
	pongWait  = 25 * time.Second
	closeWait = 2 * time.Second
)

// configView is a Config as a plugin reads it.
type configView struct {
	runtime.Config
	runtime.SessionConfig
	runtime.SocketConfig
	runtime.RuntimeConfig
	own Config
}

func (c configView) GetName() string                   { return c.own.Name }
func (c configView) GetShutdownGraceSec() int          { return int(c.own.Grace.Seconds()) }
func (c configView) GetSession() runtime.SessionConfig { return c }
func (c configView) GetSocket() runtime.SocketConfig   { return c }
func (c configView) GetRuntime() runtime.RuntimeConfig { return c }
func (c configView) GetSingleSocket() bool             { return c.own.SingleSocket }
func (configView) GetSingleMatch() bool                { return false }
func (configView) GetSingleParty() bool                { return false }
func (configView) GetSingleSession() bool              { return false }
func (configView) GetEncryptionKey() string            { return "test" }
func (configView) GetRefreshEncryptionKey() string     { return "test" }
func (configView) GetServerKey() string                { return "test" }
func (configView) GetHTTPKey() string                  { return "test" }
func (configView) GetAddress() string                  { return "" }
func (configView) GetPort() int                        { return 7350 }
