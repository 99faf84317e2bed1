namespace NakamaPlaza.Tests;

internal static class MoveTests
{
    public static void AStraightWalkCostsAboutOneReportASecondAtAnyFrameRate()
    {
        var random = new Random(1);
        Func<double>[] frameTimes = [() => 4, () => 16.7, () => 100, () => 3 + (random.NextDouble() * 60)];
        foreach (Func<double> frameTime in frameTimes)
        {
            // The game's own idea of the frame's time is up to 3 ms off; or it moves only in physics steps of 20 ms.
            foreach (Func<double, double> gameTime in new Func<double, double>[] { t => t - (random.NextDouble() * 0.003), t => Math.Floor(t * 50) / 50 })
            {
                List<Motion> reports = Walk(Rig.InTown(), 20, t => new Point((float)Math.Max(0, gameTime(t)) * 5, 0, 0), frameTime);
                Between(19, 26, reports.Count);
                Between(485, 515, reports[^1].Velocity.X);
            }
        }
    }

    public static void OnACurveTheLineStaysCloseAtTenReportsASecondAtMostAndWithinTheTopSpeed()
    {
        static Point Circle(double t) => new((float)Math.Sin(t * 2) * 3, 0, (float)(1 - Math.Cos(t * 2)) * 3);
        var rig = Rig.InTown();
        long start = rig.ServerNow;
        rig.Plaza.Move(default, 90);
        List<Motion> reports = Walk(rig, 10, Circle, () => 10);
        foreach ((Motion report, Motion next) in reports.Zip(reports.Skip(1)))
        {
            Between(100, 1000, next.Since - report.Since);
            Between(0, 600, report.Velocity.Real.Length());
            Near(Circle((next.Since - start) / 1000.0), Point.FromServer(report.At(next.Since).Real), 0.3);
        }
        True(reports.Count > 30);
    }

    public static void APositionThatIsGivenLateIsNotTakenForASprint()
    {
        var rig = new Rig { Status = StatusOf(GamePhase.Playing).Number(13, 1) };
        rig.Play();
        double start = rig.Now;
        for (int frame = 0; frame < 1000; frame++)
        {
            rig.Step(16);
            var position = new Point((float)(rig.Now - start) * 0.035f, 0, 0);
            if (frame % 23 == 22) rig.Now += 60; // The garbage collector runs between the game's physics and its call.
            rig.Plaza.Move(position, 90);
        }
        Between(3400, 3700, rig.Socket.SentOf(Op.Move).Max(sent => MotionIn(sent.Data).Velocity.X));
    }

    public static void StartsStopsAndTurnsAreReportedAndRestIsFree()
    {
        var rig = Rig.InTown();
        long start = rig.ServerNow;
        List<Motion> reports = Walk(rig, 8, t => new Point((float)Math.Clamp(t - 3, 0, 0.5) * 2, 0, 0), () => 10);
        Equal("200 0", string.Join(" ", reports.Select(report => (int)Math.Round(report.Velocity.X / 10.0) * 10)));
        Between(3000, 3100, reports[0].Since - start);
        Between(3500, 3600, reports[1].Since - start);
        rig.Plaza.Move(new Point(1, 0, 0), 180);
        Equal(270u, MotionIn(rig.Socket.SentOf(Op.Move)[2].Data).Facing);
    }

    public static void AGivenVelocityIsUsedAtOnceAndHeldToTheLimits()
    {
        var rig = Rig.InTown();
        rig.Plaza.Move(default, 90, new Point(30, -500, 40));
        True(MotionIn(rig.Socket.SentOf(Op.Move).Single().Data).Velocity.SameAs(new(360, 480, -6000)));
        rig.Socket.Tell("town", Op.Speed, Message().Number(1, 590));
        rig.Run(1000);
        rig.Plaza.Move(new Point(3.6f, -60, 4.8f), 90, new Point(30, -500, 40));
        True(MotionIn(rig.Socket.SentOf(Op.Move)[1].Data).Velocity.SameAs(new(354, 472, -6000)));
    }

