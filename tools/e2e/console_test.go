package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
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

// rpc calls an RPC as the API explorer does. A request that is a string is sent as it stands.
func (c console) rpc(id, userID string, request any) (reply string, _ error) {
	c.t.Helper()
	body, isText := request.(string)
	if !isText {
		encoded, err := json.Marshal(request)
		require.NoError(c.t, err)
		body = string(encoded)
	}
	var answer struct {
		Body  string
		Error string `json:"error_message"`
	}
	c.request(http.MethodPost, "/api/endpoints/rpc/"+id, object{"body": body, "user_id": userID}, &answer)
	if answer.Error != "" {
		return "", errors.New(answer.Error)
	}
	return answer.Body, nil
}

// admin calls an admin RPC, and returns its reply.
func (c console) admin(name string, request any) (reply object) {
	c.t.Helper()
	text, err := c.rpc("plaza_admin_"+name, "", request)
	require.NoError(c.t, err)
	require.NoError(c.t, json.Unmarshal([]byte(text), &reply))
	return reply
}

// dig follows keys and indexes into JSON, and returns what it finds as text.
func dig(value any, path ...any) string {
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			value = value.(object)[key]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return fmt.Sprint(value)
}
