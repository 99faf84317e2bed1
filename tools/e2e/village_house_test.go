package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

func (p player) enterWith(request object) bot.Entry {
	p.t.Helper()
	entry, err := p.EnterWith(bounded(p.t), request)
	require.NoError(p.t, err)
	return entry
}

func named(s *state, name string) *interest.Entity {
	return s.Near.Find(func(e *interest.Entity) bool { return e.Name == name })
}

func keepAHouse(t *testing.T, options stack.Options) {
	server := ownServer(t, options)
	ada, ben := twoFriends(t, server)
	cy := online(t, friendOf(t, ben.Account, server, "cy"))
	adas := object{"space": "house", "instance": strings.ToUpper(ada.UserID)}
	require.NoError(t, ada.Request(bounded(t), http.MethodPut, "/v2/storage", object{"objects": []object{{
		"collection": "village", "key": "furniture", "value": `{"pieces": [{"id": "bed", "model": "bunk", "at": [-4, 0, 3]}]}`,
	}}}, nil))

	t.Log("Ada goes home by the portal, finds her bed, and climbs to it.")
	ada.enter("town")
	ada.walk(vec{X: -1150})
	ada.await("the portal", func(s *state) bool { return len(s.Portals) > 0 && s.Portals[0].GetInstance() == ada.UserID })
	home := ada.enter("house")
	require.Equal(t, ada.UserID, home.Instance)
	ada.await("her bed", func(s *state) bool { return named(s, "bed") != nil && named(s, "bed").Motion.Position.Z == 300 })
	ada.walk(vec{X: 500, Y: -300}, vec{X: 500, Y: 0, Z: 300}, vec{X: 0, Y: 0, Z: 300})

	t.Log("Ben jumps to her. He may look, and only she may move the furniture.")
	ben.awaitFriend(ada.Account, true)
	require.Equal(t, home.MatchID, ben.enterWith(object{"friend_id": ada.UserID}).MatchID)
	ada.await("the doorbell", func(s *state) bool {
		return len(s.Letters) == 2 && string(s.Letters[1].GetData()) == `"`+ben.UserID+`"`
	})
	require.NoError(t, errors.Join(ben.Post(1, object{"id": "bin"}), ada.Post(1, object{"id": "lamp", "model": "lava"})))
	ben.await("the lamp, and a refusal", func(s *state) bool {
		return named(s, "lamp") != nil && len(s.Refusals) == 1 && s.Refusals[0].GetToken() == "forbidden" && s.Refusals[0].GetOp() == api.OpStudio+1
	})

	t.Log("Cy is only Ben's friend. No way leads in, and nothing shows.")
	cy.enter("town")
	requireToken(t, api.Forbidden, cy.call("plaza_enter", adas))
	requireToken(t, api.Forbidden, cy.call("plaza_enter", object{"friend_id": ben.UserID}))
	requireToken(t, api.NoSeat, cy.join(home.MatchID))
	for _, id := range []string{"plaza_watch", "plaza_snapshot", "plaza_play"} {
		requireToken(t, api.NotFound, cy.call(id, object{"match_id": home.MatchID}))
	}
	eventually(t, "the town's match is listed", func() bool { return len(cy.matches()) > 0 })
	require.Equal(t, 2, consoleOf(t, server).status().Matches)
	require.Len(t, cy.matches(), 1)
	require.NotEqual(t, home.MatchID, cy.enter("house").MatchID)
	require.Nil(t, read(cy, func(s *state) *interest.Entity { return named(s, "bed") }))

	t.Log("Ben comes back after a drop, and not by the match id alone. When Ada unfriends him, he is out.")
	ben.Close()
	ben = ben.otherDevice()
	requireToken(t, api.NoSeat, ben.join(home.MatchID))
	require.Equal(t, home, *ben.reconnect().Space)
	change(t, ada.Account, "remove", ben.Account)
	ben.awaitRemoval(home.MatchID, api.Forbidden)
	ada.await("Ben gone", func(s *state) bool { return s.Near.Avatar(ben.UserID) == nil })
	require.Nil(t, ben.reconnect().Space)

	t.Log("A friend who is unfriended while the server is down does not get back in.")
	options.Settings = []string{newWorld()}
	server = ownServer(t, options)
	di := online(t, friendOf(t, login(t, server, ada.Username), server, "di"))
	di.enterWith(adas)
	di.await("the lamp, from storage", func(s *state) bool { return named(s, "lamp") != nil })
	server.Stop()
	server = ownServer(t, options)
	change(t, login(t, server, ada.Username), "block", di.Account)
	require.Contains(t, stored(t, database, "plaza_places", strings.TrimPrefix(options.Settings[0], "PLAZA_WORLD=")), ada.UserID)
	require.Nil(t, connectWith(t, login(t, server, di.Username), bot.Options{}).reconnect().Space)
}

func visitManyHouses(t *testing.T, options stack.Options) {
	const visitors, housesEach = 500, 20
	server := ownServer(t, options)
	rows, err := database.SQL(t.Context(), fmt.Sprintf(
		"INSERT INTO users (id, username) SELECT gen_random_uuid(), 'owner' || n FROM generate_series(1, %d) n RETURNING id", visitors*housesEach))
	require.NoError(t, err)
	owners := strings.Fields(rows)
	var accounts []*bot.Account
	var pairs [][2]string
	for i, owner := range owners {
		if i%housesEach == 0 {
			accounts = append(accounts, newAccount(t, server, "visitor"))
		}
		pairs = append(pairs, [2]string{owner, accounts[i/housesEach].UserID})
	}
	require.NoError(t, database.Befriend(t.Context(), pairs))
	var players []player
	for _, account := range accounts {
		players = append(players, online(t, account))
	}
	console := consoleOf(t, server)
	before := console.status()

	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	defer cancel()
	// With more at once than the machine can carry, the test would measure the queue for a core against Open's time limit.
	var visits errgroup.Group
	visits.SetLimit(50)
	for i, p := range players {
		visits.Go(func() (err error) {
			var entry bot.Entry
			for _, owner := range owners[i*housesEach:][:housesEach] {
				if entry, err = p.EnterWith(ctx, object{"space": "house", "instance": owner}); err != nil {
					return err
				}
			}
			return p.LeaveMatch(ctx, entry.MatchID)
		})
	}
	require.NoError(t, visits.Wait())
	// The slack is for the server's own goroutines, such as those of HTTP connections.
	eventually(t, "all that the houses had is gone", func() bool {
		after := console.status()
		return after.Matches == 0 && after.Presences == before.Presences && after.Goroutines <= before.Goroutines+20
	})
	t.Logf("Before: %+v. After: %+v.", before, console.status())
}
