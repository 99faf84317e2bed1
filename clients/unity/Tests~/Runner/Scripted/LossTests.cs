namespace NakamaPlaza.Tests;

/// <summary>After any break, what the kit held is restored, or the game is told that it is lost.</summary>
internal static class LossTests
{
    public static void MissedInputsAreSentAgainAndSoIsTheNewestWhileNoneIsAcknowledged()
    {
        var rig = Rig.InTown();
        Game game = rig.Play();
        for (int count = 0; count < 4; count++) game.Send(1);
        Equal("1 2 3 4", NumbersSent(rig, 200));
        rig.Socket.Tell("game", Op.GameUpdate, Message().Number(2, 1).Number(5, 2).Number(5, 3).Number(5, 9));
        Equal("2 3", NumbersSent(rig, 200));
        Equal("4 4", NumbersSent(rig, 2000));
        rig.Socket.Tell("game", Op.GameUpdate, Message().Number(2, 4));
        Equal("", NumbersSent(rig, 2000));
    }

    public static void InputsThatALostSeatTakesWithItAreReportedOnce()
    {
        var rig = Rig.InTown();
        Game game = rig.Play();
        game.Send(1);
        game.Send(1);
        rig.Socket.Tell("game", Op.Refusal, Message().Text(1, "illegal_move").Number(4, 1));
        Drop(rig);
        game.Send(1);
        rig.Run(1000);
        Equal("refused illegal_move 1 | refused no_seat 2 | refused no_seat 3", Take(rig, "refused"));
    }

    public static void InputsThatACrashUndidOrWhoseNumbersAnotherDeviceUsedAreReported()
    {
        var rig = Rig.InTown();
        Game game = rig.Play();
        void ComeBackTo(ProtoWriter snapshot)
        {
            rig.Server.Rpcs["plaza_reconnect"] = (_, _) => $$"""{"game": { {{Rig.SeatJson}}, "snapshot": "{{snapshot.Base64()}}"} }""";
            rig.Server.OnJoin = (_, _) => "";
            Drop(rig);
            game.Send(1);
            rig.Until(() => rig.Plaza.State == LinkState.Connected);
        }

        ComeBackTo(SnapshotOf("hand", lastInput: 1));
        Equal(("", "refused taken_over 1"), (NumbersSent(rig, 200), Take(rig, "refused")));
        for (int count = 0; count < 3; count++) game.Send(1);
        rig.Run(200);
        rig.Socket.Tell("game", Op.GameUpdate, Message().Number(2, 4));
        ComeBackTo(SnapshotOf("saved", lastInput: 2, epoch: 51));
        Equal(("5", "refused unavailable 3 | refused unavailable 4"), (NumbersSent(rig, 200), Take(rig, "refused")));
    }

    public static void ATicketThatIsGoneAfterABreakEndsWithOneNotice()
    {
        var rig = Rig.InTown();
        rig.Server.Rpcs["plaza_backfill"] = (_, _) => """{"status": "queued"}""";
        foreach (string? told in new[] { null, "ticket_expired" })
        {
            rig.Await(rig.Plaza.BackfillAsync("tag"));
            rig.DropAndResume();
            if (told != null) rig.Socket.Presence($$"""{"notices": [{"type": "{{told}}", "game": "tag"}]}""");
            rig.Run(3000);
            Equal($"noticed {told ?? "ticket_failed"} tag", Take(rig, "noticed"));
        }
    }

    public static void ATicketThatStandsIsKeptAndOneThatIsNewsIsRaised()
    {
        var rig = Rig.InTown();
        rig.Server.Rpcs["plaza_reconnect"] = (_, _) => $$"""{"ticket": {"game": "tag"}, {{Rig.TownJson}} }""";
        foreach (string expected in new[] { "noticed queued tag", "" })
        {
            rig.DropAndResume();
            rig.Run(3000);
            Equal(expected, Take(rig, "noticed"));
        }
        ScriptedSocket old = rig.Socket;
        rig.Await(rig.Plaza.SwitchWorldAsync("http://elm:7350"));
        Equal(("noticed ticket_cancelled tag", true), (Take(rig, "noticed"), old.Calls.Contains("plaza_leave")));
    }

