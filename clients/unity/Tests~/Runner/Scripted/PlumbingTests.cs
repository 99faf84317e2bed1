using System.Text.Json.Nodes;

namespace NakamaPlaza.Tests;

internal static class PlumbingTests
{
    public static void JsonSurvivesAwkwardTextAndRefusesDamage()
    {
        const string Awkward = "Zoë \"<b>\\ 猫 🎈\n\t\0";
        Equal(Awkward, (string?)JsonNode.Parse(new Request { ["text"] = Awkward }.ToJson())!["text"]);
        Equal(Awkward, Json.Parse(new JsonObject { ["text"] = Awkward }.ToJsonString())["text"].Text);
        Json parsed = Json.Parse(""" {"a": [1, 3.0, -2e2, null, {}], "big": 9007199254740993} """);
        Equal("1 3 -200 0 0", string.Join(" ", parsed["a"].Items.Select(item => item.Int)));
        Equal((9007199254740993, "", false), (parsed["big"].Long, parsed["a"]["b"].Text, Json.Parse("").Exists));
        foreach (string damaged in new[] { "{", "[1,]", "[1 2]", "{\"a\"}", "\"\\u12\"", "\"\\uzzzz\"", "{} x", "nul", new string('[', 100_000) })
        {
            Throws<FormatException>(() => Json.Parse(damaged));
        }
    }

    public static void PlainJsonKeepsWhatARequestLeavesOut()
    {
        const string Text = """{"none":null,"most":18446744073709551615,"list":[null,-1.5,{"none":null}]}""";
        Equal(Text, PlainJson.Write(PlainJson.Parse(Text)));
        Equal("""{"own":{"most":18446744073709551615,"list":[null,-1.5,{}]}}""", new Request { ["own"] = PlainJson.Parse(Text) }.ToJson());
        var endless = new List<object>();
        endless.Add(endless);
        Throws<FormatException>(() => PlainJson.Write(endless));
        Fails("bad_request", () => new Request { ["own"] = endless }.ToJson());
    }

    public static void CallsCarryProtocolAndBuildAndFailWithATokenOrATimeout()
    {
        var rig = new Rig(new PlazaOptions { Build = "42" });
        rig.Server.Rpcs["plaza_play"] = (_, request) => $"!too_far: {request.ToJsonString()}";
        Equal("""too_far: {"station":"table","protocol":"1.0","build":"42"}""", Throws<PlazaException>(() => rig.Await(rig.Plaza.PlayAsync("table"))).Message);
        foreach (var (reply, token) in new[] { ("!Match not found", "not_found"), ("!Oops: no token", "internal"), ("<html>", "internal"), (null, "timeout") })
        {
            rig.Server.Rpcs["plaza_play"] = (_, _) => reply;
            Fails(token, () => rig.Await(rig.Plaza.PlayAsync("table")));
        }
        rig.Journal.Expect();
    }

    public static void WhatWouldCloseTheSocketIsRefusedBeforeItIsSent()
    {
        var rig = Rig.InTown();
        Game game = rig.Play();
        rig.Socket.Data.Clear();
        Fails("bad_request", () => rig.Plaza.SendToSpace(1, new byte[2901]));
        Fails("bad_request", () => rig.Plaza.Say(new string('猫', 1000)));
        Fails("bad_request", () => game.Send(1, new byte[2900]));
        Fails("bad_request", () => rig.Await(rig.Plaza.SendMessageAsync("ben", new string('"', 1000))));
        Fails("bad_request", () => rig.Await(rig.Plaza.BackfillAsync("tag", attributes: new Dictionary<string, object> { ["skill"] = double.NaN })));
        Equal((0, 0, 1ul), (rig.Socket.Calls.Count, rig.Socket.Data.Count, game.Send(1)));
    }

    public static void AHandlerThatThrowsHarmsNeitherTheKitNorOtherHandlers()
    {
        var rig = Rig.InTown();
        int later = 0;
        rig.Plaza.Spawned += _ => throw new NotSupportedException();
        rig.Plaza.Spawned += _ => later++;
        rig.Socket.Cell(FrameOf(7, 2, 1).Each(14, Thing(3, "cat"), Thing(4, "dog")));
        rig.Socket.Cell(FrameOf(7, 3, 2).Number(15, 3));
        rig.Step();
        rig.Journal.Expect("spawned cat", "spawned dog", "despawned cat");
        Equal((2, 2), (later, rig.Logged.Count));
    }

