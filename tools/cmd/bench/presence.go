package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/field"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

const (
	stormPlayers = 1000
	friendsEach  = 100
	stormLength  = 10 * time.Second
	// latecomers log in after the storm, one every latecomerGap. Each has latecomerFriends of its players as friends.
	latecomers       = 200
	latecomerFriends = 5
	latecomerGap     = 50 * time.Millisecond
	// drain is for what is still on its way when the last has logged in.
	drain = 2 * time.Second
)

// storm is one run of everyone logging in.
type storm struct {
	// friends has the numbers of each player's friends.
	friends  [][]int
	bots     []*bot.Bot
	openedAt sync.Map // user id to time.Time
	delays   field.Delays
}

// presence logs in players who have many friends, first with Plaza and then with Nakama's own status follows.
func presence(ctx context.Context, lab lab) error {
	// Friends are neighbours on a ring, which is shuffled so that they do not log in together.
	ring, friends := rand.New(rand.NewPCG(1, 2)).Perm(stormPlayers), make([][]int, stormPlayers)
	for at, player := range ring {
		for step := 1; step <= friendsEach/2; step++ {
			friend := ring[(at+step)%stormPlayers]
			friends[player], friends[friend] = append(friends[player], friend), append(friends[friend], player)
		}
	}
	var ours plazaFigures
	var theirs tally
	if err := errors.Join(
		stack.Step("Logging in with Plaza's presence", func() error { return ours.measure(ctx, lab, &storm{friends: friends}) }),
		stack.Step("Logging in with Nakama's status follows", func() (err error) {
			theirs, err = followStorm(ctx, lab, &storm{friends: friends})
			return err
		}),
	); err != nil {
		return err
	}
	row, done := table(fmt.Sprintf("%d players of %d friends log in within %v", stormPlayers, friendsEach, stormLength))
	defer done()
	row("Messages to each client", "%.1f (Nakama's follows: %.1f; ratio %.2f)", ours.messages, theirs.messages, ours.messages/theirs.messages)
	row("Bytes to each client", "%.0f (Nakama's follows: %.0f)", ours.bytes, theirs.bytes)
	row("Database statements a login", "%.2f", ours.statements)
	row("Still connected", "%d of %d (Nakama's follows: %d)", ours.connected, stormPlayers, theirs.connected)
	row("Socket open to a friend's notice, meanwhile", "%s", ours.duringStorm)
	row("Socket open to a friend's notice, afterwards", "%s", ours.afterStorm)
	if ours.connected != stormPlayers {
		return errors.New("a bot was disconnected")
	}
	return nil
}

// tally is per client, but for connected.
type tally struct {
	messages, bytes float64
	connected       int
}

type plazaFigures struct {
	tally
	statements              float64
	duringStorm, afterStorm string
}

func (f *plazaFigures) measure(ctx context.Context, lab lab, s *storm) error {
	server, err := lab.start(ctx, "presence", stack.Options{})
	if err != nil {
		return err
	}
	defer server.Stop()
	defer func() { closeAll(s.bots) }()
	accounts, err := loginAll(ctx, server, "friend", stormPlayers+latecomers)
	if err != nil {
		return err
	}
	var pairs [][2]string
	for player, friends := range s.friends {
		pairs = append(pairs, [2]string{accounts[player].UserID, accounts[stormPlayers+player/latecomerFriends].UserID})
		for _, friend := range friends {
			if friend < player {
				pairs = append(pairs, [2]string{accounts[player].UserID, accounts[friend].UserID})
			}
		}
	}
	if err := lab.db.Befriend(ctx, pairs); err != nil {
		return err
	}
	if _, err := lab.db.SQL(ctx, "CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()"); err != nil {
		return err
	}

	s.bots = make([]*bot.Bot, len(accounts))
	connect := func(i int) error { return s.connect(ctx, i, accounts[i]) }
	if err := errors.Join(paced(ctx, stormPlayers, stormLength/stormPlayers, connect), s.awaitOnline(ctx, friendsEach)); err != nil {
		return err
	}
	f.tally, f.duringStorm = s.tally(), s.delays.String()
	calls, err := lab.db.SQL(ctx, "SELECT sum(calls) FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat_statements%'")
	if err != nil {
		return err
	}
	if f.statements, err = strconv.ParseFloat(calls, 64); err != nil {
		return err
	}
	f.statements /= stormPlayers

	s.delays.Reset()
	err = paced(ctx, latecomers, latecomerGap, func(i int) error { return connect(stormPlayers + i) })
	err = errors.Join(err, s.awaitOnline(ctx, friendsEach+1))
	f.afterStorm = s.delays.String()
	return err
}

// connect opens a player's socket, and times the notices of the friends who come after.
func (s *storm) connect(ctx context.Context, i int, account *bot.Account) (err error) {
	began := time.Now()
	s.openedAt.Store(account.UserID, began)
	s.bots[i], err = account.Connect(ctx, bot.Options{OnFriend: func(friend bot.Friend) {
		if opened, _ := s.openedAt.Load(friend.UserID); opened.(time.Time).After(began) {
			s.delays.Add(time.Since(opened.(time.Time)))
		}
	}})
	return err
}

// awaitOnline waits until each of the storm's players sees this many friends online.
func (s *storm) awaitOnline(ctx context.Context, count int) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	for _, b := range s.bots[:stormPlayers] {
		if b == nil {
			return errors.New("a bot did not connect")
		}
		if err := b.Await(ctx, func(state *bot.State) bool { return len(state.Online) == count }); err != nil {
			return err
		}
	}
	return nil
}

func (s *storm) tally() (t tally) {
	time.Sleep(drain)
	for _, b := range s.bots[:stormPlayers] {
		t.messages += float64(b.Traffic.MessagesIn.Load()) / stormPlayers
		t.bytes += float64(b.Traffic.BytesIn.Load()) / stormPlayers
		if b.Err() == nil {
			t.connected++
		}
	}
	return t
}

// followStorm is the same storm on a server with no plugin, where each client follows its friends.
func followStorm(ctx context.Context, lab lab, s *storm) (tally, error) {
	server, err := lab.start(ctx, "follows", stack.Options{Modules: lab.checkout.Path("build", "bench", "no-modules")})
	if err != nil {
		return tally{}, err
	}
	defer server.Stop()
	accounts, err := loginAll(ctx, server, "friend", stormPlayers)
	if err != nil {
		return tally{}, err
	}
	s.bots = make([]*bot.Bot, stormPlayers)
	defer closeAll(s.bots)
	if err := paced(ctx, stormPlayers, stormLength/stormPlayers, func(i int) (err error) {
		if s.bots[i], err = accounts[i].Connect(ctx, bot.Options{AppearOnline: true}); err != nil {
			return err
		}
		var userIDs []string
		for _, friend := range s.friends[i] {
			userIDs = append(userIDs, accounts[friend].UserID)
		}
		return s.bots[i].Follow(ctx, userIDs)
	}); err != nil {
		return tally{}, err
	}
	return s.tally(), nil
}
