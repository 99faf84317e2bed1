package module

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/hooks"
	"github.com/nakama-plaza/plaza/internal/changes"
	"github.com/nakama-plaza/plaza/internal/core/rooms"
	"github.com/nakama-plaza/plaza/internal/core/seats"
	"github.com/nakama-plaza/plaza/internal/delivery"
	"github.com/nakama-plaza/plaza/internal/guard"
	"github.com/nakama-plaza/plaza/internal/match"
	"github.com/nakama-plaza/plaza/internal/neighbours"
	"github.com/nakama-plaza/plaza/internal/pace"
	"github.com/nakama-plaza/plaza/internal/ratelimit"
	"github.com/nakama-plaza/plaza/internal/service/accounts"
	"github.com/nakama-plaza/plaza/internal/service/games"
	"github.com/nakama-plaza/plaza/internal/service/once"
	"github.com/nakama-plaza/plaza/internal/service/operator"
	"github.com/nakama-plaza/plaza/internal/service/places"
	"github.com/nakama-plaza/plaza/internal/service/presence"
	"github.com/nakama-plaza/plaza/internal/service/reconnect"
	"github.com/nakama-plaza/plaza/internal/service/relay"
	"github.com/nakama-plaza/plaza/internal/service/seating"
	"github.com/nakama-plaza/plaza/internal/service/storage"
	"github.com/nakama-plaza/plaza/internal/shutdown"
	"github.com/nakama-plaza/plaza/internal/stats"
	"github.com/nakama-plaza/plaza/matches"
	"github.com/nakama-plaza/plaza/rpc"
)

// Register adds Plaza to the server. Call it once, with the arguments of InitModule, and return its error from there:
// Nakama then logs the cause and exits with a failure.
//
// Call it after you have registered your own hooks and RPCs. Plaza then leaves yours in place, and works around them or
// says why it cannot. A hook that you register later displaces Plaza's unseen.
func Register(ctx context.Context, logger runtime.Logger, db *sql.DB, nk runtime.NakamaModule, initializer runtime.Initializer, config Config) (plaza *Plaza, err error) {
	post := delivery.Post{Nakama: nk, Log: logger, Stats: &stats.Stats{}}
	// A panic in InitModule would end the server with status 0 and no message.
	panicked := guard.Run(logger, "Register", func() { plaza, err = register(ctx, post, db, initializer, config) })
	if err := errors.Join(panicked, err); err != nil {
		return nil, fmt.Errorf("plaza: %w", err)
	}
	return plaza, nil
}

