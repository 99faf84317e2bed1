namespace NakamaPlaza.Tests;

internal static class LevelTests
{
    private static readonly ProtoWriter[] Square = [.. new Vec[] { default, new(100, 0, 0), new(100, 100, 0), new(0, 100, 0) }.Select(corner => corner.ToProto().Write())];

    public static void ALevelIsPutTogetherFromItsPagesAndKeptByItsHash()
    {
        var rig = Rig.InTown();
        Serve(rig, Pages("h"));
        LevelInfo level = rig.Await(rig.Plaza.LoadLevelAsync());
        Equal((level, 3, null), (rig.Await(rig.Plaza.LoadLevelAsync("town")), rig.Socket.Calls.Count, rig.Plaza.Level));
        Equal("h 2, long Infinity,  Infinity", string.Join(", ", level.Walls.Select(wall => $"{wall.Name} {wall.Ceiling}")));
        Equal("door", ((Dictionary<string, object?>)level.Walls[1].Props!)["kind"]);
        Point corner = level.Walls[0].Corners[0];
        Equal((40f, 40f), (corner.X * level.PixelsPerMetre, -corner.Z * level.PixelsPerMetre));
        Near(new Point(2, 0, 0), level.Walls[2].Corners[2]);
        Near(new Point(0, 0, -10), level.Min);
        Near(new Point(2.5f, 1, -2.5f), level.Spawns[0].Position);
        Equal((0.5f, 0f, 2), (level.Spawns[0].Radius, level.Spawns[0].Facing, level.Faces[0][2]));
        Serve(rig, "!not_found: no such space");
        Fails("not_found", () => rig.Await(rig.Plaza.LoadLevelAsync("attic")));
    }

    public static void TheLevelIsFollowedThroughAChangeARateLimitADropAndAStaleCursor()
    {
        var rig = new Rig(new PlazaOptions { FollowLevel = true });
        var hashes = new List<string>();
        rig.Plaza.LevelChanged += level => hashes.Add($"{level.LayoutHash} {level.Walls.Count}");
        Serve(rig, Pages("h"));
        rig.Await(rig.Plaza.EnterAsync());
        rig.Run(100);

        List<string?> cursors = Serve(rig, [Pages("new")[0], "!rate_limited: wait", null, "!closed: stale", .. Pages("newer")]);
        rig.Server.Rpcs["plaza_reconnect"] = (_, _) => """{"space": {"match_id": "town", "layout_hash": "new"}}""";
        rig.Socket.Tell("town", Op.LevelChanged, Message().Text(1, "new"));
        rig.Run(1000);
        rig.DropAndResume();
        rig.Run(2000);
        rig.Socket.Tell("town", Op.LevelChanged, Message().Text(1, "newer"));
        rig.Run(100);
        Equal((",1,1,1,,1,2", "h 3,newer 3"), (string.Join(",", cursors), string.Join(",", hashes)));
        Equal(("newer", "newer", 0), (rig.Plaza.Level?.LayoutHash, rig.Plaza.Space?.LayoutHash, rig.Journal.Count("refused")));
    }

    public static void APathIsWalkedUntilAMoveOrACorrectionEndsItAndOnlyTheNewestCounts()
    {
        var rig = Rig.InTown();
        int found = 0;
        rig.Plaza.PathFound += _ => found++;
        True(rig.Plaza.WalkPath(new Point(9, 0, 9)) && rig.Plaza.WalkPath(new Point(1, 0, 2), 1));
        Sent asked = rig.Socket.SentOf(Op.WalkPath)[1];
        void Answer(ulong number)
        {
            rig.Socket.Tell("town", Op.Path, Message().Number(1, number).Number(2, 2).Each(3, Square[..3]).Number(4, (ulong)rig.ServerNow).Number(5, 100));
            rig.Step(0);
        }

        Answer(NumberIn(asked, 3) - 1);
        Answer(NumberIn(asked, 3));
        rig.Run(1500);
        WalkedPath path = rig.Plaza.Path!;
        Equal((1, PathOutcome.Nearest, 2000, 0, 100ul), (found, path.Outcome, path.EndsAt - path.BeginsAt, path.Facing, NumberIn(asked, 2)));
        Near(new Point(1, 0, 0.5f), path.Position, 0.03);
        Near(default, path.PositionAt(0));
        Near(new Point(1, 0, 1), path.PositionAt(double.PositiveInfinity));

        rig.Socket.Tell("town", Op.Correction, Message().Number(1, 1).Number(2, 9));
        rig.Step();
        rig.Journal.Expect("corrected Displaced");
        True(rig.Plaza.Path == null);
        Answer(NumberIn(asked, 3));
        rig.Plaza.Move(new Point(3, 0, 3), 0, new Point(1, 0, 0));
        Answer(NumberIn(asked, 3));
        Equal((null, 2), (rig.Plaza.Path, found));
    }

    public static void ObstaclesChangeAsAWholeAndAWelcomeEmptiesThem()
    {
        var rig = Rig.InTown();
        var seen = new List<string>();
        rig.Plaza.ObstaclesChanged += () => seen.Add(string.Join(",", rig.Plaza.Obstacles.Values.Select(area => $"{area.Name} {area.Ceiling} {area.Corners[2].Z}")));
        rig.Socket.Tell("town", Op.Obstacles, Message().Message(1, Message().Text(1, "door").Each(2, Square)).Bool(3, true));
        rig.Socket.Tell("town", Op.Obstacles, Message().Message(1, Message().Text(1, "gate").Each(2, Square).Signed(3, 100).Signed(4, 300)));
        rig.Socket.Tell("town", Op.Obstacles, Message().Text(2, "door").Text(2, "unheard of"));
        rig.DropAndResume();
        Equal("door Infinity 1,gate 3 1 | gate 3 1 | ", string.Join(" | ", seen));
    }

    /// <summary>Gives these answers in turn, and returns the cursors that were asked for.</summary>
    private static List<string?> Serve(Rig rig, params string?[] answers)
    {
        var cursors = new List<string?>();
        rig.Server.Rpcs["plaza_layout"] = (_, request) =>
        {
            cursors.Add((string?)request["cursor"]);
            return answers[cursors.Count - 1];
        };
        return cursors;
    }

    private static string[] Pages(string hash) =>
    [
        $$"""
        {"layout_hash": "{{hash}}", "space": "town", "cursor": "1", "bounds": {"min": [0, -1000], "max": [2000, 0]}, "pixels_per_metre": 16,
         "walls": [{"name": "{{hash}}", "corners": [[250, -250]], "height": [0, 200]}]}
        """,
        """
        {"cursor": "2", "boxes": [[0, -100, 200, 100]], "faces": [[0, 1, 2]], "spawns": [{"at": [250, -250, 100], "radius": 50, "facing": 90}],
         "overflow": ["{\"walls\": [{\"na"]}
        """,
        """{"overflow": ["me\": \"long\", \"props\": {\"kind\": \"door\"}}]}"]}""",
    ];
}
