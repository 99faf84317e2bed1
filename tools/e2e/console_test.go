package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// console is a Nakama console that has been logged in to.
type console struct {
	t             *testing.T
	server        bot.Server
	authorization string
}

func consoleOf(t *testing.T, server *stack.Nakama) console {
	c := console{t: t, server: bot.Server{Address: server.ConsoleAddress}}
	var session struct{ Token string }
	c.request(http.MethodPost, "/authenticate", object{"username": "admin", "password": "password"}, &session)
	c.authorization = "Bearer " + session.Token
	return c
}

func (c console) request(method, path string, body, reply any) {
	c.t.Helper()
	require.NoError(c.t, c.server.Request(bounded(c.t), method, "/v2/console"+path, c.authorization, body, reply))
}

type nodeStatus struct {
	Presences  int `json:"presence_count"`
	Matches    int `json:"match_count"`
	Goroutines int `json:"goroutine_count"`
}

func (c console) status() nodeStatus {
	var reply struct{ Nodes []nodeStatus }
	c.request(http.MethodGet, "/status", nil, &reply)
	return reply.Nodes[0]
}
