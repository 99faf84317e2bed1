using System.Text.Json;
using System.Text.Json.Nodes;

namespace NakamaPlaza.Tests;

/// <summary>The vectors that the server's own encoder writes into api/vectors.</summary>
internal static class VectorTests
{
    public static void MotionGivesTheSamePlaces()
    {
        foreach (JsonNode? one in Cases("motion"))
        {
            JsonNode line = one!["motion"]!;
            var motion = new Motion(VecOf(line["position"]), VecOf(line["velocity"]), 0, (long)line["since"]!);
            Same(one["position"], Axes(motion.At((long)one["time"]!)));
        }
    }

    public static void ClientMessagesEncodeToTheSameBytes()
    {
        foreach (JsonNode? one in Cases("messages", from: "client"))
        {
            Json fields = Json.Parse(one!["fields"]!.ToJsonString());
            Vec VecAt(string key) => new(fields[key]["x"].Int, fields[key]["y"].Int, fields[key]["z"].Int);
            uint UInt(string key) => (uint)fields[key].Long;
            byte[] encoded = (long)one["op"]! switch
            {
                Op.Ping => ClientMessages.Ping(fields["echo"].Long),
                Op.Resync => ClientMessages.Resync(),
                Op.Move => ClientMessages.Move(new Motion(VecAt("position"), VecAt("velocity"), UInt("facing"), fields["time"].Long), UInt("correction")),
                Op.WalkTo => ClientMessages.WalkTo(VecAt("target"), UInt("speed")),
                Op.Animate => ClientMessages.Animate(UInt("anim")),
                Op.Emote => ClientMessages.Emote(UInt("id")),
                Op.Say => ClientMessages.Say(fields["text"].Text),
                Op.GameInput => ClientMessages.GameInput((ulong)fields["number"].Long, (uint)fields["payload"]["type"].Long, fields["payload"]["data"].Bytes),
                long op => throw new NotSupportedException($"op {op}"),
            };
            Equal((string?)one["bytes"], Convert.ToBase64String(encoded));
        }
    }

    public static void ServerMessagesDecodeToTheSameFields()
    {
        foreach (JsonNode? one in Cases("messages", from: "server"))
        {
            byte[] bytes = Convert.FromBase64String((string)one!["bytes"]!);
            Same(one["fields"], Fields((long)one["op"]! switch
            {
                Op.Pong => new Pong(bytes),
                Op.Refusal => new Refusal(bytes),
                Op.Removed => new Removed(bytes),
                Op.Welcome => new Welcome(bytes),
                Op.Correction => new Correction(bytes),
                Op.Portal => new Portal(bytes),
                Op.Speed => new SpeedChange(bytes),
                Op.GameUpdate => (object)new GameUpdate(bytes),
                long op => throw new NotSupportedException($"op {op}"),
            }));
        }
    }

    public static void FramesBuildTheSameViews()
    {
        var view = new View();
        foreach (JsonNode? step in Cases("frames"))
        {
            if ((bool)step!["first"]!) view = new View();
            Frame? frame = null;
            string outcome;
            try
            {
                frame = new Frame(Convert.FromBase64String((string)step["frame"]!));
                outcome = view.Apply(frame, () => { }) ? "applied" : "gap";
            }
            catch (FormatException)
            {
                outcome = "invalid";
            }
            Equal((string?)step["outcome"], outcome);
            Equal(((uint)step["epoch"]!, (uint)step["cell"]!, (uint)step["number"]!), (view.Epoch, view.Cell, view.Number));
            var entities = step["entities"]!.AsArray();
            foreach (JsonNode? entity in entities) entity!.AsObject().TryAdd("game", null);
            Same(entities, view.Entities.Values.OrderBy(entity => entity.Id).Select(Describe));
            if (outcome != "applied") continue;
            Same(step["events"], frame!.Events.Select(Fields));
            Same(step["jumped"], view.Entities.Keys.Order().Where(id => frame.Jumped(id) && view.Entities[id].Jumped));
        }
    }

    public static void NoDamagedFrameThrowsAnythingButAFormatException()
    {
        var random = new Random(1);
        int refused = 0;
        foreach (JsonNode? step in Cases("frames"))
        {
            for (int round = 0; round < 30; round++)
            {
                byte[] bytes = Convert.FromBase64String((string)step!["frame"]!);
                bytes[random.Next(bytes.Length)] = (byte)random.Next(256);
                try
                {
                    new View().Apply(new Frame(bytes.AsSpan(0, bytes.Length - (round % 2))), () => { });
                }
                catch (FormatException)
                {
                    refused++;
                }
            }
        }
        True(refused > 100);
    }

