#nullable enable
using System;
using System.Numerics;

namespace NakamaPlaza
{
    /// <summary>A position in centimetres or a velocity in centimetres a second, on the server's axes: z is up.</summary>
    internal readonly struct Vec
    {
        public const int Limit = 10_000_000;

        public readonly int X, Y, Z;

        public Vec(int x, int y, int z) => (X, Y, Z) = (x, y, z);

        public Vector3 Real => new(X, Y, Z);

        public static Vec Round(Vector3 real) => new((int)MathF.Round(real.X), (int)MathF.Round(real.Y), (int)MathF.Round(real.Z));

        public static Vec Read(ReadOnlySpan<byte> bytes)
        {
            int x = 0, y = 0, z = 0;
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: x = (int)reader.Signed; break;
                    case 2: y = (int)reader.Signed; break;
                    case 3: z = (int)reader.Signed; break;
                }
            }
            return new Vec(x, y, z);
        }

        public ProtoWriter Write() => new ProtoWriter().Signed(1, X).Signed(2, Y).Signed(3, Z);

        public bool SameAs(Vec other) => X == other.X && Y == other.Y && Z == other.Z;
    }

    /// <summary>A straight line through server time. It is all integers, so every machine finds the same place on it.</summary>
    internal readonly struct Motion
    {
        public readonly Vec Position, Velocity;
        public readonly uint Facing;
        public readonly long Since;

        public Motion(Vec position, Vec velocity, uint facing, long since) =>
            (Position, Velocity, Facing, Since) = (position, velocity, facing, since);

        public static Motion Read(ReadOnlySpan<byte> bytes)
        {
            Vec position = default, velocity = default;
            uint facing = 0;
            long since = 0;
            for (var reader = new ProtoReader(bytes); reader.Next();)
            {
                switch (reader.Field)
                {
                    case 1: position = Vec.Read(reader.Span); break;
                    case 2: velocity = Vec.Read(reader.Span); break;
                    case 3: facing = reader.UInt; break;
                    case 4: since = reader.Long; break;
                }
            }
            return new Motion(position, velocity, facing, since);
        }

        public Vec At(long time)
        {
            long elapsed = time - Since;
            int Advance(int position, int velocity) => (int)Math.Clamp(position + (velocity * elapsed / 1000), -Vec.Limit, Vec.Limit);
            return new Vec(Advance(Position.X, Velocity.X), Advance(Position.Y, Velocity.Y), Advance(Position.Z, Velocity.Z));
        }

        public bool SameAs(Motion other) =>
            Position.SameAs(other.Position) && Velocity.SameAs(other.Velocity) && Facing == other.Facing && Since == other.Since;
    }
}
