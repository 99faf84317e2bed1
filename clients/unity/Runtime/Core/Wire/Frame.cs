#nullable enable
using System;
using System.Collections.Generic;

namespace NakamaPlaza
{
    /// <summary>Turns one view into the next. api/plaza/v1/frame.proto explains each field.</summary>
    internal sealed class Frame
    {
        public readonly uint Epoch, Cell, Number, Base;
        public readonly uint? BaseCell;
        public readonly long Time;
        public readonly bool Ended;
        public readonly List<EntityRecord> Spawns = new();
        public readonly List<EntityUpdate> Updates = new();
        public readonly List<FrameEvent> Events = new();

        private readonly List<ulong>? _moved, _dx, _dy, _dz, _vx, _vy, _vz, _facing, _age, _jumped, _despawns;

        public Frame(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Epoch = reader.UInt; break;
                    case 2: Cell = reader.UInt; break;
                    case 3: Number = reader.UInt; break;
                    case 4: Base = reader.UInt; break;
                    case 5: Time = reader.Long; break;
                    case 6: BaseCell = reader.UInt; break;
                    case 7: reader.AddTo(ref _moved); break;
                    case 8: reader.AddTo(ref _dx); break;
                    case 9: reader.AddTo(ref _dy); break;
                    case 10: reader.AddTo(ref _vx); break;
                    case 11: reader.AddTo(ref _vy); break;
                    case 12: reader.AddTo(ref _facing); break;
                    case 13: reader.AddTo(ref _age); break;
                    case 14: Spawns.Add(new EntityRecord(reader.Span)); break;
                    case 15: reader.AddTo(ref _despawns); break;
                    case 16: Updates.Add(new EntityUpdate(reader.Span)); break;
                    case 17: Events.Add(new FrameEvent(reader.Span)); break;
                    case 18: reader.AddTo(ref _dz); break;
                    case 19: reader.AddTo(ref _vz); break;
                    case 20: reader.AddTo(ref _jumped); break;
                    case 21: Ended = reader.Bool; break;
                }
            }
            Events.RemoveAll(happening => !happening.IsKnown);
        }

        public int MoveCount => _moved?.Count ?? 0;

        public IReadOnlyList<ulong> Despawns => (IReadOnlyList<ulong>?)_despawns ?? Array.Empty<ulong>();

        public uint IdStep(int row) => (uint)ValueAt(_moved, row);

        public bool Jumped(uint id) => _jumped != null && _jumped.Contains(id);

        /// <summary>Gives the motion that one row of the move columns makes of an entity's old one.</summary>
        public Motion Moved(int row, Motion old)
        {
            int Signed(List<ulong>? column) => (int)ProtoReader.Unzigzag(ValueAt(column, row));
            long since = Time - (long)ValueAt(_age, row);
            Vec expected = old.At(since);
            return new Motion(
                new Vec(expected.X + Signed(_dx), expected.Y + Signed(_dy), expected.Z + Signed(_dz)),
                new Vec(Signed(_vx), Signed(_vy), Signed(_vz)), (uint)ValueAt(_facing, row), since);
        }

        private static ulong ValueAt(List<ulong>? column, int row) => column != null && row < column.Count ? column[row] : 0;
    }

    /// <summary>An entity as one view has it: a spawn, with the changes since.</summary>
    internal sealed class EntityRecord
    {
        public readonly uint Id;
        public readonly string Kind = "", UserId = "", Name = "";
        public Motion Motion;
        public byte[] Look = Array.Empty<byte>(), State = Array.Empty<byte>();
        public uint Anim, Anchor;
        public bool Away;
        public GameStatus? Game;

        /// <summary>The motion began with a jump.</summary>
        public bool Jumped;

        public EntityRecord(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Id = reader.UInt; break;
                    case 2: Kind = reader.Text; break;
                    case 3: UserId = reader.Text; break;
                    case 4: Name = reader.Text; break;
                    case 5: Motion = Motion.Read(reader.Span); break;
                    case 6: Look = reader.Span.ToArray(); break;
                    case 7: State = reader.Span.ToArray(); break;
                    case 8: Anim = reader.UInt; break;
                    case 9: Away = reader.Bool; break;
                    case 10: Anchor = reader.UInt; break;
                    case 11: Game = new GameStatus(reader.Span); break;
                }
            }
        }
    }

    internal sealed class EntityUpdate
    {
        public readonly uint Id;
        public readonly GameStatus? Game;

        private readonly byte[]? _look, _state;
        private readonly uint? _anim, _anchor;
        private readonly bool? _away;
        private readonly bool _replacesGame;

        public EntityUpdate(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Id = reader.UInt; break;
                    case 2: _look = reader.Span.ToArray(); break;
                    case 3: _state = reader.Span.ToArray(); break;
                    case 4: _anim = reader.UInt; break;
                    case 5: _away = reader.Bool; break;
                    case 6: _anchor = reader.UInt; break;
                    case 7: (_replacesGame, Game) = (true, reader.Span.IsEmpty ? null : new GameStatus(reader.Span)); break;
                }
            }
        }

        public void ApplyTo(EntityRecord entity)
        {
            entity.Look = _look ?? entity.Look;
            entity.State = _state ?? entity.State;
            entity.Anim = _anim ?? entity.Anim;
            entity.Away = _away ?? entity.Away;
            entity.Anchor = _anchor ?? entity.Anchor;
            if (_replacesGame) entity.Game = Game;
        }
    }

    internal sealed class FrameEvent
    {
        public readonly uint Entity;
        public readonly string? Speech;
        public readonly uint? Emote;
        public readonly Payload? Game;
        public readonly ulong Number;

        public FrameEvent(ReadOnlySpan<byte> bytes)
        {
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: Entity = reader.UInt; break;
                    case 2: Speech = reader.Text; break;
                    case 3: Emote = reader.UInt; break;
                    case 4: Game = new Payload(reader.Span); break;
                    case 5: Number = reader.Number; break;
                }
            }
        }

        public bool IsKnown => Speech != null || Emote != null || Game != null;
    }
}
