package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// TestWhatOneWorldDoesToAnAccountHoldsOnAnother has a database of its own, since it prunes.
func TestWhatOneWorldDoesToAnAccountHoldsOnAnother(t *testing.T) {
	t.Parallel()
	db, stop, err := stack.StartScratchPostgres(t.Context())
	require.NoError(t, err)
	t.Cleanup(stop)
	const password = "a/b@c%d?e"
	broker, err := checkout.StartNATS(t.Context(), t.TempDir(), "--user", "plaza", "--pass", password)
	require.NoError(t, err)
	t.Cleanup(func() { broker.Stop() })
	start := func(settings ...string) *stack.Nakama {
		return ownServerOn(t, db, studioOptions("", append(settings,
			"PLAZA_NATS_URL="+broker.Address, "PLAZA_NATS_USER=plaza", "PLAZA_NATS_PASSWORD="+password, "PLAZA_REJOIN_GRACE=600")...))
	}
	here := start()
	there := start("PLAZA_SWEEP_INTERVAL=1s", "PLAZA_KEEP_STATUSES=24h", "PLAZA_KEEP_RESULTS=24h")
	sql := func(format string, args ...any) string {
		reply, err := db.SQL(t.Context(), fmt.Sprintf(format, args...))
		require.NoError(t, err)
		return strings.TrimSpace(reply)
	}
	awaitRows := func(what, where string, want int) {
		eventually(t, what, func() bool { return sql("SELECT count(*) FROM storage WHERE %s", where) == fmt.Sprint(want) })
	}
	holding := func(p player) string { return "key || value::text LIKE '%" + p.UserID + "%'" }

	m, cy, dee := startDuel(t, here), enter(t, here, "cy", "lobby"), connect(t, here, "dee")
	ada, ben := m.players[0], m.players[1]
	eventually(t, "both worlds", func() bool { return len(listWorlds(t, ben.Account)) == 2 })
	require.NotContains(t, here.Log(), password)
	for _, p := range []player{ada, ben, dee} {
		p.mustCall("plaza_status", object{"text": "mine"})
	}

	elsewhere := consoleOf(t, there)
	elsewhere.request(http.MethodPost, "/account/"+cy.UserID+"/ban", object{}, nil)
	elsewhere.request(http.MethodDelete, "/account/"+ada.UserID, nil, nil)
	overHTTP := func(p player, request any) error {
		return p.Request(bounded(t), http.MethodPost, "/v2/rpc/plaza_socket?unwrap", request, nil)
	}
	ben.await("a result", func(s *state) bool { return s.Game.Status(m.seat.GameID).GetResult() != nil })
	eventually(t, "the ban", func() bool { return overHTTP(cy, nil) != nil })
	requireToken(t, api.Banned, overHTTP(cy, nil))
	requireToken(t, api.Deleted, overHTTP(ada, nil))
	elsewhere.request(http.MethodPost, "/account/"+cy.UserID+"/unban", object{}, nil)
	// A call waits only a second to learn that a ban is lifted. The stand-in's test has the first call succeed.
	eventually(t, "the end of the ban", func() bool { return overHTTP(cy, nil) == nil })
	awaitRows("Ben's stored result", "collection = 'plaza_results' AND "+holding(ben), 1)
	awaitRows("Ada's erasure", holding(ada), 0)

	var socket struct{ Socket string }
	require.NoError(t, dee.RPC(bounded(t), "plaza_socket", nil, &socket))
	consoleOf(t, here).admin("kick", object{"user_id": dee.UserID, "disconnect": true})
	requireToken(t, api.Kicked, overHTTP(dee, object{"previous": socket.Socket}))

	// More than a page of accounts that are long gone, and Ben in a result that was stored before he goes too.
	sql(`INSERT INTO storage (collection, key, user_id, value, version, read, write)
		SELECT 'plaza_last_seen', gen_random_uuid()::text, '00000000-0000-0000-0000-000000000000', '{"version": 1, "at": 1}', 'v', 0, 0
		FROM generate_series(1, 1001)`)
	sql("UPDATE storage SET update_time = now() - interval '2 days' WHERE collection = 'plaza_status' AND key = '%s'", dee.UserID)
	elsewhere.request(http.MethodDelete, "/account/"+ben.UserID, nil, nil)
	awaitRows("the sweep", `value->>'at' = '1'`, 0)
	awaitRows("Ben's erasure", holding(ben), 0)
	awaitRows("the pruning", "collection = 'plaza_status'", 0)
	awaitRows("the result, with nobody's id", "collection = 'plaza_results'", 1)
}
