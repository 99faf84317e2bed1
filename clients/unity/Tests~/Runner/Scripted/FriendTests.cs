namespace NakamaPlaza.Tests;

internal static class FriendTests
{
    public static void FriendsAreListedUnaskedAndTheStreamWinsOverAnOlderPage()
    {
        var rig = new Rig();
        rig.Server.Rpcs["plaza_friends"] = (_, request) => request["cursor"] == null
            ? $$"""{"friends": [{{Entry("ben", true)}}], "cursor": "ben"}"""
            : """{"friends": [{"user_id": "cy", "username": "cy", "last_seen": 1798000000}]}""";
        rig.Step();
        rig.Journal.Expect("friend ben online", "friend cy offline");
        Equal(1798000000, rig.Plaza.Friends["cy"].LastSeen!.Value.ToUnixTimeSeconds());

        var page = new TaskCompletionSource<string>();
        rig.Socket.Delayed = page.Task;
        Task<IReadOnlyList<Friend>> listing = rig.Plaza.ListFriendsAsync();
        rig.Socket.Presence($$"""{"friends": [{{Entry("ben", false)}}]}""");
        rig.Step();
        page.SetResult($$"""{"friends": [{{Entry("ben", true)}}]}""");
        True(rig.Await(listing) is [{ UserId: "ben", Online: false }]);
        rig.Journal.Expect("friend ben offline");
    }

    public static void ANewSocketsListRaisesOnlyDifferences()
    {
        var rig = new Rig();
        rig.Socket.Presence($$"""{"friends": [{{Entry("ben", true)}}, {{Entry("cy", true)}}, {{Entry("di", true)}}]}""");
        rig.Server.Rpcs["plaza_friends"] = (_, _) => "!unavailable: the database is down";
        rig.DropAndResume();
        rig.Journal.Lines.Clear();
        rig.Socket.Presence($$"""{"friends": [{{Entry("ben", true)}}], "more": true}""");
        rig.Socket.Presence($$"""{"friends": [{{Entry("di", true)}}]}""");
        rig.Step();
        rig.Journal.Expect("friend cy offline");
    }

    public static void AnAnnouncementHasItsText()
    {
        var rig = new Rig();
        rig.Socket.Presence("""{"notices": [{"type": "announcement", "text": "Fireworks at nine"}]}""");
        rig.Step();
        rig.Journal.Expect("noticed announcement Fireworks at nine");
    }

    private static string Entry(string name, bool online) => $$"""{"user_id": "{{name}}", "username": "{{name}}", "online": {{(online ? "true" : "false")}}}""";
}
