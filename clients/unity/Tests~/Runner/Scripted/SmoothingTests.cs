namespace NakamaPlaza.Tests;

internal static class SmoothingTests
{
    public static void AxesAndYawAreUnitys()
    {
        var rig = Rig.InTown();
        rig.Socket.Cell(FrameOf(7, 2, 1).Message(14, Thing(3, "cat", Line(new(100, 200, 300), new(0, 50, 0), rig.ServerNow + 1000, facing: 180))));
        rig.Step();
        Near(new Point(1, 3, 2), rig.Find("cat").Position);
        Near(new Point(0, 0, 0.5f), rig.Find("cat").Velocity);
        Equal((270, 90), (rig.Find("cat").Facing, rig.Find("ben").Facing));
        rig.Plaza.Move(new Point(1, 3, 2), -720.2f);
        var sent = MotionIn(rig.Socket.SentOf(Op.Move).Single().Data);
        True(sent.Position.SameAs(new(100, 200, 300)) && sent.Facing == 90 && sent.Since == rig.ServerNow);
    }

    public static void ATurnThatComesInTimeIsDrawnExactly()
    {
        (Rig rig, Entity cat, long start) = Walker();
        rig.Run(1090);
        Turn(rig, start + 1000);
        rig.Step();
        Near(new Point(5.7f, 0, 0), cat.Position);
        rig.Run(250);
        Near(new Point(6, 0, 1.2f), cat.Position);
        Near(new Point(3, 0, 0), cat.PositionAt(start + 500));
        Near(new Point(6, 0, 6), cat.PositionAt(start + 2000));
        Equal(0, cat.Facing);
    }

    public static void ALateTurnIsBlendedIn()
    {
        (Rig rig, Entity cat, long start) = Walker();
        rig.Run(1400);
        Turn(rig, start + 1000);
        for (int frame = 0; frame < 30; frame++)
        {
            (Point position, float facing) = (cat.Position, cat.Facing);
            rig.Step(10);
            Between(0, 0.2, Distance(position, cat.Position));
            Between(0, 5, Math.Abs(facing - cat.Facing));
        }
        Near(new Point(6, 0, 3.3f), cat.Position);
    }

    public static void AJumpIsNotBlended()
    {
        (Rig rig, Entity cat, long start) = Walker();
        rig.Run(1000);
        rig.Socket.Cell(FrameOf(7, 3, 2).Number(5, (ulong)start + 1000).Number(7, 3).Signed(9, 100).Number(20, 3));
        rig.Step();
        Near(new Point(5.994f, 0, 0), cat.PositionAt(start + 999));
        Near(new Point(6, 0, 1), cat.PositionAt(start + 1000));
    }

    public static void EntitiesStandStillWhileTheLinkIsDown()
    {
        (Rig rig, Entity cat, _) = Walker();
        rig.Run(1000);
        rig.Server.OnConnect = _ => "!down";
        rig.Socket.Inbox!.Close();
        rig.Step();
        Point frozen = cat.Position;
        rig.Run(10_000);
        Near(frozen, cat.Position);
        Near(new Point(5.16f, 0, 0), frozen);
    }

    private static (Rig, Entity, long) Walker()
    {
        var rig = Rig.InTown();
        long start = rig.ServerNow;
        rig.Socket.Cell(FrameOf(7, 2, 1).Message(14, Thing(3, "cat", Line(default, new(600, 0, 0), start))));
        rig.Step(0);
        return (rig, rig.Find("cat"), start);
    }

    private static void Turn(Rig rig, long at) => rig.Socket.Cell(FrameOf(7, 3, 2).Number(5, (ulong)at).Number(7, 3).Signed(11, 600).Number(12, 90));
}
