#nullable enable
using System;
using System.Collections.Generic;

namespace NakamaPlaza
{
    // These mirror the messages of the same names in api/plaza/v1, which explains each field.

    internal sealed class Pong
    {
        public readonly long Echo, Time;
        public readonly uint Held, Epoch, Cell, Number;

        public Pong(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Echo = reader.Long; break;
                    case 2: Time = reader.Long; break;
                    case 3: Held = reader.UInt; break;
                    case 4: Epoch = reader.UInt; break;
                    case 5: Cell = reader.UInt; break;
                    case 6: Number = reader.UInt; break;
                }
            }
        }
    }

    internal sealed class Removed
    {
        public readonly string Token = "", Message = "";

        public Removed(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                if (reader.Field == 1) Token = reader.Text;
                if (reader.Field == 2) Message = reader.Text;
            }
        }
    }

    internal sealed class Welcome
    {
        public readonly string Space = "", Instance = "";
        public readonly uint Epoch, Avatar, Speed;
        public readonly long Time;
        public readonly Motion Motion;
        public readonly bool InGame;

        public Welcome(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Space = reader.Text; break;
                    case 2: Epoch = reader.UInt; break;
                    case 3: Time = reader.Long; break;
                    case 4: Avatar = reader.UInt; break;
                    case 5: Motion = Motion.Read(reader.Span); break;
                    case 6: Speed = reader.UInt; break;
                    case 7: InGame = reader.Bool; break;
                    case 8: Instance = reader.Text; break;
                }
            }
        }
    }

    internal sealed class SpeedChange
    {
        public readonly uint Speed;

        public SpeedChange(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                if (reader.Field == 1) Speed = reader.UInt;
            }
        }
    }

    internal sealed class GameUpdate
    {
        public readonly long Time;
        public readonly ulong LastInput;
        public readonly Snapshot? Snapshot;
        public readonly List<GameEvent> Events = new();

        public GameUpdate(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Time = reader.Long; break;
                    case 2: LastInput = reader.Number; break;
                    case 3: Snapshot = new Snapshot(reader.Span); break;
                    case 4: Events.Add(new GameEvent(reader.Span)); break;
                }
            }
        }
    }

    internal sealed class Snapshot
    {
        public readonly uint Epoch, Seat, Team, Offset, Size, Version;
        public readonly ulong LastEvent, LastInput;
        public readonly Payload View = Payload.Empty;
        public readonly bool Spectator;
        public readonly GameStatus? Status;

        public Snapshot(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Epoch = reader.UInt; break;
                    case 2: LastEvent = reader.Number; break;
                    case 3: Seat = reader.UInt; break;
                    case 4: Team = reader.UInt; break;
                    case 5: View = new Payload(reader.Span); break;
                    case 6: Offset = reader.UInt; break;
                    case 7: Size = reader.UInt; break;
                    case 8: Version = reader.UInt; break;
                    case 9: LastInput = reader.Number; break;
                    case 10: Spectator = reader.Bool; break;
                    case 11: Status = new GameStatus(reader.Span); break;
                }
            }
        }
    }

    internal sealed class GameEvent
    {
        public readonly ulong Number;
        public readonly Payload Payload = Payload.Empty;

        public GameEvent(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                if (reader.Field == 1) Number = reader.Number;
                if (reader.Field == 2) Payload = new Payload(reader.Span);
            }
        }
    }
}
