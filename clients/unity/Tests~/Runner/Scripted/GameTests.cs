namespace NakamaPlaza.Tests;

internal static class GameTests
{
    public static void WhoeverAwaitsAGameMissesNoneOfItsEvents()
    {
        var rig = new Rig();
        rig.Server.OnJoin = (socket, matchId) =>
        {
            socket.Tell(matchId, Op.GameUpdate, EventsOf(1).Message(3, SnapshotOf("start")));
            return "";
        };
        var heard = new List<string>();
        async Task Play()
        {
            Game game = await rig.Plaza.PlayAsync("table");
            game.SnapshotReceived += view => heard.Add(Journal.Show(view));
            game.EventReceived += payload => heard.Add(Journal.Show(payload));
        }
        rig.Await(Play());
        rig.Step();
        Equal("1:start 2:e1", string.Join(" ", heard));
        rig.Journal.Expect("joined g1", "status Playing", "snapshot 1:start", "event 2:e1");
        True(rig.Plaza.Game is { GameId: "g1", MatchId: "game", Seat: 0, Team: 1 });
    }

    public static void ASeatOnTheStreamIsJoinedOnceThoughAReplyBringsItToo()
    {
        var rig = new Rig();
        rig.Server.Rpcs["plaza_backfill"] = (_, request) =>
            request["attributes"]!.ToJsonString() == """{"skill":1.5,"tags":["a",true]}""" ? """{"status": "queued"}""" : "!wrong";
        var attributes = new Dictionary<string, object> { ["skill"] = 1.5, ["tags"] = new object[] { "a", true } };
        True(rig.Await(rig.Plaza.BackfillAsync("tag", attributes: attributes)) == null);
        rig.Server.OnJoin = (_, _) => "";
        rig.Socket.Presence($$"""{"notices": [{"type": "requeued", "game": "tag"}], "seat": { {{Rig.SeatJson}} } }""");
        rig.Step();
        Task<Game> asked = rig.Plaza.PlayAsync("table");
        rig.Welcome(rig.Socket, "game");
        Equal(rig.Await(asked), rig.Plaza.Game);
        rig.Step();
        rig.Journal.Expect("noticed requeued tag", "joined g1", "status Playing", "snapshot 1:start");
        Equal(1, rig.Socket.Calls.Count(call => call == "join game"));
    }

    public static void AJoinThatFailsLeavesNoGame()
    {
        var rig = new Rig();
        rig.Server.OnJoin = (_, _) => "!no_seat: too late";
        Fails("no_seat", () => rig.Await(rig.Plaza.PlayAsync("table")));
        rig.Socket.Presence($"{{\"seat\": {{{Rig.SeatJson}}}}}");
        rig.Run(50);
        rig.Journal.Expect("refused no_seat 0");
        True(rig.Plaza.Game == null);
    }

    public static void AJoinThatBringsNoSnapshotFetchesOne()
    {
        var rig = new Rig();
        rig.Server.OnJoin = (_, _) => "";
        rig.Server.Rpcs["plaza_snapshot"] = (_, _) => $$"""{"snapshot": "{{SnapshotOf("fetched").Base64()}}"}""";
        rig.Await(rig.Plaza.PlayAsync("table"));
        rig.Step();
        rig.Journal.Expect("joined g1", "status Playing", "snapshot 1:fetched");
    }

    public static void PagesMakeOneSnapshot()
    {
        var rig = new Rig();
        rig.Play();
        rig.Socket.Tell("game", Op.GameUpdate, UpdateOf(SnapshotOf("abc", 5).Number(7, 5)));
        rig.Run(100);
        rig.Journal.Expect();
        rig.Socket.Tell("game", Op.GameUpdate, EventsOf(6).Message(3, SnapshotOf("de", 5).Number(6, 3).Number(7, 5)));
        rig.Step();
        rig.Journal.Expect("snapshot 1:abcde", "event 2:e6");
    }