    public static void BadNumbersThrowAndSendNothing()
    {
        var rig = Rig.InTown();
        rig.Socket.Data.Clear();
        foreach (float bad in new[] { float.NaN, float.PositiveInfinity, -100_001 })
        {
            Equal("position", Throws<ArgumentOutOfRangeException>(() => rig.Plaza.Move(new Point(0, bad, 0), 0)).ParamName);
            Equal("velocity", Throws<ArgumentOutOfRangeException>(() => rig.Plaza.Move(default, 0, new Point(bad, 0, 0))).ParamName);
            Equal("target", Throws<ArgumentOutOfRangeException>(() => rig.Plaza.WalkTo(new Point(0, 0, bad))).ParamName);
            Equal("speed", Throws<ArgumentOutOfRangeException>(() => rig.Plaza.WalkTo(default, bad)).ParamName);
        }
        Equal("facing", Throws<ArgumentOutOfRangeException>(() => rig.Plaza.Move(default, float.NaN)).ParamName);
        Equal(0, rig.Socket.Data.Count);
    }

    public static void ACorrectionIsNamedInLaterMovesAndIsNotTakenForSpeed()
    {
        var rig = Rig.InTown();
        Point place = default;
        rig.Plaza.Corrected += correction => place = correction.Position;
        rig.Plaza.Move(place, 90);
        rig.Socket.Tell("town", Op.Correction, CorrectionOf(3, CorrectionReason.Teleported, new(5000, 0, 0)));
        Equal(0, Walk(rig, 1, _ => place, () => 10).Count);
        rig.Plaza.Move(place, 0);
        Equal(3ul, NumberIn(rig.Socket.SentOf(Op.Move).Single(), 5));
    }

    public static void AGameThatHasTheAvatarStopsMovesUntilItEnds()
    {
        var rig = Rig.InTown();
        rig.Socket.Tell("town", Op.Correction, CorrectionOf(1, CorrectionReason.GameBegan));
        Equal(0, Walk(rig, 1, t => new Point((float)t, 0, 0), () => 10).Count);
        True(!rig.Plaza.CanMove && !rig.Plaza.WalkTo(default) && !rig.Plaza.Animate(1) && rig.Plaza.Emote(1));
        rig.Socket.Tell("town", Op.Correction, CorrectionOf(2, CorrectionReason.GameEnded));
        rig.Step();
        True(rig.Plaza.CanMove);
    }

    public static void ASteeredGameGetsTheMovesWithItsOwnCorrectionNumbers()
    {
        var rig = Rig.InTown();
        rig.Status = StatusOf(GamePhase.Countdown).Number(13, 1);
        rig.Play();
        rig.Socket.Tell("game", Op.Correction, CorrectionOf(1, CorrectionReason.Teleported));
        rig.Socket.Tell("town", Op.Correction, CorrectionOf(4, CorrectionReason.GameBegan));
        rig.Step();
        rig.Journal.Expect("corrected Teleported");
        True(!rig.Plaza.CanMove);
        rig.Socket.Tell("game", Op.Frame, Whole(50, 1, StageOf(1, StatusOf(GamePhase.Playing).Number(13, 1))));
        rig.Step();
        rig.Plaza.Move(default, 90, new Point(35, 0, 0));
        Sent move = rig.Socket.SentOf(Op.Move).Single();
        Equal(("game", 1ul, 3500), (move.MatchId, NumberIn(move, 5), MotionIn(move.Data).Velocity.X));
    }

    public static void StandingStillDoesNotEndAWalkAndAnAnimationIsSentOnce()
    {
        var rig = Rig.InTown();
        Walk(rig, 0.5, t => new Point((float)t, 0, 0), () => 10);
        rig.Socket.Data.Clear();
        True(rig.Plaza.WalkTo(new Point(9, 0, 0), 2.5f) && rig.Plaza.Animate(4) && rig.Plaza.Animate(4));
        Equal(0, Walk(rig, 2, _ => new Point(0.5f, 0, 0), () => 10).Count);
        Equal((250ul, 4ul), (NumberIn(rig.Socket.SentOf(Op.WalkTo).Single(), 2), NumberIn(rig.Socket.SentOf(Op.Animate).Single(), 1)));
    }

    private static List<Motion> Walk(Rig rig, double seconds, Func<double, Point> path, Func<double> frameTime)
    {
        for (double start = rig.Now; rig.Now - start < seconds * 1000;)
        {
            rig.Step(frameTime());
            rig.Plaza.Move(path((rig.Now - start) / 1000), 90);
        }
        return [.. rig.Socket.SentOf(Op.Move).Select(sent => MotionIn(sent.Data))];
    }
}