    public static void CloseGivesUpATicket()
    {
        var rig = new Rig();
        rig.Server.Rpcs["plaza_backfill"] = (_, _) => """{"status": "queued"}""";
        rig.Await(rig.Plaza.BackfillAsync("tag"));
        rig.Plaza.Close();
        True(rig.Socket.Calls.Contains("plaza_leave"));
    }

    public static void AReservationThatRanOutDuringADropIsReported()
    {
        var rig = new Rig();
        rig.Server.OnJoin = (_, _) => null;
        rig.Socket.Presence($$"""{"seat": { {{Rig.SeatJson}} } }""");
        rig.DropAndResume();
        rig.Run(3000);
        Equal("noticed seat_lost ", Take(rig, "noticed"));
    }

    public static void APortalIsGoneThroughOnceAfterADrop()
    {
        foreach (bool offeredAgain in new[] { false, true })
        {
            var rig = Rig.InTown();
            ScriptedSocket first = rig.Socket;
            rig.Server.Rpcs["plaza_enter"] = (socket, _) => socket == first ? null : Rig.Entry("house");
            rig.Server.OnJoin = (socket, matchId) =>
            {
                rig.Welcome(socket, matchId);
                if (offeredAgain && matchId == "town") socket.Tell("town", Op.Portal, Message().Text(2, "house"));
                return "";
            };
            first.Tell("town", Op.Portal, Message().Text(2, "house"));
            rig.DropAndResume();
            rig.Run(1000);
            Equal(("house", 1), (rig.Plaza.Space?.Name, rig.Socket.Calls.Count(call => call == "plaza_enter")));
        }
    }

    public static void AWelcomeThatWasNotAskedForStartsTheViewAfresh()
    {
        var rig = Rig.InTown();
        rig.Epoch = 8;
        rig.Welcome(rig.Socket, "town");
        rig.Socket.Cell(Whole(8, 1, Avatar(5, "ada")));
        rig.Step();
        rig.Journal.Expect("corrected Teleported", "despawned ben");
    }

    public static void AMessageThatTheServerHadNoRoomForIsReported()
    {
        var rig = Rig.InTown();
        rig.Socket.Inbox!.AddError("unavailable: the queue is full");
        rig.Step();
        rig.Journal.Expect("refused unavailable 0");
    }

    public static void ASeatWhoseFateTheServerCannotTellEndsAsUnavailable()
    {
        var rig = Rig.InTown();
        rig.Play();
        rig.Server.Rpcs["plaza_reconnect"] = (_, _) => $$"""{"result_unknown": true, {{Rig.TownJson}} }""";
        rig.DropAndResume();
        Equal("ended unavailable", Take(rig, "ended"));
    }

    /// <summary>Drops the link, and leaves the kit waiting for its next try.</summary>
    private static void Drop(Rig rig)
    {
        rig.Server.OnConnect = _ => "!disconnected: no route";
        rig.Socket.Inbox!.Close();
        rig.Step();
        rig.Server.OnConnect = _ => "";
    }

    private static string NumbersSent(Rig rig, double milliseconds)
    {
        rig.Run(milliseconds);
        string numbers = string.Join(" ", rig.Socket.SentOf(Op.GameInput).Select(sent => NumberIn(sent, 1)));
        rig.Socket.Data.Clear();
        return numbers;
    }

    private static string Take(Rig rig, string prefix)
    {
        string lines = string.Join(" | ", rig.Journal.Lines.Where(line => line.StartsWith(prefix, StringComparison.Ordinal)));
        rig.Journal.Lines.Clear();
        return lines;
    }
}