    public static void AGapInEventsIsFilledInOrderEvenIfTheFirstTryFails()
    {
        var rig = new Rig();
        rig.Play();
        int tries = 0;
        rig.Server.Rpcs["plaza_snapshot"] = (_, request) => (++tries, (int?)request["epoch"], (int?)request["since"], (string?)request["cursor"]) switch
        {
            (2, 50, 1, null) => $$"""{"events": "{{EventsOf(2).Base64()}}", "cursor": "more"}""",
            (3, _, _, "more") => $$"""{"events": "{{EventsOf(3, 4).Base64()}}"}""",
            _ => "!unavailable: try again",
        };
        rig.Socket.Tell("game", Op.GameUpdate, EventsOf(1, 4, 1, 5));
        rig.Run(5000);
        rig.Journal.Expect("event 2:e1", "event 2:e2", "event 2:e3", "event 2:e4", "event 2:e5");
        Equal(3, tries);
    }

    public static void AGapThatTheServerCannotFillBringsASnapshot()
    {
        var rig = new Rig();
        rig.Play();
        rig.Server.Rpcs["plaza_snapshot"] = (_, request) => request["since"] == null ? $$"""{"snapshot": "{{SnapshotOf("now", 2999).Base64()}}"}""" : "!wrong";
        rig.Socket.Tell("game", Op.GameUpdate, EventsOf([.. Enumerable.Range(2, 2999).Select(number => (ulong)number)]));
        rig.Run(3000);
        rig.Journal.Expect("snapshot 1:now", "event 2:e3000");
    }

    public static void AvatarsAreOneEntityThroughAWholeGameAndItsOwnEntitiesShowOnce()
    {
        var rig = Rig.InTown();
        Game game = rig.Play();
        Entity ben = rig.Find("ben");
        rig.Socket.Tell("game", Op.Frame, Whole(50, 1, StageOf(2, rig.Status).Text(7, "score"), Avatar(3, "ada", anchor: 2),
            Avatar(1, "ben", Line(new(90_000, 0, 0)), 2), Thing(4, "ball", anchor: 2)));
        rig.Socket.Cell(FrameOf(7, 2, 1).Each(14, StageOf(8, rig.Status), Thing(9, "ball", anchor: 8)).PublicEvent(8, "e1").Speech(2, "go"));
        rig.Socket.Tell("game", Op.GameUpdate, EventsOf(1));
        rig.Socket.Cell(FrameOf(7, 3, 2).Number(15, 2));
        rig.Run(2000);
        rig.Journal.Expect("spawned stage", "updated ada", "updated ben", "spawned ball", "view 0:score", "spoke ben go", "event 2:e1");
        Near(new Point(900, 0, 0), ben.Position);

        // Ben is in no view between the end of the game and the space's next frame, which still shows the ball.
        rig.Socket.Tell("game", Op.Frame, FrameOf(50, 2, 1).NewStatus(2, Finished()));
        rig.Socket.Tell("game", Op.Removed, RemovedBy("game_over"));
        rig.Run(100);
        rig.Socket.Cell(FrameOf(7, 4, 3).Message(14, Avatar(2, "ben")).PublicEvent(8, "e1").Number(15, 8).Number(15, 9));
        rig.Run(2000);
        rig.Journal.Expect("updated stage", "status Result", "ended game_over with result", "updated ada", "despawned stage", "despawned ball", "updated ben");
        Equal((ben, Outcome.Won, null), (rig.Find("ben"), game.Status.Result!.Standings[0].Outcome, rig.Plaza.Game));
        Near(default, ben.Position);
        Fails("closed", () => game.Send(1));
    }

    public static void AFellowPlayerWhoIsNotNearGoesSoonAfterTheGame()
    {
        var rig = Rig.InTown();
        rig.Play();
        rig.Socket.Tell("game", Op.Frame, Whole(50, 1, Avatar(3, "cy")));
        rig.Server.Rpcs["plaza_leave"] = (socket, _) =>
        {
            socket.Tell("game", Op.Removed, RemovedBy("left"));
            return """{"left": true}""";
        };
        True(rig.Await(rig.Plaza.LeaveGameAsync()));
        rig.Run(1100);
        rig.Journal.Expect("spawned cy", "ended left", "despawned cy");
    }

    public static void TheGamesClockRunsOnlyDuringPlay()
    {
        var rig = Rig.InTown();
        rig.Status = StatusOf(GamePhase.Playing).Number(6, (ulong)rig.ServerNow).Number(8, 4000);
        Game game = rig.Play();
        double before = game.Clock;
        rig.Run(1000);
        Between(4000, 4100, before);
        Equal(1000, game.Clock - before);
        rig.Socket.Tell("game", Op.Frame, Whole(50, 1, StageOf(1, StatusOf(GamePhase.Paused).Number(8, 5000))));
        rig.Run(1000);
        Equal(5000, game.Clock);
    }

