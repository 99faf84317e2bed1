package contract

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
)

func rpcsAndHooks(c *Check) {
	m := c.match()
	ann := c.member(m)
	userID, err := ann.RPC(strings.ToUpper(contextRPC), runtime.RUNTIME_CTX_USER_ID)
	c.ok("an RPC's id in capitals", err)
	c.equal("the caller", userID, ann.id)
	_, err = ann.RPC(contextRPC, "nothing")
	c.equal("an error, which loses its code", err, runtime.NewError("no such key", int(rtapi.Error_RUNTIME_FUNCTION_EXCEPTION)))
	_, err = ann.RPC("contract_none", "")
	c.equal("an unknown RPC", err, runtime.NewError("RPC function not found", int(rtapi.Error_RUNTIME_FUNCTION_NOT_FOUND)))

	ann.SendMatchData(m.id, opRefused, []byte("first"))
	ann.SendMatchData(m.id, 1, []byte("second"))
	c.awaitLine(&m.record, "input", ann.sessionID, "second")
	c.equal("the inputs that passed the hook", len(m.seen("input")), 1)
	c.equal("what the sender was told", c.texts(ann), []string{"refused by the hook"})

	ann.SendMatchData(m.id, 1, make([]byte, 5000))
	c.await("too large a message to close the socket", ann.Closed)
}

func sessions(c *Check) {
	label, ann := rand.Text(), c.user()
	closer, thrown := c.connect(ann), c.connect(ann)
	c.equal("a user's sockets", c.sessionsOn(0, ann.id, "", true, true), slices.Sorted(slices.Values([]string{closer.sessionID, thrown.sessionID})))
	c.equal("those that are not hidden", c.sessionsOn(0, ann.id, "", false, true), []string(nil))
	c.join(label, closer, true)

	closer.Close()
	c.ok("disconnecting", c.nk.SessionDisconnect(c.ctx, thrown.sessionID))
	c.await("the socket to close", thrown.Closed)
	for _, socket := range []client{closer, thrown} {
		c.awaitLine(&c.server.events, "session_start", ann.id, socket.sessionID)
		c.awaitLine(&c.server.events, "session_end", ann.id, socket.sessionID)
	}
	c.equal("the sockets after their end", c.sessionsOn(0, ann.id, "", true, true), []string(nil))
	c.equal("a stream after its member's end", c.sessionsOn(mode, "", label, true, true), []string(nil))
	_, err := c.nk.StreamUserJoin(mode, "", "", label, ann.id, closer.sessionID, true, false, "")
	c.refused("joining a stream with a closed socket", err)
	c.ok("disconnecting a closed socket", c.nk.SessionDisconnect(c.ctx, closer.sessionID))
}

func renamesAndBans(c *Check) {
	ann, ben, name := c.connect(c.user()), c.user(), rand.Text()
	c.refused("taking another's name", c.nk.AccountUpdateId(c.ctx, ann.id, ben.name, nil, "", "", "", "", ""))
	c.ok("renaming", c.nk.AccountUpdateId(c.ctx, ann.id, name, nil, "", "", "", "", ""))
	users, err := c.nk.UsersGetUsername(c.ctx, []string{ann.name, name})
	c.ok("getting users by name", err)
	c.equal("how many have the old name or the new", len(users), 1)
	c.equal("who has the new", line(users[0].GetId(), users[0].GetUsername()), line(ann.id, name))
	onSocket, err := ann.RPC(contextRPC, runtime.RUNTIME_CTX_USERNAME)
	c.ok("asking for the name", err)
	c.equal("the name on a socket from before", onSocket, ann.name)
	_, err = c.nk.UsersGetId(c.ctx, []string{"not an id"}, nil)
	c.refused("a bad user id", err)

	banned := func() bool {
		accounts, err := c.nk.AccountsGetId(c.ctx, []string{ann.id}, nil)
		c.ok("getting an account", err)
		c.equal("the accounts", len(accounts), 1)
		return accounts[0].GetDisableTime().GetSeconds() != 0
	}
	c.ok("banning", c.nk.UsersBanId(c.ctx, []string{ann.id}))
	c.await("a ban to close the socket", ann.Closed)
	c.equal("whether the account is disabled", banned(), true)
	c.ok("lifting the ban", c.nk.UsersUnbanId(c.ctx, []string{ann.id}))
	c.equal("whether it still is", banned(), false)
}

func deletingAnAccount(c *Check) {
	ann, objects := c.connect(c.user()), c.collection()
	own := objects.object("a", 1, "")
	own.UserID = ann.id
	c.ok("writing", objects.write(own, objects.object("b", 2, "")))
	c.ok("deleting", c.nk.AccountDeleteId(c.ctx, ann.id, false))
	c.await("the socket to close", ann.Closed)
	users, err := c.nk.UsersGetId(c.ctx, []string{ann.id}, nil)
	c.ok("getting a deleted user", err)
	c.equal("the users found", len(users), 0)
	c.equal("the objects that are left", objects.contents(), map[string]int{"b": 2})
	c.refused("writing for a deleted user", objects.write(own))
	_, paid, err := c.nk.MultiUpdate(c.ctx, nil, nil, nil, []*runtime.WalletUpdate{coins(ann.id, 1)}, false)
	c.ok("paying a deleted user", err)
	c.equal("the wallets paid", len(paid), 0)
}