    public static void AHandlerMayCloseTheKit()
    {
        var rig = Rig.InTown();
        rig.Plaza.Spoke += (_, _) => rig.Plaza.Close();
        rig.Socket.Cell(FrameOf(7, 2, 1).Speech(2, "bye"));
        rig.Socket.Cell(FrameOf(7, 3, 2).Speech(2, "unheard"));
        rig.Step();
        rig.Journal.Expect("spoke ben bye", "despawned ada", "despawned ben", "exited town left", "state Closed");
    }

    public static void WhatASocketThreadReceivesIsRaisedInUpdateAndInOrder()
    {
        var rig = Rig.InTown();
        var socketThread = new Thread(() =>
        {
            for (uint number = 2; number < 1002; number++) rig.Socket.Cell(FrameOf(7, number, number - 1).Speech(2, $"{number}"));
        });
        socketThread.Start();
        while (!socketThread.Join(0)) rig.Step(0);
        rig.Step();
        rig.Journal.Expect([.. Enumerable.Range(2, 1000).Select(number => $"spoke ben {number}")]);
    }

    public static void WhatIsUnknownEmptyDamagedOrTheGamesOwnIsSkipped()
    {
        var rig = Rig.InTown();
        long bytes = rig.Plaza.BytesReceived;
        rig.Socket.Tell("the game's own match", Op.Removed, RemovedBy("taken_over"));
        rig.Socket.Inbox!.AddStreamData(123, "a", "b", "the game's own stream");
        rig.Socket.Inbox.AddStreamData(StreamMode.Cell, null, null, null);
        rig.Socket.Inbox.AddError("Something else went wrong");
        rig.Step();
        Equal(bytes, rig.Plaza.BytesReceived);
        foreach (long op in new[] { 0, Op.Removed, Op.Correction, Op.Welcome, Op.Portal, Op.Refusal }) rig.Socket.Inbox.AddMatchData("town", op, null);
        rig.Socket.Tell("town", 77, RemovedBy("left"));
        rig.Socket.Presence("""{"weather": [{"rain": true}], "friends": 7, "seat": []}""");
        rig.Socket.Presence("{");
        rig.Socket.Inbox.AddStreamData(StreamMode.Cell, "", "", "not base64");
        rig.Socket.Cell(FrameOf(7, 2, 1).Message(17, Message().Number(1, 2).Number(90, 1)).Speech(2, "still here").Number(90, 5));
        rig.Socket.Tell("town", Op.Correction, CorrectionOf(1, (CorrectionReason)77));
        rig.Step();
        rig.Journal.Expect("spoke ben still here", "corrected 77");
        True(rig.Logged.Count == 2 && rig.Plaza.BytesReceived > bytes);
    }

    public static void AFullInboxDropsFramesFirstAndThenTheSocket()
    {
        var rig = Rig.InTown();
        rig.Socket.Presence("""{"messages": [{"text": "kept"}]}""");
        for (uint number = 2; number < 2 * Inbox.Capacity; number++) rig.Socket.Cell(FrameOf(7, number, number - 1).Speech(2, "lost"));
        rig.Until(() => rig.Socket.SentOf(Op.Resync).Count == 1);
        rig.Journal.Expect("message kept");
        for (int count = 0; count < 2 * Inbox.Capacity; count++) rig.Socket.Tell("town", Op.Studio, Message());
        rig.Step();
        Equal((Inbox.Capacity, 1), (rig.Journal.Count("studio"), rig.Journal.Count("state Reconnecting")));
    }

    public static void TheLocalClockCountsASleepAndNeverGoesBack()
    {
        double steady = 0, wall = 1e9;
        var clock = new LocalClock(() => steady, () => wall);
        (steady, wall) = (10, wall + 60_010);
        Equal(60_010, clock.Read());
        (steady, wall) = (20, wall - 1e6);
        Equal(60_020, clock.Read());
    }

    public static void PongsGiveTheRoundTripAndTheServersTimeWithoutAJerk()
    {
        var rig = new Rig();
        rig.Server.OnSend = (_, _) => { };
        rig.Lead -= 100; // The Welcome has been 100 ms on its way.
        rig.Await(rig.Plaza.EnterAsync());
        rig.Lead += 100;
        Sent ping = rig.Socket.SentOf(Op.Ping).Single();
        rig.Run(230);
        rig.Socket.Tell("town", Op.Pong, Message().Number(1, NumberIn(ping, 1)).Number(2, (ulong)rig.ServerNow - 100).Number(3, 30));
        for (int frame = 0; frame < 250; frame++)
        {
            double before = rig.Plaza.ServerTime;
            rig.Step(10);
            Between(9.4, 10.6, rig.Plaza.ServerTime - before);
        }
        Equal(200, rig.Plaza.RoundTrip);
        Between(-1, 1, rig.Plaza.ServerTime - rig.ServerNow);
    }
}