    private static List<JsonNode?> Cases(string name, string? from = null)
    {
        List<JsonNode?> cases = [.. JsonNode.Parse(File.ReadAllText($"{Package.Root}/../../api/vectors/{name}.json"))!.AsArray()
            .Where(one => from == null || (string?)one!["from"] == from)];
        True(cases.Count >= 10);
        return cases;
    }

    private static void Same(JsonNode? want, object? got)
    {
        var actual = JsonNode.Parse(JsonSerializer.Serialize(got));
        True(JsonNode.DeepEquals(want, actual), $"\n  want {want?.ToJsonString()}\n  got  {actual?.ToJsonString()}");
    }

    private static Vec VecOf(JsonNode? axes) => new((int)axes![0]!, (int)axes[1]!, (int)axes[2]!);

    private static int[] Axes(Vec vec) => [vec.X, vec.Y, vec.Z];

    private static object Describe(EntityRecord e) => new
    {
        id = e.Id,
        kind = e.Kind,
        user_id = e.UserId,
        name = e.Name,
        motion = new { position = Axes(e.Motion.Position), velocity = Axes(e.Motion.Velocity), facing = e.Motion.Facing, since = e.Motion.Since },
        look = e.Look,
        state = e.State,
        anim = e.Anim,
        away = e.Away,
        anchor = e.Anchor,
        game = Fields(e.Game),
    };

    /// <summary>Gives a decoded message as the vectors have it: by the names in the .proto file, less what is zero.</summary>
    private static object? Fields(object? message) => message switch
    {
        Pong m => Set(("echo", m.Echo), ("time", m.Time), ("held", m.Held), ("epoch", m.Epoch), ("cell", m.Cell), ("number", m.Number)),
        Refusal m => Set(("token", m.Token), ("message", m.Message), ("op", m.Op), ("input", m.Input)),
        Removed m => Set(("token", m.Token), ("message", m.Message)),
        Welcome m => Set(("space", m.Space), ("epoch", m.Epoch), ("time", m.Time), ("avatar", m.Avatar), ("motion", m.Motion), ("speed", m.Speed),
            ("in_game", m.InGame), ("instance", m.Instance)),
        Correction m => Set(("number", m.Number), ("reason", m.Reason), ("motion", m.Motion)),
        Portal m => Set(("name", m.Name), ("space", m.Space), ("instance", m.Instance)),
        SpeedChange m => Set(("speed", m.Speed)),
        GameUpdate m => Set(("time", m.Time), ("last_input", m.LastInput), ("snapshot", m.Snapshot), ("events", m.Events)),
        GameEvent m => Set(("number", m.Number), ("payload", m.Payload)),
        Snapshot m => Set(("epoch", m.Epoch), ("last_event", m.LastEvent), ("seat", m.Seat), ("team", m.Team), ("view", m.View), ("offset", m.Offset),
            ("size", m.Size), ("version", m.Version), ("last_input", m.LastInput), ("spectator", m.Spectator), ("status", m.Status)),
        GameStatus m => Set(("game_id", m.GameId), ("match_id", m.MatchId), ("game", m.Game), ("station", m.Station), ("phase", m.Phase),
            ("phase_began", m.PhaseBegan), ("phase_ends", m.PhaseEnds), ("clock", m.Clock), ("seats", m.Seats), ("admitting", m.Admitting),
            ("view_type", m.ViewType), ("result", m.Result), ("steered", m.Steered)),
        Seat m => Set(("team", m.Team), ("state", m.State), ("user_id", m.UserId), ("avatar", m.Avatar), ("held_until", m.HeldUntil), ("bot", m.Bot)),
        GameResult m => Set(("standings", m.Standings), ("data", m.Data), ("aborted", m.Aborted), ("final", m.Final)),
        Standing m => Set(("user_id", m.UserId), ("seat", m.Seat), ("team", m.Team), ("rank", m.Rank), ("score", m.Score), ("outcome", m.Outcome),
            ("bot", m.Bot)),
        FrameEvent { Emote: uint emote } m => new { entity = m.Entity, emote },
        FrameEvent m => Set(("entity", m.Entity), ("speech", m.Speech), ("game", m.Game), ("number", m.Number)),
        Payload m => Set(("type", m.Type), ("data", m.Data)),
        Motion m => Set(("position", m.Position.SameAs(default) ? null : m.Position), ("velocity", m.Velocity.SameAs(default) ? null : m.Velocity),
            ("facing", m.Facing), ("since", m.Since)),
        Vec m => Set(("x", m.X), ("y", m.Y), ("z", m.Z)),
        IEnumerable<object> items => items.Select(Fields),
        _ => message,
    };

    private static Dictionary<string, object?> Set(params (string Name, object? Value)[] fields) => fields
        .Where(field => JsonSerializer.Serialize(Fields(field.Value)) is not ("null" or "0" or "false" or "\"\"" or "[]"))
        .ToDictionary(field => field.Name, field => Fields(field.Value));
}