func register(ctx context.Context, post delivery.Post, db *sql.DB, initializer runtime.Initializer, config Config) (*Plaza, error) {
	env, _ := ctx.Value(runtime.RUNTIME_CTX_ENV).(map[string]string)
	if err := config.readSettings(env); err != nil {
		return nil, err
	}
	if err := config.complete(); err != nil {
		return nil, err
	}
	gameNames := []string{}
	for _, game := range config.Games {
		gameNames = append(gameNames, game.Name)
	}
	nakamaConfig, err := initializer.GetConfig()
	if err != nil {
		return nil, err
	}
	warnOfSettings(post.Log, nakamaConfig)
	registry := neighbours.Registry{Initializer: initializer, Log: post.Log, Skipped: config.SkipHooks}
	if registry.Neighbours, err = neighbours.Find(post.Nakama, initializer); err != nil {
		post.Log.Warn("plaza: cannot see all other modules' hooks, and may displace some; name those in PLAZA_SKIP_HOOKS: %v", err)
	}
	unhidden, err := hooks.HideMatches(registry)
	if err != nil {
		return nil, err
	}
	loadLayout := config.layoutLoader(gameNames, unhidden)
	plan, rules, err := loadLayout()
	if err != nil {
		return nil, err
	}
	inputLimit := ratelimit.Limit{PerSecond: float64(config.InputRate), Burst: 1.5 * float64(config.InputRate)}
	frameBytes := delivery.FrameBytes(config.ByteBudget / places.TickRate)

	catalogue, err := seating.NewCatalogue(config.Games, seating.Defaults{
		ConnectGrace: config.ConnectGrace, RejoinGrace: config.RejoinGrace, AdmissionPeriod: config.AdmissionPeriod,
	})
	if err != nil {
		return nil, err
	}
	book := rooms.NewBook(rooms.Graces{Connect: config.ConnectGrace, Rejoin: config.RejoinGrace})
	seated := changes.NewQueue()
	seatParts := seats.New(seats.Config{
		Games: catalogue.Rules, MaxGames: config.MaxGames, TicketTTL: config.TicketTTL, Reserved: seated.Add, SpaceOf: book.SpaceOf,
		NewGameID: seating.NewGameID, Waited: post.Stats.BackfillWait.Add, Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
	})
	directory, ledgers := seatParts.Directory, seatParts.Ledgers
	level := serveLayout(plan, book, seatParts.Stations)

	others, err := config.joinWorlds(post.Log, nakamaConfig, directory.Draining)
	if err != nil {
		return nil, err
	}
	topics, friendsChanged := relay.NewTopics(others), changes.NewQueue()
	known, sockets := accounts.NewCache(db), accounts.NewSockets(post, nakamaConfig.GetSession().GetSingleSocket())
	stages, backlog := shutdown.New(), shutdown.NewBacklog()
	people := presence.New(presence.Config{
		Post: post, DB: db, World: config.World, OfflineGrace: config.OfflineGrace, FriendRefresh: config.FriendRefresh,
		Relay: others, Topics: topics, Asks: relay.NewAsks(others), Seats: directory, Rooms: book, FriendsChanged: friendsChanged,
		Names: known.Names, Backlog: backlog, FilterText: config.FilterText,
	})

	var parts partList
	parts.addFinishing(people.Run, people.Online.Flush)

	saved, err := config.openStorage(ctx, db, storage.NewStore(post.Nakama, post.Log, config.World, others, backlog), seated, &parts)
	if err != nil {
		return nil, err
	}

	atShutdown := match.Shutdown{Begin: stages.Begin, End: stages.End, Exit: ctx.Done()}
	spaceMatches, spaceErr := matches.Register(initializer, post, "plaza_space", places.RoomPeriod, inputLimit, atShutdown)
	gameMatches, gameErr := matches.Register(initializer, post, "plaza_game", 0, inputLimit, atShutdown)
	backlogMatch, backlogErr := matches.Register(initializer, post, "plaza_backlog", 0, inputLimit, atShutdown)
	if err := errors.Join(spaceErr, gameErr, backlogErr); err != nil {
		return nil, err
	}
	parts.add(func(ctx context.Context) { backlog.Run(ctx, post.Log, backlogMatch) })

	traffic := matches.NewSockets(spaceMatches, gameMatches)

	governor := &pace.Governor{}
	spaces, err := places.New(ctx, places.Config{
		Layout: plan, Seats: directory, Kick: ledgers.Kick, Rooms: book, Post: post, FrameBytes: frameBytes,
		Matches: spaceMatches, RejoinGrace: config.RejoinGrace, Rules: rules, Hears: people.Circles.Hears,
		AwaitFriends: people.Loader.AwaitLoaded, Pace: governor, Lease: saved.leases.Lease, Limits: config.airLimits(),
	})
	if err != nil {
		return nil, err
	}
	entrance := places.NewEntrance(ctx, spaces, places.EntranceConfig{
		Capacity: config.Capacity, LoadLook: config.LoadLook, Hears: config.Hears, Filter: people.Filter, ForgetFormerPlace: saved.places.Forget,
		FriendsChanged: friendsChanged, NameOf: known.NameOf, Joined: directory.Joined,
	})
	parts.add(spaces.Run)
	parts.add(entrance.Run)

	rounds := games.New(games.Config{
		Games: catalogue.Definitions, Rounds: ledgers, Ledgers: ledgers, HoldingOf: directory.HoldingOf,
		Checkpoints: saved.checkpoints, Results: saved.results, Post: post,
		FrameBytes: frameBytes, Matches: gameMatches, Show: spaces.Show, NameOf: known.NameOf, Ground: spaces.Ground,
	})
	parts.add(rounds.Run)
	parts.addMatches(stages, rounds.AwaitClosed)

	notes := reconnect.PlaceNotes{Log: post.Log, EachAvatar: spaces.EachAvatar, Store: saved.places.Set}
	elsewhere := reconnect.Elsewhere{Log: post.Log, Worlds: others, Seated: directory.Seated, Awaited: saved.orphans.Awaited}
	returns := &reconnect.Service{
		Layout: level.Layout, Post: post, Elsewhere: elsewhere, Spaces: spaces, Games: rounds,
		SpaceOf: book.SpaceOf, ReservePlace: entrance.Reserve, HoldingOf: directory.HoldingOf,
		ClaimOrphan: saved.orphans.Claim, FormerPlace: saved.places.Former, MissedResult: saved.results.Missed,
	}
	parts.addFinishing(notes.Run, notes.Finish)
	parts.add(elsewhere.Run)

	seater := seating.New(seating.Config{
		Catalogue: catalogue, Seats: seatParts, Post: post, Rooms: book, Avatars: entrance, Spaces: spaces, Games: rounds,
		Tell: people.Online.Tell, RestoreGameOf: returns.RestoreGameOf,
	})
	parts.addFinishing(seater.Run, seater.Finish)

	reloader := loadLayout.reloader(post.Log, level, spaces, seatParts.Stations)
	parts.add(reloader.Run)

	console := operator.New(operator.Config{
		World: config.World, Layout: level.Layout, GameNames: gameNames, Post: post, Directory: directory, Ledgers: ledgers,
		Rooms: book, Spaces: spaces, Games: rounds, Pace: governor, Presence: people.Online.Presence, RestoreGameOf: returns.RestoreGameOf,
		CloseSockets: sockets.Close, ReadAccounts: known.Names,
	})
	enforcer := config.followAccounts(post, db, accountParts{
		cache: known, sockets: sockets, topics: topics, people: people, console: console, records: saved.records,
		seated: directory.Seated, visiting: book.Users, rename: spaces.Rename,
	}, &parts)
	parts.add(func(ctx context.Context) { reportMetrics(ctx, post, console, others) })
	plaza := &Plaza{
		people: people, topics: topics, rooms: book, spaces: spaces, seating: seater, payouts: storage.Payouts{Store: saved.store},
		enforcer: enforcer, once: once.New(post.Nakama, post.Log),
		limitInput: hooks.InputLimiter(traffic),
	}

	if err := errors.Join(
		config.addRewards(ctx, saved, plaza, &parts),
		hooks.Register(registry, people.Online.Look, people.Loader.Refresh, traffic, hooks.MatchedSeater(seater.Backfill)),
		rpc.Register(registry, post, stages.Err, config.AcceptBuild, entrance, seater.Desk, seater.Backfill, rounds, returns,
			rpc.People{Online: people.Online, Friends: people.Friends, Statuses: people.Statuses, Messages: people.Messages},
			rpc.Accounts{Admit: known.Admit, Sockets: sockets}, others, console, rpc.Levels{Current: level, Reloader: reloader}),
		initializer.RegisterHttp(healthPath, serveHealth),
	); err != nil {
		return nil, err
	}

	// The relay outlasts a shutdown, since the studio's own hook may publish.
	go others.Run(ctx)
	go topics.Run(ctx)
	go parts.run(ctx, post.Log, stages, time.Duration(nakamaConfig.GetShutdownGraceSec())*time.Second)
	logWhatIsServed(post.Log, plan, config.World, others.Shared(), gameNames)
	return plaza, nil
}