    public static void UnacknowledgedInputsAreSentAgainWithinTheRateLimit()
    {
        var rig = Rig.InTown();
        Game game = rig.Play();
        for (int count = 0; count < 256; count++) game.Send(1, "x"u8);
        Fails("full", () => game.Send(1));
        rig.Socket.Tell("game", Op.GameUpdate, Message().Number(2, 2));
        rig.Socket.Tell("game", Op.Refusal, Message().Text(1, "illegal_move").Number(4, 2));
        rig.Run(500);
        rig.Journal.Expect("refused illegal_move 2");
        Equal(257ul, game.Send(1));

        rig.Server.Rpcs["plaza_reconnect"] = (_, _) =>
            $$"""{"game": { {{Rig.SeatJson}}, "snapshot": "{{SnapshotOf("back", 0, 6).Base64()}}"}, {{Rig.TownJson}} }""";
        rig.DropAndResume();
        for (int frame = 0; frame < 1200; frame++)
        {
            rig.Step(10);
            rig.Plaza.Move(default, frame * 7);
        }
        // Nothing is acknowledged, so the newest goes once more.
        Equal(string.Join(" ", Enumerable.Range(7, 251)) + " 257", string.Join(" ", rig.Socket.SentOf(Op.GameInput).Select(sent => NumberIn(sent, 1))));
        Between(30, 40, rig.Socket.Data.Max(first => rig.Socket.Data.Count(sent => sent.At >= first.At && sent.At < first.At + 1000)));
    }

    public static void AWatchHasItsOwnEntitiesAndSurvivesAGapAndADrop()
    {
        var rig = new Rig();
        rig.Server.Rpcs["plaza_watch"] = (socket, _) =>
        {
            socket.Watched(Whole(60, 1, StageOf(1, StatusOf(GamePhase.Playing)).Text(7, "0-0"), Avatar(2, "ben")));
            return "{}";
        };
        Watch watch = rig.Await(rig.Plaza.WatchAsync("far.node"));
        rig.Journal.Follow(watch);
        Equal(watch, rig.Await(rig.Plaza.WatchAsync("far.node")));
        rig.Socket.Watched(FrameOf(60, 2, 1).PublicEvent(1, "goal"));
        rig.Socket.Watched(FrameOf(60, 4, 3).PublicEvent(1, "after a gap"));
        rig.Run(3000);
        rig.Journal.Expect("watch spawned stage", "watch spawned ben", "watch status Playing", "watch view 0:0-0", "watch event 1:goal");
        Equal((2, 2, 0), (rig.Socket.Calls.Count(call => call == "plaza_watch"), watch.Entities.Count, rig.Plaza.Entities.Count));

        rig.DropAndResume();
        rig.Socket.Watched(FrameOf(60, 2, 1).NewStatus(1, Finished()).Message(16, Message().Number(1, 2).Number(4, 1)));
        rig.Socket.Watched(Message().Number(21, 1));
        rig.Step();
        Equal((1, 2), (rig.Journal.Count("watch updated ben"), rig.Journal.Count("watch despawned")));
        Equal("watch ended game_over with result", rig.Journal.Lines[^1]);
    }

    public static void AWatchEndsWhenItIsGivenUpOrItsGameHasGone()
    {
        var rig = new Rig();
        bool running = false;
        rig.Server.Rpcs["plaza_watch"] = (socket, _) =>
        {
            if (running) socket.Watched(Whole(60, 1, StageOf(1, StatusOf(GamePhase.Playing))));
            return running ? "{}" : "!not_found: no such game";
        };
        Fails("not_found", () => rig.Await(rig.Plaza.WatchAsync("far.node")));
        running = true;
        rig.Journal.Follow(rig.Await(rig.Plaza.WatchAsync("far.node")));
        rig.Await(rig.Plaza.UnwatchAsync("far.node"));
        rig.Journal.Follow(rig.Await(rig.Plaza.WatchAsync("far.node")));
        True(rig.Socket.Calls.Contains("plaza_unwatch"));
        running = false;
        rig.DropAndResume();
        rig.Run(3000);
        Equal((1, 1), (rig.Journal.Count("watch ended left"), rig.Journal.Count("watch ended game_over")));
    }
}
